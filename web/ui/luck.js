// What chance gives: the cards of one kind in a hand, such as its jokers, follow the hypergeometric distribution.
import { h } from "preact";

const DECK = 108;
const JOKERS = 4;

/** @param {number} n @param {number} k @returns {number} */
const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);

/** The chances of 0, 1 and so on of a deck's `wanted` cards among `size`. @param {number} deck @param {number} wanted @param {number} size */
export const handChances = (deck, wanted, size) =>
  Array.from({ length: Math.min(wanted, size) + 1 }, (_, k) => (choose(size, k) * choose(deck - size, wanted - k)) / choose(deck, wanted));

/** The chances of 0 to 4 jokers among `size` cards. @param {number} size */
export const jokerChances = (size) => handChances(DECK, JOKERS, size);

/** @param {number[]} chances */
export const mean = (chances) => chances.reduce((sum, chance, k) => sum + chance * k, 0);

/** The chances of the sum of two counts. @param {number[]} a @param {number[]} b @returns {number[]} */
export function convolve(a, b) {
  const sums = new Float64Array(a.length + b.length - 1);
  for (let i = 0; i < a.length; i++) for (let j = 0; j < b.length; j++) sums[i + j] += a[i] * b[j];
  return [...sums];
}

/** A count, and how often chance gives as few or as many. @param {number[]} chances @param {number} dealt @param {number} expected */
export function beside(chances, dealt, expected) {
  const few = dealt <= expected;
  const tail = few ? chances.slice(0, dealt + 1) : chances.slice(dealt);
  return { dealt, expected, few, chance: tail.reduce((a, b) => a + b) };
}

/** One seat's jokers over its hands. @param {string[][]} hands */
export function luck(hands) {
  const chances = hands.map((hand) => jokerChances(hand.length)).reduce(convolve, [1]);
  return beside(chances, hands.flat().filter((card) => card === "JK").length, mean(chances));
}

/**
 * Two labelled bars: what was dealt, and what chance gives.
 * @param {string} dealtLabel @param {number} dealt @param {string} chanceLabel @param {number} expected @param {number} most Fills a bar.
 */
export function gauge(dealtLabel, dealt, chanceLabel, expected, most) {
  const bar = (/** @type {number} */ count, /** @type {string} */ kind) => h("div", { class: kind, style: { width: `${(100 * count) / most}%` } });
  return h("div", { class: "gauge" }, dealtLabel, bar(dealt, "dealt"), chanceLabel, bar(expected, "chance"));
}
