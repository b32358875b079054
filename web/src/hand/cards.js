// Cards, as rules.md writes them.

export const JOKER = "JK";
export const SUITS = ["S", "H", "D", "C"];
export const SEATS = [0, 1, 2, 3];

/** A card's place in a run goes from the low ace, 1, to the high ace, 14. */
export const LOW_ACE = 1;
export const HIGH_ACE = 14;
const RANKS = "A23456789TJQKA";

/** @type {(place: number, suit: string) => string} */
export const cardAt = (place, suit) => RANKS[place - 1] + suit;

/** @type {(card: string) => number} A real card's place, with the ace high. */
export const placeOf = (card) => RANKS.lastIndexOf(card[0]) + 1;

/** @type {(place: number) => number} */
export const pointsAt = (place) => (place === HIGH_ACE ? 11 : Math.min(place, 10));

/** @type {(card: string) => number} What a real card counts in a set or in the hand. */
export const valueOf = (card) => pointsAt(placeOf(card));

/** @type {(card: string) => boolean} */
export const isReal = (card) => card !== JOKER;

/** @type {(cards: string[], card: string) => number} */
export const copiesOf = (cards, card) => cards.filter((other) => other === card).length;

/** @type {(cards: string[]) => string[]} */
export const sorted = (cards) => [...cards].sort();

/** @type {(cards: string[], card: string) => string[]} The card is among them. */
export function withoutCard(cards, card) {
  const rest = [...cards];
  rest.splice(cards.indexOf(card), 1);
  return rest;
}

const PACK = SUITS.flatMap((suit) => [...RANKS.slice(0, 13)].map((rank) => rank + suit));

/** @type {readonly string[]} The unshuffled deck. */
export const DECK = Object.freeze([...PACK, ...PACK, JOKER, JOKER, JOKER, JOKER]);
