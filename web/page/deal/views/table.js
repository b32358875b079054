// What the operator set the table with: the deck, and the secret that each seat gave.
import { h } from "preact";

import { drawCards } from "../../../ui/cards.js";
import { Disclosure, hint, label, panel } from "../../../ui/dom.js";
import { isolate, t } from "../../../ui/language.js";

/** @param {import("../outcome.js").DealOutcome} outcome */
export function tableView({ report, workings }) {
  const secrets = () =>
    report.seats.flatMap((commitment, seat) => {
      const secret = workings?.secrets[seat];
      return [label(t("seat", { seat })), secret ? h("code", { class: "theirs" }, isolate(secret)) : hint(t(commitment ? "deal.unrevealed" : "deal.noSecret"))];
    });
  const given = report.seats.filter(Boolean).length;
  return panel(
    "table",
    t("deal.tableTitle"),
    hint(t("deal.limit.deck.short")),
    h(Disclosure, { id: "deck", title: t("deal.deckTitle", { count: report.deck.length }), build: () => drawCards(report.deck), open: report.deck_name === null }),
    h(Disclosure, { id: "secrets", title: t("deal.secretsTitle", { given, seats: report.seats.length }), build: secrets }),
  );
}
