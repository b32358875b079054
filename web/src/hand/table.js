// What lies face up in a round, and whether a move is legal: "A turn" in rules.md.
import { withItem } from "../core/copies.js";
import { JOKER, SEATS, withoutCard } from "./cards.js";
import { illegal, meldPoints, meldsAfter } from "./melds.js";

/** @import { Finish, GameEvent, Meld, Play, Rules, Step, View } from "./typedefs.js" */

const STOCK = 51;
const MAX_REBUILDS = 5;
const HAND_CARDS = 14;

/** @type {(step: Step) => string[]} */
const cardsOf = (step) => ("cards" in step ? step.cards : [step.card]);

/** @param {Step[]} steps */
function leadingPoints(steps) {
  let points = 0;
  for (const step of steps) {
    if (!("cards" in step)) break;
    points += meldPoints(step);
  }
  return points;
}

/**
 * @param {string[]} hand
 * @param {Play} play
 * @returns {string[]} What is left of the hand.
 */
function handAfter(hand, { steps, discard }) {
  const used = new Set();
  const use = (/** @type {string} */ card) => {
    if (!hand.includes(card)) throw illegal(used.has(card) ? "card_already_used" : "card_not_held", { card });
    used.add(card);
    hand = withoutCard(hand, card);
  };
  for (const step of steps) {
    cardsOf(step).forEach(use);
    if (step.do === "swap") hand = [...hand, JOKER];
  }
  if (hand.length === 0) throw illegal("nothing_to_discard");
  use(discard);
  return hand;
}

/** A move that throws leaves the table as it was. Arrays are replaced and never changed, so copies may share them. */
export class Table {
  firstTurn = true;
  drawn = false;
  opened = [false, false, false, false];
  /** @type {Meld[]} */
  melds = [];
  /** @type {string[]} Oldest first. */
  discards = [];
  stock = STOCK;
  rebuilds = 0;
  /** @type {Finish | null} */
  finish = null;
  /** @type {number | null} */
  winner = null;

  /**
   * @param {Rules} rules
   * @param {number} dealer
   */
  constructor(rules, dealer) {
    this.rules = rules;
    this.dealer = dealer;
    this.turn = dealer;
    this.bar = rules.opening;
    /** @type {number[]} */
    this.handSizes = SEATS.map((seat) => (seat === dealer ? 15 : 14));
  }

  /** @returns {Table} */
  copy() {
    return Object.assign(new Table(this.rules, this.dealer), this);
  }

  /**
   * @param {number} seat
   * @param {string[]} hand
   * @returns {View}
   */
  view(seat, hand) {
    const { rules, turn, firstTurn, drawn, bar, opened, melds, discards, stock, handSizes } = this;
    return { rules, seat, hand, turn, first_turn: firstTurn, drawn, bar, opened, melds, discards, stock, hand_sizes: handSizes };
  }

  /**
   * Follows any event of the round, checking all that can be checked without a hand or the clock.
   * @param {GameEvent} event
   */
  follow(event) {
    if (event.type === "draw") this.draw(event.seat);
    else if (event.type === "play") this.play(event.seat, event);
    else if (event.type === "timeout") this.timeout(event.seat, event.discard);
  }

  /** @param {number} seat */
  checkTurn(seat) {
    if (this.finish) throw illegal("round_is_over");
    if (seat !== this.turn) throw illegal("out_of_turn", { turn: this.turn });
  }

  /** @param {number} seat */
  draw(seat) {
    this.checkTurn(seat);
    if (this.firstTurn) throw illegal("dealer_only_discards");
    if (this.drawn) throw illegal("already_drawn");
    if (this.stock === 0) {
      this.stock = this.discards.length - 1;
      this.discards = this.discards.slice(-1);
      this.rebuilds++;
    }
    this.stock--;
    this.drawn = true;
    this.handSizes = withItem(this.handSizes, seat, this.handSizes[seat] + 1);
  }

  /**
   * @param {number} seat
   * @param {Play} play Of the right shape.
   * @param {string[] | null} [hand] The seat's cards, if the caller knows them.
   * @returns {string[] | null} Its cards afterwards.
   */
  play(seat, play, hand = null) {
    const { take, steps, discard } = play;
    this.checkTurn(seat);
    if (this.firstTurn && (take || steps.length > 0)) throw illegal("dealer_only_discards");
    if (take && this.drawn) throw illegal("take_after_draw");
    if (!take && !this.drawn && !this.firstTurn) throw illegal("draw_first");
    if (!this.rules.joker_swap && steps.some((step) => step.do === "swap")) throw illegal("swaps_are_off");

    const taken = take ? this.discards.slice(-1) : [];
    const left = hand && handAfter([...hand, ...taken], play);
    const melds = steps.reduce(meldsAfter, this.melds);
    const laid = steps.reduce((sum, step) => sum + (step.do === "swap" ? 0 : cardsOf(step).length), 0);
    const size = this.handSizes[seat] + taken.length - laid - 1;
    if (size < 0) throw illegal("nothing_to_discard");
    if (take && !steps.some((step) => "cards" in step && step.cards.includes(taken[0]))) {
      throw illegal("taken_not_laid", { card: taken[0] });
    }
    const inNewMelds = melds.slice(this.melds.length).reduce((sum, meld) => sum + meld.cards.length, 0);
    const isHand = size === 0 && !this.opened[seat] && inNewMelds >= HAND_CARDS;
    if (!this.opened[seat] && steps.length > 0) this.#open(steps, isHand);

    this.melds = melds;
    if (take) this.discards = this.discards.slice(0, -1);
    if (size === 0) [this.finish, this.winner] = [isHand ? "hand" : "out", seat];
    this.#endTurn(discard, size);
    return left;
  }

  /**
   * @param {number} seat
   * @param {string} discard
   */
  timeout(seat, discard) {
    this.checkTurn(seat);
    if (this.rules.turn_seconds === 0) throw illegal("no_clock");
    if (!this.drawn && !this.firstTurn) this.draw(seat);
    this.#endTurn(discard, this.handSizes[seat] - 1);
  }

  /**
   * @param {Step[]} steps
   * @param {boolean} isHand
   */
  #open(steps, isHand) {
    const { bar } = this;
    const points = leadingPoints(steps);
    if (points < bar && !(isHand && !this.rules.hand_needs_bar)) {
      throw points === 0 ? illegal("open_first", { bar }) : illegal("below_bar", { points, bar });
    }
    this.opened = withItem(this.opened, this.turn, true);
    if (this.rules.rising) this.bar = points + 1;
  }

  /**
   * @param {string} discard
   * @param {number} size The new size of the hand whose turn it is.
   */
  #endTurn(discard, size) {
    this.handSizes = withItem(this.handSizes, this.turn, size);
    this.discards = [...this.discards, discard];
    this.firstTurn = this.drawn = false;
    this.turn = (this.turn + 1) % 4;
    if (this.stock === 0 && this.rebuilds === MAX_REBUILDS) this.finish ??= "blocked";
  }
}
