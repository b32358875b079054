// Pass 3: the log of a game, which knows the protocol and no cards.
import { checkLink } from "./authenticate.js";
import { digest } from "./bytes.js";
import { asFault } from "./fault.js";
import { checkOrder } from "./order.js";
import { startProofs } from "./proofs.js";
import { badMember, checkShape, SHAPES } from "./shapes.js";
import { importKey, parseOperatorKey } from "./signatures.js";

/** @import { Fault } from "./fault.js" */
/** @import { GameEvent, Open } from "./typedefs.js" */
/** @typedef {"new" | "seating" | "revealing" | "dealing" | "playing" | "ending" | "ended" | "aborted"} Phase */
/**
 * @typedef {object} Seat
 * @property {number} seat
 * @property {string} name
 * @property {number} joined The position of its `join` or `bot`.
 * @property {string | null} key Null for a computer.
 * @property {string | null} commitment Null for a computer.
 * @property {string | null} policy Null for a player.
 * @property {{seed: string, phrase: string} | null} reveal
 * @property {string | null} away While the seat is away, the hash of its `away`.
 * @property {number} returns
 * @property {number} timeouts How many of its latest events, draws aside, are timeouts.
 */

const LOCK = 4;

export class Log {
  /** @type {Phase} */
  phase = "new";
  /** @type {GameEvent[]} */
  events = [];
  /** @type {string[]} */
  hashes = [];
  /** @type {(Seat | null)[]} */
  seats = [null, null, null, null];
  /** @type {(CryptoKey | null)[]} */
  verifyKeys = [null, null, null, null];
  /** @type {string[]} The rounds' seeds that are revealed, from round 1. */
  seeds = [];
  scored = 0;

  /** Event 0, once there is one. */
  get open() {
    return /** @type {Open} */ (this.events[0]);
  }

  get game() {
    return this.hashes[0];
  }

  /** @returns {string | null} */
  get lock() {
    return this.seats.every(Boolean) ? this.hashes[LOCK] : null;
  }

  get head() {
    return this.hashes.at(-1) ?? null;
  }

  get isOver() {
    return this.phase === "ended" || this.phase === "aborted";
  }

  /** @param {number} seat One that is filled. */
  seat(seat) {
    return /** @type {Seat} */ (this.seats[seat]);
  }

  /**
   * What a seat signs together with the body of the next event.
   * @param {string} type
   * @param {number} seat
   */
  anchor(type, seat) {
    if (type === "join") return this.game;
    if (type === "reveal") return this.lock;
    return type === "back" ? this.seat(seat).away : this.head;
  }

  /** The entropy of protocol.md section 5, once every player has revealed. */
  entropy() {
    const reveals = this.seats.flatMap((seat) => (seat?.reveal ? [[seat.seat, seat.reveal.seed, seat.reveal.phrase]] : []));
    return digest("entropy", [this.lock, reveals]);
  }

  /** @returns {Log} A log that can be extended without changing this one. */
  copy() {
    return Object.assign(new Log(), this, {
      events: [...this.events],
      hashes: [...this.hashes],
      seats: this.seats.map((seat) => seat && { ...seat }),
      verifyKeys: [...this.verifyKeys],
      seeds: [...this.seeds],
    });
  }

  /**
   * Checks the events that come next, and throws the first `Fault`. This log is never changed.
   * @param {Record<string, any>[]} events Objects that pass `isValue`.
   * @param {string[]} [hashes] Their hashes, if the caller has them.
   * @returns {Promise<Log>} A longer log.
   */
  async extended(events, hashes) {
    hashes ??= await Promise.all(events.map((event) => digest("event", event)));
    const log = this.copy();
    /** @type {Promise<Fault | null>[]} These run side by side while later events are read. */
    const proofs = [];
    const proved = async () => {
      const fault = (await Promise.all(proofs)).find(Boolean);
      if (fault) throw fault;
    };
    for (const [index, unchecked] of events.entries()) {
      const n = log.events.length;
      const round = log.phase === "playing" || unchecked.type === "deal" ? log.scored + 1 : null;
      const where = { round, seat: SHAPES.seat.fits(unchecked.seat) ? unchecked.seat : null };
      try {
        checkLink(unchecked, n, log.head);
        const event = checkShape(unchecked);
        if (event.type === "open" && !(await parseOperatorKey(event.operator))) {
          throw badMember("operator", "an operator's key");
        }
        checkOrder(log, event);
        if (event.type === "join") log.verifyKeys[event.seat] = await importKey(event.key);
        for (const proof of startProofs(log, event)) proofs.push(proof.then((fault) => fault && fault.at(n, where)));
        log.#append(event, hashes[index]);
      } catch (error) {
        await proved(); // An earlier event's fault comes first.
        throw asFault(error).at(n, where);
      }
    }
    await proved();
    return log;
  }

  /**
   * @param {GameEvent} event
   * @param {string} hash
   */
  #append(event, hash) {
    this.events.push(event);
    this.hashes.push(hash);
    switch (event.type) {
      case "open":
        this.phase = "seating";
        break;
      case "join":
      case "bot":
        this.seats[event.seat] = newSeat(event);
        if (this.seats.every(Boolean)) this.phase = "revealing";
        break;
      case "reveal":
        this.seat(event.seat).reveal = { seed: event.seed, phrase: event.phrase };
        if (this.seats.every((seat) => seat?.policy || seat?.reveal)) this.phase = "dealing";
        break;
      case "deal":
        this.phase = "playing";
        break;
      case "timeout":
        this.seat(event.seat).timeouts++;
        break;
      case "play":
        this.seat(event.seat).timeouts = 0;
        break;
      case "away":
        Object.assign(this.seat(event.seat), { away: hash, timeouts: 0 });
        break;
      case "back":
        Object.assign(this.seat(event.seat), { away: null, timeouts: 0 }).returns++;
        break;
      case "score":
        this.seeds.push(event.seed);
        this.phase = ++this.scored < this.open.rules.rounds ? "dealing" : "ending";
        break;
      case "end":
        this.phase = "ended";
        break;
      case "abort":
        this.seeds.push(...event.seeds);
        this.phase = "aborted";
    }
  }
}

/**
 * @param {GameEvent & {type: "join" | "bot"}} event
 * @returns {Seat}
 */
function newSeat(event) {
  const who =
    event.type === "join"
      ? { key: event.key, commitment: event.commitment, policy: null }
      : { key: null, commitment: null, policy: event.policy };
  return { seat: event.seat, name: event.name, joined: event.n, ...who, reveal: null, away: null, returns: 0, timeouts: 0 };
}
