// Builds a turn step by step, and finds every way to lay, add or swap the cards that a player picks.
// It only proposes steps. The rules' own `Table` says whether they are allowed.
import { deepCopy } from "../src/core/copies.js";
import { same } from "../src/core/encoding.js";
import { Fault } from "../src/core/faults.js";
import { cardAt, copiesOf, isReal, JOKER, sorted, withoutCard } from "../src/hand/cards.js";
import { checkMeld, illegal, meldPoints, meldsAfter, missingFromSet, nextInRun, swapsOf } from "../src/hand/melds.js";
import { arranged, isNewMeld, preview, tableOf, topDiscard, tried } from "./turn-steps.js";

/** @import { End, Meld, Move, Step, View } from "../src/hand/typedefs.js" */
/**
 * One outcome of laying or adding some cards.
 * @typedef {object} Way
 * @property {Turn} turn
 * @property {Meld} meld As it would lie.
 * @property {string[]} standsFor For each of its cards. A set's joker stands for the rank alone.
 * @property {number} points Of the whole meld.
 * @property {boolean} swapped Whether a joker comes into the hand.
 */

const RANKS = 13;
/** @type {End[]} */
const ENDS = ["high", "low"];

/** It is never changed. Making one whose steps are illegal throws the rules' `Fault`, but an opening may still be short. */
export class Turn {
  /** @type {{steps: Step[], points: number} | undefined} */
  #arranged;

  /**
   * @param {View} view
   * @param {{take?: boolean, steps?: Step[]}} [soFar] The steps in the order made.
   */
  constructor(view, { take = false, steps = [] } = {}) {
    const { hand, melds } = preview(view, take, steps);
    this.view = view;
    this.take = take;
    this.steps = [...steps];
    /** What is left, with the taken card and any freed joker. */
    this.hand = [...hand];
    /** The table as it would be. */
    this.melds = [...melds];
    [this, this.steps, this.hand, this.melds].forEach(Object.freeze);
  }

  get #sent() {
    return (this.#arranged ??= arranged(this));
  }

  /** What the new melds count toward an opening. */
  get openingPoints() {
    return this.#sent.points;
  }

  /** Whether the discard was taken, and is in no new meld yet. */
  get owesDiscard() {
    return this.take && !this.#sent.steps.some((step) => isNewMeld(step) && step.cards.includes(topDiscard(this.view)));
  }

