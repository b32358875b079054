// A fault in a deal, in cards: what the operator signed, or where an app's notes and the record part.
import { h } from "preact";

import { arranged, drawCards } from "../../../ui/cards.js";
import { hint, panel } from "../../../ui/dom.js";
import { isolate, t } from "../../../ui/language.js";
import { forkSides, side } from "../../views/fault.js";
import { detail, faultName, faultPlace } from "../../wording.js";

/** @import { DealResult } from "../../types.js" */

/** Each side has the cards that the other lacks picked out. @param {string[]} noted @param {string[]} dealt */
const sides = (noted, dealt) => [side("wrong", "deal.noted", drawCards(noted, dealt)), side("right", "deal.shuffled", drawCards(dealt, noted))];

/** @param {(string | null)[]} draws */
const notedDraws = (draws) => side("wrong", "deal.noted", drawCards(draws.map((card) => card ?? "?")), draws.includes(null) && hint(t("deal.unseen")));

/** @param {DealResult} result */
function mismatchSides({ report, seen, workings }) {
  const { reason, facts } = report.findings[0];
  const { round, seat, stock, found, expected } = facts;
  const noted = seen?.rounds[round - 1] ?? { hand: [], stocks: [] };
  const secret = (/** @type {string | null | undefined} */ text) => (text ? h("code", { class: "theirs" }, isolate(text)) : hint(t("deal.noSecret")));
  switch (reason) {
    case "other_hand_seen":
      return sides(arranged(found), arranged(expected));
    case "other_card_drawn":
      return sides([found], [expected]);
    case "never_dealt":
      return side("wrong", "deal.noted", drawCards(arranged(noted.hand)));
    case "extra_stock":
      return noted.stocks[expected].length > 0 && notedDraws(noted.stocks[expected]);
    case "too_many_draws":
      return [notedDraws(noted.stocks[stock]), side("right", "deal.shuffled", drawCards(report.rounds[round - 1].stocks[stock]))];
    case "secret_left_out":
      return [side("wrong", "deal.noted", secret(seen?.secret)), workings?.entropy && side("right", "recorded", secret(workings.secrets[seat]))];
    default:
      return null;
  }
}

/** @param {any} event Null if it is malformed. @param {string[]} [others] A reshuffle's cards that these lack are picked out. */
function eventView(event, others) {
  if (!event) return h("p", {}, t("move.malformed"));
  const text = t(event.type === "abort" || event.type === "open" ? `move.${event.type}` : `deal.event.${event.type}`, { round: event.round, reason: isolate(event.reason ?? "") });
  return [h("p", {}, text), event.cards && drawCards(arranged(event.cards), others)];
}

/** @param {DealResult} result */
function comparison(result) {
  const { report, atFault } = result;
  const { code, reason } = report.findings[0];
  const why = h("p", { id: "detail" }, detail(result));
  if (code === "fork") return forkSides(atFault, (event, other) => eventView(event, other?.cards));
  if (report.verdict === "mismatch") return [reason !== "other_hand_seen" && why, mismatchSides(result)];
  return [side("wrong", "recorded", eventView(atFault[0], report.deck), why), side("right", "shouldBe", h("p", {}, t(`should.${code}`)))];
}

/** @param {DealResult} result */
export function faultView(result) {
  const [fault] = result.report.findings;
  const before = result.report.verdict === "violation" ? (result.workings?.rounds.length ?? 0) : 0;
  return panel("fault", faultName(result, fault), hint(faultPlace(result, fault)), comparison(result), before > 0 && hint(t("soundBefore", { count: before })));
}
