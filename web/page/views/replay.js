// One round's table, move by move, with its hands and its controls on one screen.
import { h } from "preact";

import { SEATS } from "../../src/hand/cards.js";
import { arranged, drawBacks, drawCards } from "../../ui/cards.js";
import { button, Dialog, hint, label } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { moveText } from "../../ui/moves.js";
import { who } from "../../ui/seats.js";
import { showRound } from "../state.js";
import { detail, faultName } from "../wording.js";

/** @import { Seats } from "../../ui/seats.js" */
/** @import { Cards, Frame } from "../story.js" */

/** @param {Cards} cards @param {Cards | null | undefined} before */
const feltView = ({ table }, before) =>
  h(
    "div",
    { class: "felt", tabIndex: 0, role: "group", "aria-label": t("melds") },
    h("div", { class: "pile" }, hint(t("pile")), table.discards.length > 0 ? drawCards(table.discards.slice(-1)) : drawBacks(0)),
    hint([t("stock", { count: table.stock }), t("bar", { bar: table.bar })].join(t("comma"))),
    h("div", { class: "melds" }, table.melds.map(({ cards }, i) => drawCards(cards, before?.table.melds[i]?.cards ?? []))),
  );

/** @param {Seats} seats @param {Cards} cards @param {Cards | null | undefined} before @param {number | undefined} mover */
const handsView = (seats, { table, hands }, before, mover) =>
  h(
    "div",
    { class: "hands" },
    SEATS.map((seat) =>
      h(
        "div",
        { class: seat === mover ? "moving" : "" },
        label(who(seats, seat), table.opened[seat] && t("opened")),
        hands?.[seat].length ? drawCards(arranged(hands[seat]), before?.hands?.[seat]) : drawBacks(table.handSizes[seat]),
      ),
    ),
  );

/** Before the deal there are no cards, so the events are listed. @param {Seats} seats @param {Frame[]} frames */
const eventsView = (seats, frames) => h("ol", { class: "felt", tabIndex: 0 }, frames.map(({ event }) => h("li", {}, event ? moveText(seats, event) : t("move.malformed"))));

/** @param {import("../types.js").Result} result @param {import("../story.js").Round} round @param {string} title @param {number} step */
export function replayView(result, { round, frames }, title, step) {
  const { seats } = result.report;
  const last = frames.length - 1;
  const at = Math.min(step, last);
  const { n, event, cards, fault } = frames[at];
  const before = frames[at - 1]?.cards;
  const go = (/** @type {number} */ to) => showRound(round, Math.max(0, Math.min(last, to)));
  const counter = t("step", { step: at + 1, steps: frames.length });
  // Not `disabled`, which would drop the keyboard's focus.
  const control = (/** @type {string} */ id, /** @type {number} */ to) =>
    button(t(id), () => go(to), { id, class: id === "next" ? "primary" : "", "aria-disabled": Math.max(0, Math.min(last, to)) === at });
  const onInput = (/** @type {Event} */ input) => go(Number(/** @type {HTMLInputElement} */ (input.target).value));
  return h(
    Dialog,
    { id: "replay", title, onClose: () => showRound(round) },
    h(
      "div",
      { id: "move", class: fault ? "failed" : "", "aria-live": "polite", tabIndex: 0 },
      h("small", {}, counter, t("comma"), t("atEvent", { event: n })),
      event ? moveText(seats, event) : t("move.malformed"),
      fault && h("p", { class: "fault" }, faultName(result, fault), " ", !["wrong_score", "fork"].includes(fault.code) && fault.reason !== "other_hand" && detail(result, fault)),
    ),
    cards ? [feltView(cards, before), handsView(seats, cards, before, /** @type {any} */ (event)?.seat)] : eventsView(seats, frames.slice(0, at + 1)),
    h(
      "div",
      { class: "controls" },
      h("input", { type: "range", min: 0, max: last, value: at, "aria-label": t("replay"), "aria-valuetext": counter, onInput }),
      [control("first", 0), control("previous", at - 1), control("next", at + 1), control("last", last)],
    ),
  );
}
