// A game of Hand round by round and event by event, as far as it is sound, and then its fault.
// No verdict depends on this. It gives no hidden card of a round whose seed is still secret.
import { openRoundSeed } from "../src/core/chain.js";
import { asFault } from "../src/core/faults.js";
import { isSigned } from "../src/core/keys.js";
import { roundSeed } from "../src/core/shapes.js";
import { traceShuffle } from "../src/core/shuffle.js";
import { DECK, SEATS } from "../src/hand/cards.js";
import { bodyOf, checkShape } from "../src/hand/events.js";
import { Log } from "../src/hand/log.js";
import { Replay } from "../src/hand/replay.js";
import { scoreSeats, seatDealt } from "../src/hand/round.js";
import { Table } from "../src/hand/table.js";
import { wellFormed } from "./faults.js";
import { journey } from "./journey.js";

/** @import { GameEvent, RoundReport } from "../src/hand/typedefs.js" */
/** @import { SealedRecord } from "../src/verification/record.js" */
/** @import { ShownFault } from "./faults.js" */
/**
 * @typedef {object} Cards Where they all are.
 * @property {Pick<Table, "melds" | "discards" | "stock" | "bar" | "opened" | "handSizes">} table
 * @property {string[][] | null} hands By seat, in the order received. Null while the round's seed is secret.
 * @property {string[] | null} stock Next card first. Null likewise.
 *
 * @typedef {object} Frame
 * @property {number} n
 * @property {GameEvent | null} event Null if it is malformed.
 * @property {Cards | null} cards After the event or, if a fault stopped the game here, before it. Null before the first deal.
 * @property {ShownFault | null} fault
 *
 * @typedef {object} Round
 * @property {number} round 0 for what comes before the first deal.
 * @property {Awaited<ReturnType<typeof dealTrace>>} deal
 * @property {Frame[]} frames None for a round that is secret and has no fault.
 * @property {import("../ui/scores.js").Ending | null} ending The true result, if the round reached one.
 *
 * @typedef {object} Exhibit What there is to show of the report's fault.
 * @property {{round: number, step: number}} place Its frame, or the last one.
 * @property {(GameEvent | null)[]} events The one at fault, or the two of a fork. Null if malformed or absent.
 * @property {GameEvent | null} signed The move that the seat did sign, if only its discard was changed.
 * @property {string[] | null} held The seat's hand at that point.
 *
 * @typedef {{rounds: Round[], scored: RoundReport[], exhibit: Exhibit | null}} Story
 */

/** The log of the events before position `n`, or before an earlier fault. @param {SealedRecord} record @param {number} n @returns {Promise<Log>} */
async function logBefore(record, n) {
  try {
    return await new Log().extended(record.events.slice(0, n), record.hashes);
  } catch (error) {
    return logBefore(record, Number(asFault(error).event));
  }
}

/** The seed of the round in which a log was cut off, if the record goes on to reveal it. @param {SealedRecord} record @param {Log} log */
async function laterSeed({ events }, log) {
  const later = events.slice(log.events.length).find(({ type }) => type === "score" || type === "abort");
  const seed = later?.seed ?? later?.seeds?.[0];
  return roundSeed.fits(seed) && !(await openRoundSeed(log.scored + 1, seed, log.open.commitments)) ? seed : null;
}

/** Passes 3 and 4 again, for what comes before a fault that stopped them. @param {SealedRecord[]} records @param {number} n */
async function replayBefore(records, n) {
  const log = await logBefore(records[0], n);
  const seeds = log.phase === "playing" ? await Promise.all(records.map((record) => laterSeed(record, log))) : [null];
  if (seeds.every(Boolean)) log.seeds.push(seeds[0]);
  return { log, replay: await Replay.of(log) };
}

