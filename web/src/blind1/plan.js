// "The plan" and "Swapping" in policy.md.
import { copiesOf, isReal, JOKER, valueOf, withoutCard } from "../cards.js";
import { meldPoints, meldsAfter, swapsOf } from "../melds.js";
import { nextAdd, openings } from "./adding.js";
import { bestLayDown } from "./laydown.js";

/** @import { Meld, Step, View } from "../typedefs.js" */

class Plan {
  /** @type {Step[]} */
  steps = [];

  /**
   * @param {View} view
   * @param {string | null} taken
   */
  constructor(view, taken) {
    this.maySwap = view.rules.joker_swap;
    this.melds = view.melds;
    this.hand = taken ? [...view.hand, taken] : view.hand;
    /** The taken card, until it has been laid. */
    this.owed = taken;
  }

  /** @param {Step} step */
  make(step) {
    this.steps.push(step);
    this.melds = meldsAfter(this.melds, step);
    for (const card of "cards" in step ? step.cards : [step.card]) this.hand = withoutCard(this.hand, card);
    if (step.do === "swap") this.hand = [...this.hand, JOKER];
  }

  /**
   * @param {Meld[] | null} layDown
   * @returns {number | null} Its points, or null if there is no lay-down.
   */
  lay(layDown) {
    if (!layDown) return null;
    for (const meld of layDown) this.make({ do: meld.do, cards: [...meld.cards] });
    this.owed = null;
    return layDown.reduce((sum, meld) => sum + meldPoints(meld), 0);
  }

  layByPoints(leaveOne = false) {
    return this.lay(bestLayDown(this.hand, meldPoints, this.owed, leaveOne));
  }

  layByShedding() {
    const addable = new Set(openings(this.melds).map(({ card }) => card));
    const shed = (/** @type {string} */ card) => (isReal(card) && !addable.has(card) ? 100 + valueOf(card) : -1);
    return this.lay(bestLayDown(this.hand, ({ cards }) => cards.reduce((sum, card) => sum + shed(card), 0), this.owed));
  }

  /** @returns {boolean} Whether it made any swap. */
  swap() {
    const before = this.steps.length;
    const isFree = (/** @type {{card: string}} */ { card }) => copiesOf(this.hand, card) > (card === this.owed ? 1 : 0);
    while (this.maySwap && this.hand.length >= 2) {
      const swaps = this.melds.flatMap((meld, index) => swapsOf(meld).map(({ card }) => ({ meld: index, card })));
      const swap = swaps.find(isFree);
      if (!swap) break;
      this.make({ do: "swap", ...swap });
    }
    return this.steps.length > before;
  }

  /** @returns {boolean} Whether the plan succeeds. */
  carryOn() {
    this.swap();
    if (this.layByShedding() === null) return false;
    for (let add; (add = nextAdd(this.hand, this.melds)).length > 0; ) {
      for (const step of add) this.make(step);
      if (this.swap()) this.layByShedding();
    }
    return true;
  }
}

/**
 * @param {View} view
 * @param {string | null} taken
 * @returns {{steps: Step[], hand: string[]} | null} The steps and the cards that they leave, or null if the plan fails.
 */
export function planOf(view, taken) {
  const fresh = () => new Plan(view, taken);
  if (view.opened[view.seat]) {
    const plan = fresh();
    return plan.carryOn() ? plan : null;
  }

  // No lay-down has more points than this one, so if it falls short of the bar, every other does.
  const opening = fresh();
  const reachesBar = (/** @type {number | null} */ points) => points !== null && points >= view.bar;
  const canOpen = reachesBar(opening.layByPoints());
  const needsBar = view.rules.hand_needs_bar;

  const hand = fresh();
  if (hand.hand.length === 15 && (canOpen || !needsBar)) {
    if (!needsBar) hand.swap();
    const points = hand.layByPoints(true);
    if (needsBar ? reachesBar(points) : points !== null) return hand;
  }
  if (!canOpen) return null;

  const out = fresh();
  if (reachesBar(out.layByShedding()) && out.carryOn() && out.hand.length === 1) return out;
  return opening.carryOn() ? opening : null;
}
