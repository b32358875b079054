// "Scoring" in rules.md.
import { isReal, SEATS, sorted, valueOf } from "./cards.js";

/** @import { Table } from "./table.js" */
/**
 * One seat's score as a sum.
 * @typedef {object} SeatScore
 * @property {boolean} opened
 * @property {string[]} left Its cards, sorted.
 * @property {number[]} costs What each of those cards costs. Empty for the winner and for a seat that never opened.
 * @property {boolean} doubled
 * @property {number} points
 */

const WINNING_POINTS = { out: -30, hand: -60 };
const NEVER_OPENED = 100;

/**
 * @param {Table} table Of a round that is over.
 * @param {string[][]} hands
 * @returns {SeatScore[]}
 */
export function scoreSeats({ rules, finish, winner, opened }, hands) {
  return SEATS.map((seat) => {
    const left = sorted(hands[seat]);
    const costs = opened[seat] ? left.map((card) => (isReal(card) ? valueOf(card) : rules.joker_points)) : [];
    const doubled = finish === "hand" && rules.hand_doubles && seat !== winner;
    const lost = (opened[seat] ? costs.reduce((sum, cost) => sum + cost, 0) : NEVER_OPENED) * (doubled ? 2 : 1);
    const points = seat === winner ? WINNING_POINTS[finish === "hand" ? "hand" : "out"] : lost;
    return { opened: opened[seat], left, costs, doubled, points };
  });
}

/** @type {(rounds: {points: number[]}[]) => number[]} */
export const totalsOf = (rounds) => SEATS.map((seat) => rounds.reduce((sum, { points }) => sum + points[seat], 0));

/** @type {(totals: number[]) => number[]} */
export const winnersOf = (totals) => SEATS.filter((seat) => totals[seat] === Math.min(...totals));
