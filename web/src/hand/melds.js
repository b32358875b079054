// Sets and runs, and the steps that change them: "Melds" and "Steps" in rules.md.
import { withItem } from "../core/copies.js";
import { Fault } from "../core/faults.js";
import { cardAt, HIGH_ACE, isReal, JOKER, LOW_ACE, placeOf, pointsAt, SUITS, valueOf } from "./cards.js";

/** @import { Facts } from "../messages/formatter.js" */
/** @import { Add, End, Meld, Step } from "./typedefs.js" */

const LONGEST_RUN = 13;

/** @type {(reason: string, facts?: Facts) => Fault} */
export const illegal = (reason, facts) => new Fault("illegal_move", reason, facts);

/**
 * A run's suit and the place of its first card, going by its first real card.
 * @param {string[]} cards
 */
function startOf(cards) {
  const index = cards.findIndex(isReal);
  const place = index === 0 && cards[0][0] === "A" ? LOW_ACE : placeOf(cards[index]);
  return { suit: cards[index][1], low: place - index };
}

/** @param {string[]} cards */
function checkSet(cards) {
  const real = cards.filter(isReal);
  if (cards.length > 4) throw illegal("set_too_long", { cards });
  if (real.some((card) => card[0] !== real[0][0])) throw illegal("set_of_two_ranks", { cards });
  if (new Set(real).size < real.length) throw illegal("set_repeats_suit", { cards });
}

/** @param {string[]} cards */
function checkRun(cards) {
  const { suit, low } = startOf(cards);
  const roundTheCorner = (/** @type {number} */ place) => ((place + 25) % 13) + 1;
  if (cards.some((card, i) => isReal(card) && card !== cardAt(roundTheCorner(low + i), suit))) {
    throw illegal("run_not_in_a_row", { cards });
  }
  if (low < LOW_ACE || low + cards.length - 1 > HIGH_ACE || cards.length > LONGEST_RUN) {
    throw illegal("run_past_ace", { cards });
  }
}

/** @param {Meld} meld */
export function checkMeld({ do: kind, cards }) {
  if (cards.length < 3) throw illegal("meld_too_short", { cards: cards.length });
  if (!cards.some(isReal)) throw illegal("meld_of_jokers");
  (kind === "set" ? checkSet : checkRun)(cards);
}

/**
 * What a legal meld counts toward an opening.
 * @param {Meld} meld
 */
export function meldPoints({ do: kind, cards }) {
  if (kind === "set") return cards.length * valueOf(cards.filter(isReal)[0]);
  const { low } = startOf(cards);
  return cards.reduce((sum, _, i) => sum + pointsAt(low + i), 0);
}

/**
 * The real cards that a set lacks, in suit order.
 * @param {string[]} cards
 */
export function missingFromSet(cards) {
  const [rank] = cards.filter(isReal)[0];
  return SUITS.map((suit) => rank + suit).filter((card) => !cards.includes(card));
}

/**
 * The real card that goes at one end of a run, or null if there is no room for it.
 * @param {string[]} cards
 * @param {End} end
 * @param {number} [gap] How many cards are added there first.
 */
export function nextInRun(cards, end, gap = 0) {
  const { suit, low } = startOf(cards);
  const place = end === "low" ? low - 1 - gap : low + cards.length + gap;
  return place < LOW_ACE || place > HIGH_ACE || cards.length + gap >= LONGEST_RUN ? null : cardAt(place, suit);
}

/**
 * Each real card that may replace a joker, with that joker's index: in a run from low to high, in a set in suit order.
 * @param {Meld} meld
 * @returns {{card: string, index: number}[]}
 */
export function swapsOf({ do: kind, cards }) {
  const index = cards.indexOf(JOKER);
  if (index < 0) return [];
  if (kind === "set") return cards.length === 4 ? missingFromSet(cards).map((card) => ({ card, index })) : [];
  const { suit, low } = startOf(cards);
  return cards.flatMap((card, i) => (isReal(card) ? [] : [{ card: cardAt(low + i, suit), index: i }]));
}

/**
 * @param {Meld} meld
 * @param {Add} step
 */
function added({ do: kind, cards }, { card, end }) {
  if (kind === "set") {
    if (end) throw illegal("set_has_no_end");
    checkSet([...cards, card]);
    return [...cards, card];
  }
  if (!end) throw illegal("run_needs_end");
  const fits = nextInRun(cards, end);
  if (!fits) throw illegal("run_end_closed", { end, cards });
  if (isReal(card) && card !== fits) throw illegal("card_does_not_fit", { end, cards, fits, card });
  return end === "low" ? [card, ...cards] : [...cards, card];
}

/**
 * @param {Meld} meld
 * @param {string} card
 */
function swapped(meld, card) {
  const { cards } = meld;
  if (meld.do === "set" && cards.length === 3 && cards.includes(JOKER)) throw illegal("swap_from_three");
  const swap = swapsOf(meld).find((other) => other.card === card);
  if (!swap) throw illegal("no_joker_for_card", { cards, card });
  return withItem(cards, swap.index, card);
}

/**
 * @param {Meld[]} melds Those on the table, which are not changed.
 * @param {Step} step
 * @returns {Meld[]} The table after the step, or it throws `illegal_move`.
 */
export function meldsAfter(melds, step) {
  if ("cards" in step) {
    checkMeld(step);
    return [...melds, { do: step.do, cards: [...step.cards] }];
  }
  const meld = melds[step.meld];
  if (!meld) throw illegal("no_such_meld", { meld: step.meld });
  const cards = step.do === "add" ? added(meld, step) : swapped(meld, step.card);
  return withItem(melds, step.meld, { do: meld.do, cards });
}
