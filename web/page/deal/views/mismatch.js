// Where an app's notes and the record part, in cards.
import { arranged, drawCards } from "../../../ui/cards.js";
import { h, hint } from "../../../ui/dom.js";
import { isolate, t } from "../../../ui/language.js";
import { detail } from "../../wording.js";
import { faultName } from "../wording.js";

/** @import { DealOutcome } from "../outcome.js" */

/** @param {string} word @param {Node} content */
const labelled = (word, content) => [h("p", { class: "seat" }, t(word)), content];

/** Each side has the cards that the other lacks picked out. @param {string[]} noted @param {string[]} dealt */
const sides = (noted, dealt) => [...labelled("deal.noted", drawCards(noted, dealt)), ...labelled("deal.shuffled", drawCards(dealt, noted))];

/** @param {(string | null)[]} draws */
const notedDraws = (draws) => [
  ...labelled("deal.noted", drawCards(draws.map((card) => card ?? "?"))),
  draws.includes(null) && hint(t("deal.unseen")),
];

/** @param {DealOutcome} outcome */
function comparison({ report, seen, workings }) {
  const { reason, facts } = report.findings[0];
  const { round, seat, stock, found, expected } = facts;
  const noted = seen?.rounds[round - 1] ?? { hand: [], stocks: [] };
  const secret = (/** @type {string | null | undefined} */ text) => (text ? h("code", {}, isolate(text)) : hint(t("deal.noSecret")));
  switch (reason) {
    case "other_hand_seen":
      return sides(arranged(found), arranged(expected));
    case "other_card_drawn":
      return sides([found], [expected]);
    case "never_dealt":
      return labelled("deal.noted", drawCards(arranged(noted.hand)));
    case "extra_stock":
      return noted.stocks[expected].length > 0 ? notedDraws(noted.stocks[expected]) : [];
    case "too_many_draws":
      return [...notedDraws(noted.stocks[stock]), ...labelled("deal.shuffled", drawCards(report.rounds[round - 1].stocks[stock]))];
    case "secret_left_out":
      return [...labelled("deal.noted", secret(seen?.secret)), ...(workings?.entropy ? labelled("deal.recorded", secret(workings.secrets[seat])) : [])];
    default:
      return [];
  }
}

/** @param {DealOutcome} outcome */
export function mismatchParts(outcome) {
  const { report } = outcome;
  const { reason, facts: { round, seat } } = report.findings[0];
  const said = reason === "other_hand_seen" ? [t("atRound", { round }), t("seat", { seat })].join(t("comma")) : detail(report);
  return [h("p", {}, h("strong", {}, faultName(report))), h("p", { id: "detail" }, said), h("div", { id: "comparison" }, ...comparison(outcome))];
}
