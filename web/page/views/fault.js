// A fault in a game of Hand: who did what in which round, and what should have happened.
import { h } from "preact";

import { same } from "../../src/core/encoding.js";
import { SEATS } from "../../src/hand/cards.js";
import { arranged, drawCards } from "../../ui/cards.js";
import { button, hint, label, panel, row } from "../../ui/dom.js";
import { ltr, t } from "../../ui/language.js";
import { drawMove } from "../../ui/moves.js";
import { pointsText, who } from "../../ui/seats.js";
import { faultOf } from "../faults.js";
import { showRound } from "../state.js";
import { detail, faultName, faultPlace, miscounts } from "../wording.js";

/** @import { Child } from "../../ui/dom.js" */
/** @import { Seats } from "../../ui/seats.js" */
/** @import { ShownFault } from "../faults.js" */
/** @import { Exhibit } from "../story.js" */
/** @import { Result } from "../types.js" */

/** One side of a comparison. @param {"wrong" | "right"} kind @param {string} word @param {Child[]} children */
export const side = (kind, word, ...children) => h("div", { class: `side ${kind}` }, label(t(word)), ...children);

/** The two events of a fork. They may read alike, and differ only in a time or a signature. @param {any[]} events @param {(event: any, other: any) => Child} draw */
export function forkSides([first, second], draw) {
  const members = first && second ? Object.keys({ ...first, ...second }).filter((name) => !same(first[name] ?? null, second[name] ?? null)) : [];
  return [
    side("wrong", "fork.first", draw(first, second)),
    side("wrong", "fork.second", draw(second, first)),
    members.length > 0 && hint(t("fork.members", { members: ltr(members.sort().join(", ")) })),
    h("p", {}, t("should.fork")),
  ];
}

/** Each seat's figure beside the true one. @param {Seats} seats @param {ShownFault} fault */
function scoresCompared(seats, fault) {
  const { reason, facts: { found, expected } } = fault;
  const sentences = miscounts(seats, fault).map((sentence) => h("p", {}, h("strong", {}, sentence)));
  const headings = [t(`compared.${reason}`), t("compared.recorded"), t("compared.true")].map((text) => h("th", { scope: "col" }, text));
  const rows = SEATS.map((seat) =>
    h("tr", { class: found[seat] === expected[seat] ? "" : "failed" }, h("th", { scope: "row" }, who(seats, seat)), [found, expected].map((points) => h("td", {}, pointsText(points[seat])))),
  );
  return [sentences, h("table", { class: "compared" }, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, rows))];
}

/** @param {Result} result @param {Exhibit} exhibit @param {ShownFault} fault @returns {Child} */
function comparison(result, { events, signed, held }, fault) {
  const { seats } = result.report;
  const { code, reason, facts } = fault;
  const { found, expected } = facts;
  const [event] = events;
  const move = (/** @type {any} */ one, /** @type {any} */ other) => (one ? drawMove(seats, one, other ?? one) : h("p", {}, t("move.malformed")));
  const winners = (/** @type {number | number[] | null} */ named) => h("p", {}, named === null ? t("finish.blocked") : t("wins", { who: who(seats, ...[named].flat()) }));
  const sides = (/** @type {Child} */ recorded, /** @type {Child[]} */ ...right) => [side("wrong", "recorded", recorded), side("right", "shouldBe", ...right)];
  const why = h("p", { id: "detail" }, detail(result, fault));

  if (code === "fork") return forkSides(events, move);
  if (reason === "wrong_points" || reason === "wrong_totals") return scoresCompared(seats, fault);
  if (reason === "wrong_winner" || reason === "wrong_winners") return sides(winners(found), winners(expected));
  if (reason === "other_hand") {
    return [side("wrong", "shown", drawCards(arranged(found), expected)), side("right", "shouldHold", drawCards(arranged(expected), found))];
  }
  if (code === "bot_deviation") return sides(move(event, expected), hint(t("should.bot_deviation")), move(expected, event));
  if (signed) return sides(move(event, signed), hint(t("signedInstead", { who: who(seats, facts.seat) })), move(signed, event));
  if (reason === "timeout_discard") return sides(move(event, { discard: expected }), why, drawCards([expected], [found]));
  if (code === "receipt_conflict") return [why, event && side("wrong", "recorded", move(event, event)), h("p", {}, t("should.receipt_conflict"))];
  const hand = held && code === "illegal_move" && [hint(t("heldThen")), drawCards(arranged(held))];
  return sides([move(event, event), why, hand], h("p", {}, t(`should.${code}`)));
}

/** @param {Result} result @param {Exhibit} exhibit */
export function faultView(result, exhibit) {
  const fault = /** @type {ShownFault} */ (faultOf(result.report));
  const { round, step } = exhibit.place;
  const before = result.scored.filter((scored) => scored.round < (fault.facts.round ?? round + 1)).length;
  return panel(
    "fault",
    faultName(result, fault),
    hint(faultPlace(result, fault)),
    comparison(result, exhibit, fault),
    row(button(t("toFault"), () => showRound(round, step), { id: "to-fault", class: "primary" })),
    before > 0 && hint(t("soundBefore", { count: before })),
  );
}
