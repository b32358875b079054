// Each seat's cards of one kind, which the player picks, beside what chance gives.
import { h } from "preact";
import { useMemo, useState } from "preact/hooks";

import { chooser, hint, label, panel } from "../../../ui/dom.js";
import { t } from "../../../ui/language.js";
import { gauge } from "../../../ui/luck.js";
import { kindsIn, luckWith } from "../luck.js";

/** Never rounded to "never" or "always". @param {number} chance */
function percentText(chance) {
  if (chance < 0.0001) return t("deal.luck.rare");
  return chance > 0.99 ? t("deal.luck.usual") : t("deal.luck.percent", { percent: (100 * chance).toLocaleString("en", { maximumSignificantDigits: 2 }) });
}

/** @param {{report: import("../outcome.js").DealReport}} props */
export function LuckView({ report }) {
  const [index, pick] = useState(0);
  const kinds = kindsIn(report.deck);
  const { inDeck, seats } = useMemo(() => luckWith(report, kinds[index]), [report, index]);
  const most = Math.max(...seats.flatMap(({ dealt, expected }) => [dealt, expected]));
  const rows = seats.map(({ dealt, expected, few, chance }, seat) => [
    label(t("seat", { seat })),
    gauge(t("deal.luck.got", { count: dealt }), dealt, t("luckChance", { count: Number(expected.toFixed(expected < 0.1 ? 3 : 2)) }), expected, most),
    hint(t(few ? "deal.luck.few" : "deal.luck.many", { share: percentText(chance) })),
  ]);
  return panel(
    "luck",
    t("luckTitle"),
    h("p", {}, t("deal.luck.intro")),
    chooser("kind", t("deal.luck.intro"), kinds.map(({ name }) => name), index, pick),
    hint(t("deal.luck.deck", { count: inDeck, cards: report.deck.length, rounds: report.rounds.length })),
    rows,
    h("p", {}, t("deal.luck.note")),
  );
}
