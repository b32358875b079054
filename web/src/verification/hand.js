// Hand's part of each pass, and of the report: protocol.md section 8.
import { same } from "../core/encoding.js";
import { asFault, Fault } from "../core/faults.js";
import { SEATS, sorted } from "../hand/cards.js";
import { isReceipt, isReceiptSigned } from "../hand/events.js";
import { Log } from "../hand/log.js";
import { POLICIES, Replay } from "../hand/replay.js";
import { totalsOf } from "../hand/round.js";
import { FORMAT, notARecord, readObject, RECEIPTS_FORMAT } from "./record.js";

/** @import { GameEvent, Receipt } from "../hand/typedefs.js" */
/** @import { Facts } from "../messages/formatter.js" */
/** @import { SealedRecord } from "./record.js" */

const MAX_RECEIPTS = 10_000;

/**
 * @param {unknown} receipts
 * @returns {Receipt[]}
 */
function checkedReceipts(receipts) {
  if (!Array.isArray(receipts) || receipts.length === 0) throw notARecord("no_receipts");
  if (receipts.length > MAX_RECEIPTS) throw new Fault("too_large", "too_many_receipts");
  const index = receipts.findIndex((receipt) => !isReceipt(receipt));
  if (index >= 0) throw notARecord("not_a_receipt", { number: index + 1 });
  return receipts;
}

/** @param {Uint8Array | string} data */
function readReceipts(data) {
  try {
    const { format, receipts } = readObject(data);
    if (format !== FORMAT && format !== RECEIPTS_FORMAT) throw notARecord("not_receipts");
    return checkedReceipts(receipts);
  } catch (error) {
    throw asFault(error).at(null, { file: "receipts" });
  }
}

/** What the passes have found out about a game of Hand Saudi. Each pass is a method that throws a `Fault` or returns. */
export class HandExamination {
  /** The last pass that succeeded. */
  passed = 1;
  /** @type {Fault | null} */
  fault = null;
  /** @type {Receipt[]} */
  receipts = [];
  /** How many events pass 3 accepted. */
  accepted = 0;
  /** Empty until pass 3 has succeeded. */
  log = new Log();
  /** Empty until pass 4 has run. It stops at a fault. */
  replay = new Replay(this.log);
  /** @type {Fault | null} A rule that is broken for all to see in a round whose seed is secret. It changes no verdict. */
  visibleFault = null;

  /**
   * The rest of pass 1.
   * @param {SealedRecord} record
   * @param {Uint8Array | string | null} receiptsFile Its receipts take the place of the record's own.
   */
  constructor(record, receiptsFile) {
    this.record = record;
    if (receiptsFile !== null) this.receipts = readReceipts(receiptsFile);
    else if (Object.hasOwn(record.document, "receipts")) this.receipts = checkedReceipts(record.document.receipts);
  }

  /** The rest of pass 2: are the receipts for this game, and the operator's? */
  async authenticateEvidence() {
    const { hashes, key } = this.record;
    this.receipts.forEach(({ game }, index) => {
      if (game !== hashes[0]) throw new Fault("wrong_game", "wrong_game", { number: index + 1, game });
    });
    const signed = await Promise.all(this.receipts.map((receipt) => isReceiptSigned(key, receipt)));
    if (signed.includes(false)) throw new Fault("bad_receipt", "bad_receipt", { number: signed.indexOf(false) + 1 });
  }

  /** Pass 3: shapes, order, players' signatures and commitments, of the first `length` events. */
  async checkProtocol(length = this.record.events.length) {
    try {
      this.log = await this.log.extended(this.record.events.slice(0, length), this.record.hashes);
      this.accepted = length;
    } catch (error) {
      this.accepted = asFault(error).event ?? 0;
      throw error;
    }
  }

  /** Pass 4: deal each round whose seed is revealed, and play it out. */
  async checkReplay() {
    this.replay = await Replay.of(this.log);
    if (this.replay.fault) throw this.replay.fault;
  }

