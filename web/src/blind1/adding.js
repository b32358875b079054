// "Adding" in policy.md.
import { copiesOf, JOKER } from "../cards.js";
import { missingFromSet, nextInRun } from "../melds.js";

/** @import { Add, End, Meld } from "../typedefs.js" */

/** @type {End[]} */
const ENDS = ["low", "high"];

/**
 * Every add of a real card, held or not: by meld, then `low` before `high`, then by suit.
 * @param {Meld[]} melds
 * @param {number} [gap] How many jokers go on a run's end first.
 * @returns {Add[]}
 */
export function openings(melds, gap = 0) {
  /** @type {Add[]} */
  const adds = [];
  melds.forEach(({ do: kind, cards }, meld) => {
    if (kind === "run") {
      for (const end of ENDS) {
        const card = nextInRun(cards, end, gap);
        if (card) adds.push({ do: "add", meld, card, end });
      }
    } else if (gap === 0 && cards.length < 4) {
      for (const card of missingFromSet(cards)) adds.push({ do: "add", meld, card });
    }
  });
  return adds;
}

/**
 * @param {string[]} hand
 * @param {Meld[]} melds
 * @returns {Add[]} The steps of the next add, or none.
 */
export function nextAdd(hand, melds) {
  if (hand.length < 2) return [];
  const isHeld = (/** @type {Add} */ { card }) => hand.includes(card);
  const direct = openings(melds);
  const real = direct.find((add) => add.end && isHeld(add)) ?? direct.find(isHeld);
  if (real) return [real];

  const jokers = copiesOf(hand, JOKER);
  for (let gap = 1; gap <= jokers && gap + 1 < hand.length; gap++) {
    const add = openings(melds, gap).find(isHeld);
    if (add) return [...Array.from({ length: gap }, () => ({ ...add, card: JOKER })), add];
  }
  return jokers > 0 && direct.length > 0 ? [{ ...direct[0], card: JOKER }] : [];
}