/** How each dealt card got to its seat. Null while the round's seed is secret. @param {Log} log @param {Replay} replay @param {number} round */
async function dealTrace(log, replay, round) {
  if (!replay.deals[round - 1]) return null;
  const { source, table } = replay.deals[round - 1];
  const { cards: starts, swaps } = await traceShuffle(DECK.keys(), source);
  const cards = starts.map((start, position) => ({ card: DECK[start], position, start, moves: journey(swaps, start) }));
  const hands = SEATS.map((seat) => cards.filter(({ position }) => seatDealt(position, table.dealer) === seat));
  return { dealer: table.dealer, seed: source.seed, commitment: log.open.commitments[round - 1], entropy: source.entropy, hands };
}

/**
 * A frame for each event that the replay accepted, and for the one that stopped it.
 * @param {Log} log @param {Replay} replay
 */
async function roundsOf(log, replay) {
  const stop = replay.fault ?? replay.visibleFault;
  /** @type {Round[]} */
  const rounds = [{ round: 0, deal: null, frames: [], ending: null }];
  /** @type {{table: Table, hands: string[][] | null, stock: string[] | null} | null} */
  let cards = null;
  for (const event of log.events) {
    const { n } = event;
    if (event.type === "deal") {
      const deal = await dealTrace(log, replay, event.round);
      rounds.push({ round: event.round, deal, frames: [], ending: null });
      const hands = deal && replay.deals[event.round - 1].dealt;
      cards = { table: new Table(log.open.rules, deal?.dealer ?? event.dealer), hands, stock: null };
    }
    const position = replay.positions.get(n);
    if (position) cards = position;
    else if (cards && !cards.hands && n !== stop?.event) {
      cards = { ...cards, table: cards.table.copy() };
      cards.table.follow(event);
    }
    const round = rounds[rounds.length - 1];
    if (position?.table.finish) round.ending = { finish: position.table.finish, winner: position.table.winner, scores: scoreSeats(position.table, position.hands) };
    const fault = n === stop?.event ? { code: stop.code, reason: stop.reason, event: n, facts: stop.facts } : null;
    round.frames.push({ n, event, cards, fault });
    if (fault) break;
  }
  return rounds;
}

/** A signature fits one move only, so trying each discard finds the one that the seat chose. @param {Log} log @param {GameEvent | null} event */
async function signedInstead(log, event) {
  if (event?.type !== "play" || !event.sig) return null;
  for (const discard of new Set(DECK)) {
    const move = { ...event, discard };
    if (await isSigned(log.verifyKeys[event.seat], "player", [event.prev, bodyOf(move)], event.sig)) return move;
  }
  return null;
}

/**
 * @param {SealedRecord[]} records One authentic record, or the two of a fork.
 * @param {ShownFault | undefined} fault The report's.
 * @param {{log: Log, replay: Replay}} [examined] The verifier's own work, if it got through pass 3.
 * @returns {Promise<Story>}
 */
export async function storyOf(records, fault, examined) {
  const n = Number(fault?.event);
  const { log, replay } = examined ?? (await replayBefore(records, n));
  const all = await roundsOf(log, replay);
  let exhibit = null;
  if (fault) {
    const events = records.map((record) => /** @type {GameEvent | null} */ (wellFormed(record.events[n], checkShape)));
    const last = all[all.length - 1];
    const before = last.frames.at(-1);
    if (!examined && !before?.fault) last.frames.push({ n, event: events[0], cards: before?.cards ?? null, fault });
    const round = all.find(({ frames }) => frames.some((frame) => frame.n === n)) ?? last;
    const frame = round.frames.find((each) => each.n === n) ?? round.frames[round.frames.length - 1];
    frame.fault = frame.n === n ? fault : (frame.fault ?? fault);
    const held = (frame.n === n && frame.cards?.hands?.[fault.facts.seat]) || null;
    // While the round is secret, so is the card that the seat meant to discard.
    const signed = held && fault.reason === "wrong_signature" ? await signedInstead(log, events[0]) : null;
    exhibit = { place: { round: round.round, step: round.frames.indexOf(frame) }, events, signed, held };
  }
  const hasFault = (/** @type {Round} */ { frames }) => frames.some((frame) => frame.fault);
  const rounds = all.filter((round) => round.round > 0 || hasFault(round)).map((round) => (round.deal || hasFault(round) ? round : { ...round, frames: [] }));
  return { rounds, scored: replay.rounds, exhibit };
}
