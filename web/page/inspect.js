// What the page shows beyond the report. Nothing here gives a card of a round whose seed is still secret.
import { traceShuffle } from "../src/core/shuffle.js";
import { DECK, SEATS } from "../src/hand/cards.js";
import { seatDealt, scoreSeats } from "../src/hand/round.js";
import { Table } from "../src/hand/table.js";
import { journey } from "./journey.js";

/** @import { Position } from "../src/hand/replay.js" */
/** @import { SeatScore } from "../src/hand/round.js" */
/** @import { Finish, Meld } from "../src/hand/typedefs.js" */
/** @import { HandExamination as Examination } from "../src/verification/hand.js" */
/** @typedef {{finish: Finish, winner: number | null, scores: SeatScore[]}} Ending */
/**
 * The cards after one event.
 * @typedef {object} Frame
 * @property {Record<string, any>} event
 * @property {boolean} fault Whether the fault is at this event. If that stopped the replay, the cards are as before it.
 * @property {string[][]} hands By seat, in the order received.
 * @property {Meld[]} melds
 * @property {string[]} discards Oldest first.
 * @property {string[]} stock Next card first.
 * @property {number} bar
 * @property {boolean[]} opened
 * @property {Ending | null} ending The true result, once the round is over.
 */
/** @typedef {NonNullable<Awaited<ReturnType<typeof dealTrace>>>} Deal */
/** @typedef {{round: number, secret: boolean, deal: Deal | null, frames: Frame[]}} Round */

/** @param {Examination} examination @param {number} n @param {Position} position @returns {Frame} */
function frameOf({ log, fault }, n, { table, hands, stock }) {
  const { melds, discards, bar, opened, finish, winner } = table;
  const ending = finish && { finish, winner, scores: scoreSeats(table, hands) };
  return { event: log.events[n], fault: n === fault?.event, hands, melds, discards, stock, bar, opened, ending };
}

/**
 * @param {Examination} examination
 * @param {number} round
 * @returns {Frame[]} One for each event from the deal to the score, the abort or the fault. None for a round that
 *   pass 4 did not reach.
 */
export function roundFrames(examination, round) {
  const { replay } = examination;
  const positions = [...replay.positions].filter(([, position]) => position.round === round);
  const frames = positions.map(([n, position]) => frameOf(examination, n, position));
  const { fault } = replay;
  if (fault && fault.event !== null && fault.facts.round === round) {
    const { table, dealt, stock } = replay.deals[round - 1];
    const before = positions.at(-1)?.[1] ?? { round, table: new Table(table.rules, table.dealer), hands: dealt, stock };
    frames.push(frameOf(examination, fault.event, before));
  }
  return frames;
}

/**
 * How each dealt card got to its seat. Null unless pass 3 succeeded, the round was dealt and its seed is revealed.
 * @param {Examination} examination @param {number} round
 */
export async function dealTrace({ log, replay }, round) {
  if (!replay.deals[round - 1]) return null;
  const { source, table: { dealer } } = replay.deals[round - 1];
  const { cards: starts, swaps } = await traceShuffle(DECK.keys(), source);
  const cards = starts.map((start, position) => ({ card: DECK[start], position, start, moves: journey(swaps, start) }));
  const hands = SEATS.map((seat) => cards.filter(({ position }) => seatDealt(position, dealer) === seat));
  return { dealer, seed: source.seed, commitment: log.open.commitments[round - 1], entropy: source.entropy, hands };
}

/** @param {Examination} examination @param {number} round @returns {Promise<Round>} */
export async function roundOf(examination, round) {
  const frames = roundFrames(examination, round);
  const deal = frames.length > 0 ? await dealTrace(examination, round) : null;
  return { round, secret: round > examination.log.seeds.length, deal, frames };
}
