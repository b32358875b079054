// An event of Hand, in words and in cards.
import { h } from "preact";

import { cardsText, drawCards } from "./cards.js";
import { hint } from "./dom.js";
import { isolate, t } from "./language.js";
import { pointsText, who } from "./seats.js";

/** @import { Play } from "../src/hand/typedefs.js" */
/** @import { Seats } from "./seats.js" */

/** Each thing that a `play` does: its word, and its cards. @param {Play} play @returns {[string, string[]][]} */
function actions({ take, steps, discard }) {
  /** @type {[string, string[]][]} */
  const done = steps.map((step) => ("cards" in step ? ["meld", step.cards] : [step.do, [step.card]]));
  if (take) done.unshift(["take", []]);
  return [...done, ["discard", [discard]]];
}

/** @param {Seats} seats @param {any} event An event or a move whose shape has been checked. */
export function moveText(seats, event) {
  const done = event.type === "play" ? actions(event) : [];
  return t(`move.${event.type}`, {
    who: event.name ? t("who", { name: isolate(event.name), seat: event.seat }) : who(seats, event.seat ?? event.dealer),
    actions: done.map(([word, cards]) => t(`do.${word}`, { cards: cardsText(cards) })).join(t("comma")),
    cards: event.discard ? cardsText([event.discard]) : "",
    reason: isolate(event.reason ?? ""),
  });
}

/** @param {any} event @returns {string[][]} The cards that it puts down, in groups. */
const cardsOf = (event) => (event.type === "play" ? actions(event).map(([, cards]) => cards) : [event.discard ? [event.discard] : []]);

/** @param {Seats} seats @param {any} event @param {any} [other] A move to compare it with: the cards that this one lacks are picked out. */
export function drawMove(seats, event, other = event) {
  const [groups, others] = [event, other].map((move) => cardsOf(move).filter((cards) => cards.length > 0));
  const rivals = (/** @type {number} */ i) => (i === groups.length - 1 ? others.slice(-1) : others.slice(0, -1)).flat();
  /** @type {number[]} */
  const points = event.points ?? event.totals ?? [];
  return [
    h("p", {}, moveText(seats, event)),
    h("div", { class: "melds" }, ...groups.map((cards, i) => drawCards(cards, rivals(i)))),
    points.map((each, seat) => hint(`${who(seats, seat)}: ${pointsText(each)}`)),
  ];
}
