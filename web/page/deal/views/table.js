// What the operator set the table with: the deck, and the secret that each seat gave.
import { drawCards } from "../../../ui/cards.js";
import { disclosure, h, hint, panel } from "../../../ui/dom.js";
import { isolate, t } from "../../../ui/language.js";

/** @param {import("../outcome.js").DealOutcome} outcome */
export function tableView({ report, workings }) {
  const secrets = () =>
    report.seats.flatMap((commitment, seat) => {
      const secret = workings?.secrets[seat];
      return [h("p", { class: "seat" }, t("seat", { seat })), secret ? h("code", {}, isolate(secret)) : hint(t(commitment ? "deal.unrevealed" : "deal.noSecret"))];
    });
  const given = report.seats.filter(Boolean).length;
  return panel(
    "table",
    t("deal.tableTitle"),
    hint(t("deal.limit.deck.short")),
    disclosure("deck", t("deal.deckTitle", { count: report.deck.length }), () => [drawCards(report.deck)], report.deck_name === null),
    workings && disclosure("secrets", t("deal.secretsTitle", { given, seats: report.seats.length }), secrets),
  );
}
