// "The move" in policy.md.
import { discardOf } from "./discard.js";
import { planOf } from "./plan.js";

/** @import { Move, View } from "../typedefs.js" */

/**
 * The move of the computer player `blind-1`.
 * @param {View} view That of the seat whose turn it is.
 * @returns {Move}
 */
export function blind1(view) {
  const take = !view.first_turn && !view.drawn;
  const plan = view.first_turn ? null : planOf(view, take ? view.discards[view.discards.length - 1] : null);
  if (take && !plan) return { type: "draw" };
  const { steps, hand } = plan ?? { steps: [], hand: view.hand };
  return { type: "play", take, steps, discard: discardOf(hand, view.opened[view.seat] || steps.length > 0) };
}
