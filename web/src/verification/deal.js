// A deal's part of each pass, and of the report: deal.md sections 3 and 4.
import { same } from "../core/encoding.js";
import { asFault, Fault } from "../core/faults.js";
import { deckName } from "../deal/decks.js";
import { secretCommitment, SEEN, SEEN_FORMAT } from "../deal/events.js";
import { DealLog } from "../deal/log.js";
import { sorted } from "../hand/cards.js";
import { FORMAT, notARecord, readObject } from "./record.js";

/** @import { NotedRound, Seen } from "../deal/events.js" */
/** @import { DealtRound } from "../deal/log.js" */
/** @import { Facts } from "../messages/formatter.js" */
/** @import { SealedRecord } from "./record.js" */

/**
 * @param {any} seen
 * @returns {Seen}
 */
function checkedSeen(seen) {
  if (SEEN.fits(seen)) return seen;
  throw notARecord(seen?.format === SEEN_FORMAT ? "misshapen_seen" : "not_seen", { file: "seen" });
}

/**
 * Pass 1, for an app's notes: alone, or in a record.
 * @param {Uint8Array | string} data
 */
export function readSeen(data) {
  try {
    const document = readObject(data);
    if (document.format !== FORMAT) return checkedSeen(document);
    if (!Object.hasOwn(document, "seen")) throw notARecord("record_without_seen");
    return checkedSeen(document.seen);
  } catch (error) {
    throw asFault(error).at(null, { file: "seen" });
  }
}

/** What the passes have found out about a deal. Each pass is a method that throws a `Fault` or returns. */
export class DealExamination {
  /** The last pass that succeeded. */
  passed = 1;
  /** @type {Fault | null} */
  fault = null;
  /** @type {Seen | null} */
  seen = null;
  /** The events that pass 3 accepted. */
  log = new DealLog();
  /** @type {DealtRound[]} Empty until pass 4 has run. */
  rounds = [];

  /**
   * The rest of pass 1.
   * @param {SealedRecord} record
   * @param {Uint8Array | string | null} seenFile Its notes take the place of the record's own.
   */
  constructor(record, seenFile) {
    this.record = record;
    if (seenFile !== null) this.seen = readSeen(seenFile);
    else if (Object.hasOwn(record.document, "seen")) this.seen = checkedSeen(record.document.seen);
  }

  /** The rest of pass 2: are the notes for this game? Nobody signs them. */
  authenticateEvidence() {
    const { seen, record } = this;
    if (seen && seen.game !== record.hashes[0]) throw new Fault("wrong_game", "seen_other_game", { game: seen.game });
  }

  /** Pass 3: shapes, order, commitments and the cards of reshuffles, of the first `length` events. */
  async checkProtocol(length = this.record.events.length) {
    const { events, hashes } = this.record;
    for (const [n, event] of events.slice(0, length).entries()) {
      try {
        this.log = await this.log.extended(event, hashes[n]);
      } catch (error) {
        throw asFault(error).at(n, { round: this.roundInPlay() });
      }
    }
  }

  /** Pass 4: there are no moves, so it only shuffles. */
  async checkReplay() {
    this.rounds = await this.log.revealedRounds();
  }

  /** Pass 5: are these the secret that the app gave, and the cards that it was sent? */
  async compareEvidence() {
    if (!this.seen) return;
    const { seat, secret, rounds } = this.seen;
    const { seats } = this.log.opening;
    if (seat >= seats.length) throw new Fault("other_secret", "no_such_seat", { seat, seats: seats.length });
    if (secret !== null && (await secretCommitment(secret)) !== seats[seat]) throw new Fault("other_secret", "secret_left_out", { seat });
    for (const [index, noted] of rounds.entries()) {
      if (!noted) continue;
      if (index < this.rounds.length) compareRound(noted, this.rounds[index], seat);
      else if (this.log.isOver) throw new Fault("other_cards", "never_dealt", { round: index + 1, seat });
    }
  }

  /** Why a record with no fault is still unconfirmed, the key aside. */
  doubts() {
    const { phase, opening } = this.log;
    const shown = this.rounds.length;
    const doubts = [];
    if (phase === "after_abort") doubts.push(new Fault("aborted", "deal_aborted", { shown }));
    else if (phase !== "after_end") doubts.push(new Fault("in_progress", "deal_in_progress", { shown }));
    if (opening.seats.every((commitment) => commitment === null)) doubts.push(new Fault("no_player_secret", "no_player_secret"));
    return doubts;
  }

  // No verdict depends on what follows.

  /** The round that is being played at the end of the log, or null. */
  roundInPlay() {
    return this.log.phase === "in_a_round" ? this.log.dealt : null;
  }

  /** @returns {{code: string, facts: Facts}[]} What the app's notes cover, and what they do not. */
  notes() {
    if (!this.seen || this.passed < 5) return [];
    const { seat, secret, rounds: noted } = this.seen;
    const compared = this.rounds.flatMap((dealt, index) => (noted[index] ? [{ dealt, draws: noted[index].stocks }] : []));
    const drawn = compared.flatMap(({ draws }) => draws.flat()).filter(Boolean).length;
    const missed = this.rounds.filter((_, index) => !noted[index]).map(({ round }) => round);
    const newer = noted.flatMap((kept, index) => (kept && index >= this.rounds.length ? [index + 1] : []));
    const notes = [];
    if (compared.length > 0) notes.push({ code: "seen_checked", facts: { seat, hands: compared.length, drawn } });
    if (secret === null) notes.push({ code: "seen_without_secret", facts: {} });
    if (missed.length > 0) notes.push({ code: "rounds_not_seen", facts: { rounds: missed } });
    for (const { dealt, draws } of compared) {
      const stocks = dealt.stocks.flatMap((cards, k) => (cards.length > 0 && !draws[k]?.length ? [k] : []));
      if (stocks.length > 0) notes.push({ code: "stocks_not_seen", facts: { round: dealt.round, stocks } });
    }
    if (newer.length > 0) notes.push({ code: "seen_newer", facts: { rounds: newer } });
    return notes;
  }

  /** The table, if pass 3 accepted event 0, and the cards that pass 4 worked out. */
  figures() {
    const { rules, seats } = this.log.opening;
    const [title, hand] = this.log.length > 0 ? [rules.title, rules.hand] : [null, null];
    return { title, deck: rules.deck, deck_name: deckName(rules.deck), hand, seats, rounds: this.rounds, totals: [], winners: [] };
  }
}

/**
 * @param {NotedRound} noted
 * @param {DealtRound} dealt
 * @param {number} seat
 */
function compareRound(noted, { round, hands, stocks }, seat) {
  /** @type {(reason: string, facts: Facts) => Fault} */
  const conflict = (reason, facts) => new Fault("other_cards", reason, { ...facts, round, seat });
  const [found, expected] = [sorted(noted.hand), sorted(hands[seat])];
  if (!same(found, expected)) throw conflict("other_hand_seen", { found, expected });
  if (noted.stocks.length > stocks.length) throw conflict("extra_stock", { found: noted.stocks.length, expected: stocks.length });
  noted.stocks.forEach((draws, stock) => {
    const cards = stocks[stock];
    if (draws.length > cards.length) throw conflict("too_many_draws", { found: draws.length, expected: cards.length, stock });
    const place = draws.findIndex((card, place) => card !== null && card !== cards[place]);
    if (place >= 0) throw conflict("other_card_drawn", { draw: place + 1, found: draws[place], expected: cards[place], stock });
  });
}
