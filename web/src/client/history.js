// The game as one seat knows it: the sealed log, what lies face up, and the seat's receipts.

import { same } from "../core/encoding.js";
import { asFault, Fault } from "../core/faults.js";
import { bodyOf } from "../hand/events.js";
import { Log } from "../hand/log.js";
import { Table } from "../hand/table.js";
import { untrusted } from "./errors.js";

/** @import { Receipt } from "../hand/typedefs.js" */
/** @import { Answer } from "./answers.js" */
/** @typedef {{events: object[], seal: string, receipts: Receipt[]}} Held What an evidence file holds. */

const NEED_THE_VERIFIER = ["deal", "timeout", "score", "end", "abort"];

/** @type {(reason: string, facts?: Record<string, any>) => Fault} */
const conflict = (reason, facts) => new Fault("receipt_conflict", reason, facts);

/** It is never changed: what is added makes a new one. A `Fault` thrown here is the operator's, who signed it. */
export class History {
  log = new Log();
  seal = "";
  /** @type {Table | null} That of the latest round. */
  table = null;
  /** @type {Receipt[]} In order: the first for each hand, and the latest. */
  receipts = [];

  get last() {
    return this.log.events.length - 1;
  }

  /** The seat's cards now, if the operator has shown them. */
  get hand() {
    const latest = this.receipts.at(-1);
    return latest?.n === this.last ? latest.hand : null;
  }

  /** @returns {Held} */
  get held() {
    return { events: this.log.events, seal: this.seal, receipts: this.receipts };
  }

  /** Names the point of play that a move is for. Only an `away` or a `back` leaves it as it is. */
  get position() {
    const { events } = this.log;
    let n = events.length - 1;
    while (["away", "back"].includes(events[n]?.type)) n--;
    return n;
  }

  /**
   * Whether the log has this request's event. Its signature may be another good one, since Safari's are randomised.
   * @param {import("./participant.js").Signed} request
   */
  holds({ event, anchor }) {
    const since = this.log.events.slice(this.log.hashes.indexOf(anchor) + 1);
    const places = ["draw", "play", "away"].includes(event.type) ? since.slice(0, 1) : since;
    return places.some((logged) => "sig" in logged && same(bodyOf(logged), bodyOf(event)));
  }

  /** @param {Answer} answer */
  #attaches({ start, events }) {
    return start === 0 || events[0].prev === this.log.hashes[start - 1];
  }

  /**
   * Whether the answer's events are another history of this game. If nothing tells, it throws `Untrusted`.
   * @param {Answer} answer
   */
  isFork(answer) {
    const { start, hashes, receipts } = answer;
    if (this.#attaches(answer)) return this.log.hashes.slice(start, start + hashes.length).some((hash, i) => hash !== hashes[i]);
    if (start > this.last + 1 && !this.log.isOver) throw untrusted("broken_chain", "events_missing");
    // A seal does not name its game, so without a receipt for one of them these could be another table's honest events.
    if (!receipts.some(({ head }) => hashes.includes(head))) throw untrusted("broken_chain", "wrong_prev", { event: start });
    return true;
  }

  /**
   * Whether the answer holds what `with` cannot check in full, such as a seed or a late receipt.
   * @param {Answer} answer
   */
  needsVerifier({ events, start, receipts }) {
    const added = events.slice(this.last + 1 - start);
    const isLate = receipts.some((shown) => shown.n < this.last + added.length && !this.receipts.some((kept) => same(kept, shown)));
    return isLate || added.some(({ type }) => NEED_THE_VERIFIER.includes(type));
  }

  /**
   * The evidence files that this history and an answer can make, the one that goes on from here first.
   * @param {Answer} answer
   * @returns {Held[]}
   */
  filesWith(answer) {
    const { events, start, seal } = answer;
    const receipts = [...this.receipts, ...answer.receipts];
    const ours = { ...this.held, receipts };
    if (events.length === 0 || !this.#attaches(answer)) return [ours];
    const theirs = { events: [...this.log.events.slice(0, start), ...events], seal, receipts };
    return theirs.events.length > ours.events.length && !this.isFork(answer) ? [theirs, ours] : [ours, theirs];
  }

  /**
   * @param {Answer} answer One that is no fork. It may be a repeat, or older than what is held.
   * @returns {Promise<History>}
   */
  async with({ events, hashes, start, seal, receipts }) {
    const known = this.last + 1 - start;
    const next = Object.assign(new History(), this);
    if (events.length > known) {
      next.log = await this.log.extended(events.slice(known), hashes.slice(known));
      next.seal = seal;
      next.table = this.table && this.table.copy();
      for (const event of next.log.events.slice(this.last + 1)) {
        try {
          if (event.type === "deal") next.table = new Table(next.log.open.rules, event.dealer);
          else next.table?.follow(event);
        } catch (error) {
          throw asFault(error).at(event.n);
        }
      }
    }
    for (const receipt of receipts) next.#check(receipt);
    const all = [...this.receipts, ...receipts.filter(({ n }) => !this.receipts.some((kept) => kept.n === n))];
    all.sort((a, b) => a.n - b.n);
    next.receipts = all.filter(({ hand }, i) => i === 0 || i === all.length - 1 || !same(hand, all[i - 1].hand));
    return next;
  }

  /**
   * Checks all that can be told of a receipt while the round's seed is secret.
   * @param {Receipt} receipt
   */
  #check({ n, head, seat, key, hand }) {
    if (n > this.last && !this.log.isOver) throw untrusted("broken_chain", "events_missing");
    if (head !== this.log.hashes[n]) throw conflict("two_histories");
    const holder = this.log.seats[seat];
    if (!holder || holder.key !== key || holder.joined > n) throw conflict("not_your_key", { seat });
    const expected = this.log.phase === "playing" ? this.table?.handSizes[seat] : 0;
    if (n === this.last && hand.length !== expected) throw conflict("hand_size", { found: hand.length, expected });
    const shown = this.receipts.find((kept) => kept.n === n)?.hand ?? hand;
    if (!same(hand, shown)) throw conflict("other_hand", { found: hand, expected: shown });
  }

  /** The `table` of docs/developers/api.md, without its `deadline`. */
  faceUp() {
    const { log } = this;
    const table = log.phase === "playing" ? this.table : null;
    const running = table?.finish ? null : table;
    return {
      phase: log.phase,
      round: log.events.filter((event) => event.type === "deal").length,
      dealer: table?.dealer ?? null,
      turn: running?.turn ?? null,
      first_turn: running?.firstTurn ?? false,
      drawn: running?.drawn ?? false,
      bar: table?.bar ?? log.open.rules.opening,
      open: table?.opened ?? [false, false, false, false],
      away: log.seats.map((seat) => Boolean(seat?.away)),
      melds: (table?.melds ?? []).map((meld) => ({ kind: meld.do, cards: meld.cards })),
      discard: table?.discards.at(-1) ?? null,
      stock: table?.stock ?? 0,
      hand_sizes: table?.handSizes ?? [0, 0, 0, 0],
      totals: log.events.filter((event) => event.type === "score").at(-1)?.totals ?? [0, 0, 0, 0],
    };
  }
}
