// Each seat's cards of one kind, which the player picks, beside what chance gives.
import { chooser, h, hint, panel } from "../../../ui/dom.js";
import { t } from "../../../ui/language.js";
import { gauge } from "../../views/scores.js";
import { kindsIn, luckWith } from "../luck.js";

/** Never rounded to "never" or "always". @param {number} chance */
function percentText(chance) {
  if (chance < 0.0001) return t("deal.luck.rare");
  return chance > 0.99 ? t("deal.luck.usual") : t("deal.luck.percent", { percent: (100 * chance).toLocaleString("en", { maximumSignificantDigits: 2 }) });
}

/** @param {import("../outcome.js").DealReport} report */
export function luckView(report) {
  const kinds = kindsIn(report.deck);

  /** @param {number} index */
  function view(index) {
    const { inDeck, seats } = luckWith(report, kinds[index]);
    const most = Math.max(...seats.flatMap(({ dealt, expected }) => [dealt, expected]));
    const rows = seats.flatMap(({ dealt, expected, few, chance }, seat) => [
      h("p", { class: "seat" }, t("seat", { seat })),
      gauge(t("deal.luck.got", { count: dealt }), dealt, t("luckChance", { count: Number(expected.toFixed(expected < 0.1 ? 3 : 2)) }), expected, most),
      hint(t(few ? "deal.luck.few" : "deal.luck.many", { share: percentText(chance) })),
    ]);
    return [hint(t("deal.luck.deck", { count: inDeck, cards: report.deck.length, rounds: report.rounds.length })), ...rows];
  }

  const kind = chooser("kind", t("deal.luck.intro"), kinds.map(({ name }) => name), view);
  return panel("luck", t("luckTitle"), h("p", {}, t("deal.luck.intro")), ...kind, h("p", {}, t("deal.luck.note")));
}
