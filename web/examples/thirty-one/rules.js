// Thirty-One, cut short. Three players hold three cards each. A turn is a draw and a discard, and an empty stock is made
// again from the discards. After ten turns each, a hand scores its best suit.

export const [SEATS, HAND, ROUNDS, TURNS] = [3, 3, 2, 30];
export const DECK = [..."SHDC"].flatMap((suit) => [..."789TJQKA"].map((rank) => rank + suit));

/** @type {(card: string) => number} */
const value = ([rank]) => (rank === "A" ? 11 : Number(rank) || 10);

/** @param {string[]} hand */
export function score(hand) {
  return Math.max(...[..."SHDC"].map((suit) => hand.reduce((sum, card) => sum + (card[1] === suit ? value(card) : 0), 0)));
}

/** The card that the hand misses least. @param {string[]} hand */
export function worst(hand) {
  const left = hand.map((out) => score(hand.filter((card) => card !== out)));
  return hand[left.indexOf(Math.max(...left))];
}
