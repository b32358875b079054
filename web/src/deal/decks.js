// The decks that have a name: deal.md section 5.
import { same } from "../core/encoding.js";
import { DECK, sorted, SUITS } from "../hand/cards.js";

/** @type {ReadonlyMap<string, readonly string[]>} */
export const DECKS = new Map([
  ["hand-108", DECK],
  ["standard-52", DECK.slice(0, 52)],
  ["baloot-32", SUITS.flatMap((suit) => [..."789TJQKA"].map((rank) => rank + suit))],
]);

/**
 * The name of the deck that has just these cards, in any order, or null.
 * @param {string[]} cards
 */
export function deckName(cards) {
  for (const [name, deck] of DECKS) if (same(sorted([...deck]), sorted(cards))) return name;
  return null;
}
