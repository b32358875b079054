// The rounds of an app's notes, counted as deal.md section 3 says. When it cannot be sure of a count it stops, since
// notes that stop early accuse nobody.

import { same } from "../core/encoding.js";
import { list } from "../core/shapes.js";
import { CARD, MOST_CARDS, MOST_ROUNDS, MOST_STOCKS, ROUND } from "../deal/events.js";

/** @import { NotedRound } from "../deal/events.js" */

const A_CARD = 'a card is 1 to 8 ASCII letters or digits, named as in the deck, such as "TH"';

export class Tally {
  /** @type {NotedRound | null} The round whose lists are still being kept. */
  #running = null;
  #afterGap = false;

  /** @param {(NotedRound | null)[]} rounds */
  constructor(rounds) {
    this.rounds = rounds;
  }

  /**
   * @param {string[]} hand
   * @param {number} round The server's number, which counts only after a gap.
   * @returns {boolean} Whether it begins a new round.
   */
  dealt(hand, round) {
    if (!Array.isArray(hand) || !list(CARD, 0, MOST_CARDS).fits([...hand]) || !ROUND.fits(round)) {
      this.gap();
      throw new TypeError(`dealt takes the hand, as an array of cards, and the round, from 1 to ${MOST_ROUNDS}: ${A_CARD}`);
    }
    /** @type {NotedRound} */
    const noted = { hand: [...hand].sort(), stocks: [] };
    this.#running = null;
    const earlier = this.rounds[round - 1];
    if (earlier && same(earlier.hand, noted.hand) && (this.#afterGap || earlier.stocks.length === 0)) return false; // It was sent again.
    if (this.#afterGap && earlier === null) {
      this.rounds[round - 1] = noted;
      return false;
    }
    while (this.#afterGap && this.rounds.length < round - 1) this.rounds.push(null);
    if (this.rounds.length === MOST_ROUNDS) return false;
    this.rounds.push(noted);
    // The first hand after a gap may come late, when cards have been drawn already.
    if (!this.#afterGap) this.#running = noted;
    this.#afterGap = false;
    this.#running?.stocks.push([]);
    return true;
  }

  /** @param {string | null} card */
  drew(card) {
    if (card !== null && !CARD.fits(card)) {
      this.#running = null;
      throw new TypeError(`drew takes a card, or null if this player did not see it: ${A_CARD}`);
    }
    const draws = this.#running?.stocks.at(-1);
    if (draws && draws.length < MOST_CARDS) draws.push(card);
  }

  reshuffled() {
    if (this.#running?.stocks.length === MOST_STOCKS) this.#running = null;
    this.#running?.stocks.push([]);
  }

  gap() {
    this.#running = null;
    this.#afterGap = true;
  }
}
