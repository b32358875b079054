// The melds that a lay-down is made of: "Lay-downs" in policy.md.
import { cardAt, copiesOf, HIGH_ACE, isReal, JOKER, LOW_ACE, SUITS } from "../cards.js";

/** @import { Meld } from "../typedefs.js" */

const LONGEST = 7;

/** @param {string[]} cards A run. */
function canBeCut(cards) {
  for (let cut = 3; cut <= cards.length - 3; cut++) {
    if (cards.slice(0, cut).some(isReal) && cards.slice(cut).some(isReal)) return true;
  }
  return false;
}

/**
 * The runs from one place up, shortest first, and with a real card before a joker.
 * @param {number} low
 * @param {string} suit
 * @param {Set<string>} held
 * @param {number} jokers
 */
function runsFrom(low, suit, held, jokers) {
  const runs = [];
  /** @type {string[][]} */
  let rows = [[]];
  for (let place = low; place <= HIGH_ACE && place < low + LONGEST && rows.length > 0; place++) {
    const card = cardAt(place, suit);
    const longer = [];
    for (const row of rows) {
      if (held.has(card)) longer.push([...row, card]);
      if (copiesOf(row, JOKER) < jokers) longer.push([...row, JOKER]);
    }
    rows = longer;
    if (place >= low + 2) runs.push(...rows.filter((row) => row.some(isReal) && !canBeCut(row)));
  }
  return runs;
}

/**
 * The ways to fill a set, in suit order with jokers last.
 * @param {string[]} real The cards of one rank, in suit order.
 * @param {number} size
 * @param {number} jokers
 * @returns {string[][]}
 */
function setsOf(real, size, jokers) {
  if (size === 0) return [[]];
  if (real.length + jokers < size) return [];
  const sets = real.flatMap((card, i) => setsOf(real.slice(i + 1), size - 1, jokers).map((rest) => [card, ...rest]));
  return size <= jokers ? [...sets, Array(size).fill(JOKER)] : sets;
}

/**
 * @param {string[]} hand
 * @returns {Meld[]} Every candidate that the hand can supply, in meld order.
 */
export function candidatesOf(hand) {
  const held = new Set(hand);
  const jokers = copiesOf(hand, JOKER);
  /** @type {Meld[]} */
  const melds = [];
  for (let low = LOW_ACE; low <= HIGH_ACE - 2; low++) {
    for (const suit of SUITS) for (const cards of runsFrom(low, suit, held, jokers)) melds.push({ do: "run", cards });
  }
  for (let place = 2; place <= HIGH_ACE; place++) {
    const real = SUITS.map((suit) => cardAt(place, suit)).filter((card) => held.has(card));
    for (const size of [3, 4]) {
      for (const cards of setsOf(real, size, jokers)) if (cards.some(isReal)) melds.push({ do: "set", cards });
    }
  }
  return melds;
}