  /**
   * The move that ends this turn, or it throws the rules' `Fault`.
   * @param {string} discard
   * @returns {Move}
   */
  play(discard) {
    const play = { take: this.take, steps: deepCopy(this.#sent.steps), discard };
    tableOf(this.view).play(this.view.seat, play, this.view.hand);
    return { type: "play", ...play };
  }
}

/** @type {(turn: Turn, steps: Step[]) => Turn} */
const extended = ({ view, take, steps }, more) => new Turn(view, { take, steps: [...steps, ...more] });

/**
 * Throws unless it is time to lay and the hand holds these cards, which the rules check before they look at melds.
 * @param {Turn} turn
 * @param {string[]} cards
 */
function checkCanLay(turn, cards) {
  const fault = tried(() => extended(turn, cards.map((card) => ({ do: "set", cards: [card] }))));
  if (fault instanceof Fault && fault.reason !== "meld_too_short") throw fault;
}

/**
 * @param {Turn} turn
 * @param {Step[]} steps
 * @param {number} index The number of the meld that they make or change.
 * @returns {Way}
 */
function wayOf(turn, steps, index) {
  const after = extended(turn, steps);
  const taken = topDiscard(turn.view);
  const mayReturn = taken === JOKER && turn.view.rules.joker_swap;
  if (after.take && !after.hand.includes(taken) && !mayReturn && after.owesDiscard) throw illegal("taken_not_laid", { card: taken });
  const meld = after.melds[index];
  const inRun = new Map(swapsOf(meld).map(({ index, card }) => [index, card]));
  const [rank] = meld.cards.filter(isReal)[0];
  const standsFor = meld.cards.map((card, i) => (isReal(card) ? card : meld.do === "set" ? rank : String(inRun.get(i))));
  return { turn: after, meld, standsFor, points: meldPoints(meld), swapped: steps.some((step) => step.do === "swap") };
}

/**
 * The ways that the rules allow, best first. With none, it throws why not.
 * @param {Turn} turn
 * @param {Step[][]} proposals At least one.
 * @param {number} index
 */
function allowedWays(turn, proposals, index) {
  const outcomes = proposals.map((steps) => tried(() => wayOf(turn, steps, index)));
  const ways = outcomes.flatMap((way) => (way instanceof Fault ? [] : [way]));
  if (ways.length === 0) throw outcomes.find((fault) => /** @type {Fault} */ (fault).reason === "nothing_to_discard") ?? outcomes[0];
  return ways.sort((a, b) => b.points - a.points);
}

/**
 * What these cards could be meant as: a set, or a stretch of their suit with jokers in its gaps, even round the corner.
 * @param {string[]} cards
 * @returns {Meld[]}
 */
function meantAs(cards) {
  const real = cards.filter(isReal);
  /** @type {Meld[]} */
  const melds = cards.length < 3 || real.every((card) => card[0] === real[0][0]) ? [{ do: "set", cards: [...cards] }] : [];
  if (real.length === 0 || real.some((card) => card[1] !== real[0][1])) return melds;
  for (let low = 0; low < RANKS; low++) {
    const row = cards.map((_, i) => cardAt(((low + i) % RANKS) + 1, real[0][1])).map((card) => (real.includes(card) ? card : JOKER));
    if (same(sorted(row), sorted(cards))) melds.push({ do: "run", cards: row });
  }
  return melds;
}

/**
 * Each meld that these cards make, in whatever order they are given. With none, it throws a `Fault`.
 * @param {Turn} turn
 * @param {string[]} cards
 */
export function waysToLay(turn, cards) {
  checkCanLay(turn, cards);
  const melds = meantAs(cards);
  if (melds.length === 0) throw new Fault("illegal_move", "no_meld", { cards }, "these cards are neither a set nor a run");
  return allowedWays(turn, melds.map((meld) => [meld]), turn.melds.length);
}

/**
 * The steps that put one card on a meld.
 * @param {Meld} meld
 * @param {number} index
 * @param {string} card
 * @returns {Step[]}
 */
function stepsOnto(meld, index, card) {
  if (swapsOf(meld).some((swap) => swap.card === card)) return [{ do: "swap", meld: index, card }];
  if (meld.do === "set") {
    return meld.cards.length < 4 && [JOKER, ...missingFromSet(meld.cards)].includes(card) ? [{ do: "add", meld: index, card }] : [];
  }
  const fits = (/** @type {string | null} */ next) => next !== null && [JOKER, next].includes(card);
  return ENDS.filter((end) => fits(nextInRun(meld.cards, end))).map((end) => ({ do: "add", meld: index, card, end }));
}

/**
 * Steps for each meld that this one can become with all of the cards. A joker is never added only to be swapped back.
 * @param {Meld[]} melds
 * @param {number} index
 * @param {string[]} cards
 */
function placings(melds, index, cards) {
  let reached = cards.length === 0 ? [] : [{ melds, left: cards, steps: /** @type {Step[]} */ ([]) }];
  for (let placed = 0; placed < cards.length; placed++) {
    const next = new Map();
    for (const { melds, left, steps } of reached) {
      const maySwap = copiesOf(left, JOKER) === copiesOf(cards, JOKER);
      for (const card of new Set(left)) {
        for (const step of stepsOnto(melds[index], index, card).filter((step) => maySwap || step.do === "add")) {
          const after = { melds: meldsAfter(melds, step), left: withoutCard(left, card), steps: [...steps, step] };
          const meld = after.melds[index];
          const outcome = `${meld.do === "set" ? sorted(meld.cards) : meld.cards} ${sorted(after.left)}`;
          if (!next.has(outcome)) next.set(outcome, after);
        }
      }
    }
    reached = [...next.values()];
  }
  return reached.map(({ steps }) => steps);
}

/**
 * Each way to put all of these cards on one meld, by adds and swaps in any order. With none, it throws a `Fault`.
 * @param {Turn} turn
 * @param {string[]} cards
 * @param {number} meldIndex In `turn.melds`.
 */
export function waysToAdd(turn, cards, meldIndex) {
  const meld = turn.melds[meldIndex];
  if (!meld) throw illegal("no_such_meld", { meld: meldIndex });
  checkCanLay(turn, cards);
  const proposals = placings(turn.melds, meldIndex, cards);
  if (proposals.length > 0) return allowedWays(turn, proposals, meldIndex);
  const together = [...meld.cards, ...cards];
  if (meld.do === "set" && new Set(together.filter(isReal).map(([rank]) => rank)).size === 1) checkMeld({ do: "set", cards: together });
  throw new Fault("illegal_move", "no_place", { cards }, "there is no place for these cards in this meld");
}

/**
 * The indexes of the melds for which `waysToAdd` has a way.
 * @param {Turn} turn
 * @param {string[]} cards
 */
export function takesCards(turn, cards) {
  const fitting = [...turn.melds.keys()].filter((index) => placings(turn.melds, index, cards).length > 0);
  return fitting.filter((index) => !(tried(() => waysToAdd(turn, cards, index)) instanceof Fault));
}

/**
 * False only if the top discard can go in no new meld now. True promises no legal turn: the opening may fall short.
 * @param {View} view
 */
export function canTake(view) {
  const { hand } = view;
  if (view.turn !== view.seat || view.first_turn || view.drawn || hand.length < 3) return false;
  const freed = (view.rules.joker_swap ? view.melds : []).flatMap((meld) => {
    const wanted = meld.do === "set" ? missingFromSet(meld.cards) : swapsOf(meld).map(({ card }) => card);
    return wanted.filter((card) => hand.includes(card)).slice(0, copiesOf(meld.cards, JOKER));
  });
  const usable = [...hand, ...freed.map(() => JOKER)];
  // Every longer meld holds one of three with this card.
  const threes = usable.flatMap((first, i) => usable.slice(i + 1).map((second) => [topDiscard(view), first, second]));
  return threes.some((cards) => meantAs(cards).some((meld) => !(tried(() => checkMeld(meld)) instanceof Fault)));
}
