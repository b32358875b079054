// What chance gives: the jokers in a hand follow the hypergeometric distribution.
const DECK = 108;
const JOKERS = 4;

/** @param {number} n @param {number} k @returns {number} */
const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);

/** The chances of 0 to 4 jokers among `size` cards. @param {number} size */
export const jokerChances = (size) =>
  Array.from({ length: JOKERS + 1 }, (_, k) => (choose(size, k) * choose(DECK - size, JOKERS - k)) / choose(DECK, JOKERS));

/** @param {number[]} chances */
export const mean = (chances) => chances.reduce((sum, chance, k) => sum + chance * k, 0);

/** @param {number[]} a @param {number[]} b */
function convolve(a, b) {
  const sums = Array(a.length + b.length - 1).fill(0);
  a.forEach((p, i) => b.forEach((q, j) => (sums[i + j] += p * q)));
  return sums;
}

/** One seat's jokers over its hands, and how often chance gives as few or as many. @param {string[][]} hands */
export function luck(hands) {
  const chances = hands.map((hand) => jokerChances(hand.length)).reduce(convolve, [1]);
  const dealt = hands.flat().filter((card) => card === "JK").length;
  const expected = mean(chances);
  const few = dealt <= expected;
  const tail = few ? chances.slice(0, dealt + 1) : chances.slice(dealt);
  return { dealt, expected, few, chance: tail.reduce((a, b) => a + b) };
}
