// The search for the best lay-down: "Lay-downs" in policy.md.
import { isReal, sorted } from "../cards.js";
import { candidatesOf } from "./candidates.js";

/** @import { Meld } from "../typedefs.js" */
/** @typedef {{score: number, picks: number[]}} Choice `picks` are indexes into the candidates, in rising order. */

/**
 * @param {Choice} a
 * @param {Choice} b
 */
function isBetter(a, b) {
  if (a.score !== b.score) return a.score > b.score;
  const differs = a.picks.findIndex((pick, i) => pick !== b.picks[i]);
  return differs >= 0 && a.picks[differs] < (b.picks[differs] ?? Infinity);
}

/**
 * Decides the lowest card first, in one of its melds or left over, and remembers the answer for the cards that remain.
 * Those are a bit for each card of the hand.
 * @param {string[]} hand
 * @param {(meld: Meld) => number} scoreOf
 * @param {string | null} taken A card that the lay-down must hold.
 * @param {boolean} [leaveOne] Whether to leave exactly one card, and not at least one.
 * @returns {Meld[] | null} In meld order, or null if there is no such lay-down.
 */
export function bestLayDown(hand, scoreOf, taken, leaveOne = false) {
  const cards = [...sorted(hand.filter(isReal)), ...hand.filter((card) => !isReal(card))];
  /** @type {Record<string, number>} The bits of each card's copies. */
  const bitsOf = {};
  cards.forEach((card, i) => (bitsOf[card] |= 1 << i));
  const melds = candidatesOf(hand);
  const options = melds.map((meld, pick) => ({
    pick,
    score: scoreOf(meld),
    needs: meld.cards.map((card) => bitsOf[card]),
    holdsTaken: taken !== null && meld.cards.includes(taken),
  }));
  const optionsWith = cards.map((card) => options.filter(({ needs }) => needs.includes(bitsOf[card])));
  /** @type {Map<number, Choice | null>} */
  const known = new Map();

  /**
   * @param {number} rest The cards not yet decided.
   * @param {boolean} leftOver Whether a card has been left over.
   * @param {boolean} owed Whether the taken card has yet to be laid.
   * @returns {Choice | null}
   */
  function search(rest, leftOver, owed) {
    if (rest === 0) return leftOver && !owed ? { score: 0, picks: [] } : null;
    const state = rest * 4 + (leftOver ? 2 : 0) + (owed ? 1 : 0);
    let best = known.get(state);
    if (best !== undefined) return best;

    const lowest = rest & -rest;
    best = leaveOne && leftOver ? null : search(rest ^ lowest, true, owed);
    for (const { pick, score, needs, holdsTaken } of optionsWith[31 - Math.clz32(lowest)]) {
      const after = remove(rest, needs);
      const others = after === null ? null : search(after, leftOver, owed && !holdsTaken);
      if (!others || (best && others.score + score < best.score)) continue;
      const choice = { score: others.score + score, picks: [pick, ...others.picks].sort((a, b) => a - b) };
      if (!best || isBetter(choice, best)) best = choice;
    }
    known.set(state, best);
    return best;
  }

  return search(2 ** cards.length - 1, false, taken !== null)?.picks.map((pick) => melds[pick]) ?? null;
}

/**
 * Takes the lowest copy of each card that a meld needs.
 * @param {number} rest
 * @param {number[]} needs
 * @returns {number | null} What remains, or null if a card is missing.
 */
function remove(rest, needs) {
  for (const bits of needs) {
    const copies = rest & bits;
    if (copies === 0) return null;
    rest ^= copies & -copies;
  }
  return rest;
}