  /** Pass 5: is this the game that the player was shown? */
  compareEvidence() {
    const { log, replay } = this;
    const rounds = roundsByEvent(log);
    const wrongSizes = [];
    for (const { n, seat, key, head, hand } of this.receipts) {
      const round = rounds[n];
      /** @type {(reason: string, facts?: Facts) => Fault} */
      const conflict = (reason, facts) => new Fault("receipt_conflict", reason, facts).at(n, { round, seat });
      if (n >= log.events.length) {
        if (log.isOver) throw conflict("record_too_short", { last: log.events.length - 1 });
        continue;
      }
      if (head !== log.hashes[n]) throw conflict("other_history");
      const holder = log.seats[seat];
      if (!holder || holder.key !== key || holder.joined > n) throw conflict("other_key", { seat });
      if (!round && hand.length > 0) throw conflict("hand_outside_round");
      const held = round && replay.positions.get(n)?.hands[seat];
      if (held && !same(hand, sorted(held))) throw conflict("other_hand", { found: hand, expected: sorted(held) });
      // In the round in play, only the size of the hand is known.
      const size = replay.handSizes.get(n)?.[seat] ?? hand.length;
      if (hand.length !== size) wrongSizes.push(conflict("hand_size", { found: hand.length, expected: size }));
    }
    this.visibleFault = wrongSizes.sort((a, b) => Number(a.event) - Number(b.event))[0] ?? replay.visibleFault;
  }

  /** Why a record with no fault is still unconfirmed, the key aside. */
  doubts() {
    const { phase, scored, seats, events, open } = this.log;
    const doubts = [];
    if (phase === "aborted") doubts.push(new Fault("aborted", "aborted", { scored }));
    else if (this.visibleFault) doubts.push(new Fault("in_progress", "fault_in_open_round", { scored, round: scored + 1 }));
    else if (phase !== "ended") doubts.push(new Fault("in_progress", "in_progress", { scored }));
    const used = seats.flatMap((seat) => seat?.policy ?? []);
    if (events.some((event) => event.type === "away")) used.push(open.stand_in);
    const policies = [...new Set(used)].filter((policy) => !POLICIES.has(policy)).sort();
    if (policies.length > 0) doubts.push(new Fault("unknown_policy", "unknown_policy", { policies }));
    return doubts;
  }

  // No verdict depends on what follows.

  /** The round that is being played at the end of the log, or null. */
  roundInPlay() {
    return this.log.phase === "playing" ? this.log.scored + 1 : null;
  }

  /** @returns {{code: string, facts: Facts}[]} */
  notes() {
    const { log, receipts } = this;
    if (this.passed < 3) return [];
    /** @type {(code: string, counts: (event: GameEvent, seat: number) => boolean) => {code: string, facts: Facts}[]} */
    const bySeat = (code, counts) =>
      SEATS.map((seat) => ({ code, facts: { seat, count: log.events.filter((event) => counts(event, seat)).length } }));
    const notes = [
      ...bySeat("timeouts", (event, seat) => event.type === "timeout" && event.seat === seat),
      ...bySeat("stand_in_moves", (event, seat) => event.type === "play" && event.seat === seat && !event.sig && !log.seat(seat).policy),
    ];
    if (this.passed === 5) {
      const checked = receipts.filter(({ n }) => n < log.events.length);
      const seats = SEATS.filter((seat) => checked.some((receipt) => receipt.seat === seat));
      notes.push({ code: "receipts_checked", facts: { count: checked.length, seats } });
      notes.push({ code: "receipts_newer", facts: { count: receipts.length - checked.length } });
    }
    if (this.visibleFault) {
      const { code, reason, event, facts } = this.visibleFault;
      notes.push({ code: "rule_broken", facts: { code, reason, event, facts } });
    }
    return notes.filter(({ facts }) => facts.count !== 0);
  }

  /** The house rules and the seats, from the events that pass 3 accepted, and the results that pass 4 worked out. */
  figures() {
    const accepted = /** @type {GameEvent[]} */ (this.record.events.slice(0, this.accepted));
    const seats = accepted
      .filter((event) => event.type === "join" || event.type === "bot")
      .map((event) => ({ seat: event.seat, name: event.name, policy: event.type === "bot" ? event.policy : null }))
      .sort((a, b) => a.seat - b.seat);
    const { rounds, winners } = this.replay;
    return { rules: accepted[0]?.type === "open" ? accepted[0].rules : null, seats, rounds, totals: totalsOf(rounds), winners };
  }
}

/**
 * The round that is being played after each event, or null.
 * @param {Log} log
 */
function roundsByEvent(log) {
  /** @type {number | null} */
  let round = null;
  return log.events.map((event) => {
    if (event.type === "deal") round = event.round;
    else if (event.type === "score" || event.type === "abort") round = null;
    return round;
  });
}
