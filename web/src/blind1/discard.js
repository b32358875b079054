// "The discard" in policy.md.
import { cardAt, copiesOf, HIGH_ACE, isReal, JOKER, LOW_ACE, placeOf, sorted, SUITS, valueOf } from "../cards.js";

/**
 * @param {string} card
 * @param {string[]} hand
 */
function worthOf(card, hand) {
  if (hand.length <= 3) return 0;
  const [rank, suit] = card;
  const count = (/** @type {string[]} */ ...others) => [0, 1, 8][others.filter((other) => hand.includes(other)).length];

  const [a, b, c] = SUITS.filter((other) => other !== suit).map((other) => rank + other);
  const sets = count(a, b) + count(a, c) + count(b, c);

  let runs = 0;
  for (const place of rank === "A" ? [LOW_ACE, HIGH_ACE] : [placeOf(card)]) {
    for (let low = Math.max(place - 2, LOW_ACE); low <= Math.min(place, HIGH_ACE - 2); low++) {
      runs += count(...[low, low + 1, low + 2].filter((other) => other !== place).map((other) => cardAt(other, suit)));
    }
  }
  return copiesOf(hand, card) > 1 ? Math.min(sets, runs) : sets + runs;
}

/**
 * @param {string[]} hand
 * @param {boolean} isOpen
 */
export function discardOf(hand, isOpen) {
  const ranked = sorted(hand.filter(isReal)).map((card) => {
    const [worth, value] = [worthOf(card, hand), valueOf(card)];
    return isOpen ? { card, first: worth, second: -value } : { card, first: worth * value, second: value };
  });
  return ranked.sort((a, b) => a.first - b.first || a.second - b.second)[0]?.card ?? JOKER;
}
