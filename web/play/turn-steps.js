// What a turn's steps leave in the hand and on the table, and the order in which they are best sent.
import { withItem } from "../src/core/copies.js";
import { same } from "../src/core/encoding.js";
import { asFault, Fault } from "../src/core/faults.js";
import { illegal, meldPoints } from "../src/hand/melds.js";
import { Table } from "../src/hand/table.js";

/** @import { Meld, Step, View } from "../src/hand/typedefs.js" */
/** @import { Turn } from "./turn.js" */

/** Stands for the discard, which is chosen last. */
const SOME_CARD = "";

/** @type {(step: Step) => step is Meld} */
export const isNewMeld = (step) => "cards" in step;

/** @type {(view: View) => string} */
export const topDiscard = ({ discards }) => discards[discards.length - 1];

/**
 * @template T
 * @param {() => T} task
 * @returns {T | Fault}
 */
export function tried(task) {
  try {
    return task();
  } catch (error) {
    return asFault(error);
  }
}

/** @param {View} view */
export function tableOf({ rules, turn, first_turn, drawn, bar, opened, melds, discards, stock, hand_sizes }) {
  return Object.assign(new Table(rules, turn), { firstTurn: first_turn, drawn, bar, opened, melds, discards, stock, handSizes: hand_sizes });
}

/**
 * The hand and the melds after some steps, under every rule but the bar and the duty to lay the taken card.
 * @param {View} view
 * @param {boolean} take
 * @param {Step[]} steps
 */
export function preview(view, take, steps) {
  const { seat } = view;
  if (!take && steps.length === 0) return { hand: view.hand, melds: view.melds };
  const table = tableOf(view);
  table.checkTurn(seat);
  if (take && view.first_turn) throw illegal("dealer_only_discards");
  if (take && view.drawn) throw illegal("take_after_draw");
  const hand = take ? [...view.hand, topDiscard(view)] : view.hand;
  table.drawn ||= take;
  table.opened = withItem(view.opened, seat, true);
  table.handSizes = withItem(view.hand_sizes, seat, hand.length);
  const left = table.play(seat, { take: false, steps, discard: SOME_CARD }, [...hand, SOME_CARD]);
  return { hand: /** @type {string[]} */ (left), melds: table.melds };
}

/**
 * A turn's steps as they are sent, and their opening's points. An add to a new meld becomes a card of that meld, unless
 * it needs a joker that a swap frees or the opening would lose by it.
 * @param {Turn} turn
 */
export function arranged(turn) {
  let { steps } = turn;
  let best = meldsFirst(turn, steps);
  for (let index = 0; index < steps.length; index++) {
    const merged = mergedAt(steps, index, turn.view.melds.length);
    const after = merged && tried(() => preview(turn.view, turn.take, merged));
    if (!after || after instanceof Fault || !same(after.melds, turn.melds)) continue;
    const led = meldsFirst(turn, merged);
    if (led.points >= best.points) [steps, best, index] = [merged, led, -1];
  }
  return best;
}

/**
 * The steps with this one's card in its meld from the start, or null unless it is an add to a new meld.
 * @param {Step[]} steps
 * @param {number} index
 * @param {number} firstNew The number of the first new meld.
 */
function mergedAt(steps, index, firstNew) {
  const step = steps[index];
  if (step.do !== "add" || step.meld < firstNew) return null;
  const at = placesOfMelds(steps)[step.meld - firstNew];
  const meld = /** @type {Meld} */ (steps[at]);
  const cards = step.end === "low" ? [step.card, ...meld.cards] : [...meld.cards, step.card];
  return withItem(steps, at, { do: meld.do, cards }).filter((_, other) => other !== index);
}

/** @type {(steps: Step[]) => number[]} */
const placesOfMelds = (steps) => steps.flatMap((step, index) => (isNewMeld(step) ? [index] : []));

/**
 * Puts first, to count toward an opening, each new meld that needs no joker freed by a swap.
 * @param {Turn} turn
 * @param {Step[]} steps
 */
function meldsFirst({ view, take }, steps) {
  const places = placesOfMelds(steps);
  const firstNew = view.melds.length;
  const ledBy = (/** @type {number[]} */ leading) => {
    const order = [...new Set([...leading, ...steps.keys()])];
    const asSent = order.filter((index) => places.includes(index));
    return order.map((index) => {
      const step = steps[index];
      return isNewMeld(step) || step.meld < firstNew ? step : { ...step, meld: firstNew + asSent.indexOf(places[step.meld - firstNew]) };
    });
  };
  /** @type {number[]} */
  const leading = [];
  const hasSwap = steps.some((step) => step.do === "swap");
  for (const index of places) {
    if (!hasSwap || !(tried(() => preview(view, take, ledBy([...leading, index]))) instanceof Fault)) leading.push(index);
  }
  return { steps: ledBy(leading), points: leading.reduce((sum, index) => sum + meldPoints(/** @type {Meld} */ (steps[index])), 0) };
}
