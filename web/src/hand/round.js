// One round with every card known: the table, the four hands and the stock.
import { withItem } from "../core/copies.js";
import { hmacUnder, shuffle } from "../core/shuffle.js";
import { isReal, SEATS, sorted, valueOf } from "./cards.js";
import { illegal } from "./melds.js";

/** @import { Source } from "../core/shuffle.js" */
/** @import { Table } from "./table.js" */
/** @import { Play } from "./typedefs.js" */

const DEALERS_EXTRA = 56;

/**
 * @param {string} seed Round 1's.
 * @param {string} entropy
 */
export async function firstDealer(seed, entropy) {
  const hmac = await hmacUnder(seed);
  return (await hmac("dealer", entropy))[0] % 4;
}

/**
 * The seat that is dealt a position of the deck, or null for the stock.
 * @param {number} position
 * @param {number} dealer
 */
export function seatDealt(position, dealer) {
  if (position > DEALERS_EXTRA) return null;
  return position === DEALERS_EXTRA ? dealer : (dealer + 1 + position) % 4;
}

/** As in `Table`, arrays are replaced and never changed. */
export class Round {
  /**
   * @param {Table} table
   * @param {string[]} deck
   * @param {Source & {round: number}} source
   */
  constructor(table, deck, source) {
    this.table = table;
    this.source = source;
    this.dealt = SEATS.map((seat) => deck.filter((_, position) => seatDealt(position, table.dealer) === seat));
    this.hands = this.dealt;
    this.stock = deck.slice(DEALERS_EXTRA + 1);
    /** The card that a timeout discards. */
    this.received = deck[DEALERS_EXTRA];
  }

  /** @param {number} seat */
  async draw(seat) {
    const { discards } = this.table;
    this.table.draw(seat);
    if (this.stock.length === 0) {
      this.stock = await shuffle(discards.slice(0, -1), { ...this.source, k: this.table.rebuilds });
    }
    this.received = this.stock[0];
    this.stock = this.stock.slice(1);
    this.hands = withItem(this.hands, seat, [...this.hands[seat], this.received]);
  }

  /**
   * @param {number} seat
   * @param {Play} play
   */
  play(seat, play) {
    this.hands = withItem(this.hands, seat, /** @type {string[]} */ (this.table.play(seat, play, this.hands[seat])));
  }

  /**
   * @param {number} seat
   * @param {string} discard
   */
  async timeout(seat, discard) {
    if (!this.table.drawn && !this.table.firstTurn) await this.draw(seat);
    this.table.timeout(seat, discard);
    if (discard !== this.received) throw illegal("timeout_discard", { expected: this.received, found: discard });
    this.hands = withItem(this.hands, seat, this.hands[seat].slice(0, -1));
  }
}

// "Scoring" in rules.md.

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
