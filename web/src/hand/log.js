// Pass 3: the log of a game, which knows the protocol and no cards.
import { checkLink, hashEvents, openRoundSeed } from "../core/chain.js";
import { digest } from "../core/encoding.js";
import { asFault, Fault } from "../core/faults.js";
import { importKey, isSigned, parseOperatorKey } from "../core/keys.js";
import { badMember, bodyOf, checkShape, SHAPES } from "./events.js";

/** @import { PublicKey } from "../core/keys.js" */
/** @import { Facts } from "../messages/formatter.js" */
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

/** The position of the event that fills the table. */
export const LOCK = 4;

export class Log {
  /** @type {Phase} */
  phase = "new";
  /** @type {GameEvent[]} */
  events = [];
  /** @type {string[]} */
  hashes = [];
  /** @type {(Seat | null)[]} */
  seats = [null, null, null, null];
  /** @type {(PublicKey | null)[]} */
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

  /**
   * Checks the events that come next, and throws the first `Fault`. This log is never changed.
   * @param {Record<string, any>[]} events Objects that pass `isValue`.
   * @param {string[]} [hashes] Their hashes, if the caller has them.
   * @returns {Promise<Log>} A longer log.
   */
  async extended(events, hashes) {
    hashes ??= await hashEvents(events);
    const log = Object.assign(new Log(), this, {
      events: [...this.events],
      hashes: [...this.hashes],
      seats: this.seats.map((seat) => seat && { ...seat }),
      verifyKeys: [...this.verifyKeys],
      seeds: [...this.seeds],
    });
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
        if (event.type === "open" && !(await parseOperatorKey(event.operator))) throw badMember("operator");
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
 * @param {{seat: number, name: string, n: number, key?: string | null, commitment?: string | null, policy?: string | null}} event
 * @returns {Seat}
 */
function newSeat({ seat, name, n, key = null, commitment = null, policy = null }) {
  return { seat, name, joined: n, key, commitment, policy, reveal: null, away: null, returns: 0, timeouts: 0 };
}

// Which event may come next: "Order" in protocol.md section 4.

export const MAX_RETURNS = 10;

/** @type {Record<Phase, string[]>} */
const ALLOWED = {
  new: ["open"],
  seating: ["join", "bot", "abort"],
  revealing: ["reveal", "abort"],
  dealing: ["deal", "abort"],
  playing: ["draw", "play", "timeout", "away", "back", "score", "abort"],
  ending: ["end"],
  ended: [],
  aborted: [],
};

/** @type {(reason: string, facts?: Facts) => Fault} */
const outOfOrder = (reason, facts) => new Fault("out_of_order", reason, facts);

/**
 * @param {Log} log
 * @param {GameEvent} event
 */
export function checkOrder(log, event) {
  const { type } = event;
  if (!ALLOWED[log.phase].includes(type)) throw outOfOrder(`not_while_${log.phase}`, { type });
  const by = (log.events.at(-1)?.at ?? 0) - event.at;
  if (by > 0) throw outOfOrder("time_ran_back", { by });

  if (type === "join" || type === "bot") {
    if (log.seats[event.seat]) throw outOfOrder("seat_taken", { seat: event.seat });
    if (type === "join" && log.seats.some((other) => other?.key === event.key)) throw outOfOrder("key_taken");
    if (type === "bot" && log.seats.filter((other) => other?.policy).length === 3) throw outOfOrder("four_computers");
  } else if (type === "reveal" || type === "away" || type === "back") {
    const { seat, policy, reveal, away, returns } = log.seat(event.seat);
    if (policy) throw outOfOrder("seat_is_computer", { seat });
    if (type === "reveal" && reveal) throw outOfOrder("already_revealed", { seat });
    if (type === "away" && away) throw outOfOrder("already_away", { seat });
    if (type === "back" && !away) throw outOfOrder("not_away", { seat });
    if (type === "back" && returns === MAX_RETURNS) throw outOfOrder("no_returns_left", { seat });
  } else if (type === "deal" || type === "score") {
    const expected = log.scored + 1;
    if (event.round !== expected) throw outOfOrder("wrong_round", { found: event.round, expected });
  } else if (type === "abort") {
    const expected = log.open.rules.rounds - log.scored;
    if (event.seeds.length !== expected) throw outOfOrder("abort_seeds", { found: event.seeds.length, expected });
  }
}

// An event's signature and commitments: "Commitments and players' signatures" in protocol.md section 4.

/** @typedef {Promise<Fault | null>} Proof A check that is under way. */

/**
 * Throws if a signature is missing where one is needed, or is there where none may be.
 * @param {Log} log
 * @param {GameEvent} event
 */
function checkSigner(log, event) {
  if (event.type !== "draw" && event.type !== "play" && event.type !== "away") return;
  const { policy, away, timeouts } = log.seat(event.seat);
  if (event.sig) {
    if (policy) throw new Fault("bad_signature", "signed_for_computer");
    if (away) throw new Fault("bad_signature", "signed_while_away");
  } else if (event.type === "away") {
    if (timeouts < 2) throw new Fault("bad_signature", "unsigned_away");
  } else if (!policy && !away) {
    throw new Fault("bad_signature", "unsigned_move");
  }
}

/**
 * Starts the checks of the log's next event, in the order in which their faults count.
 * @param {Log} log
 * @param {GameEvent} event
 * @returns {Proof[]}
 */
function startProofs(log, event) {
  checkSigner(log, event);
  const proofs = [];
  if ("sig" in event && event.sig) {
    const signed = [log.anchor(event.type, event.seat), bodyOf(event)];
    const check = isSigned(log.verifyKeys[event.seat], "player", signed, event.sig);
    proofs.push(check.then((good) => (good ? null : new Fault("bad_signature", "wrong_signature"))));
  }
  if (event.type === "reveal") {
    const { commitment } = log.seat(event.seat);
    const check = digest("player-seed", [log.game, event.seat, event.seed, event.phrase]);
    proofs.push(check.then((hash) => (hash === commitment ? null : new Fault("bad_commitment", "other_player_seed"))));
  }
  const seeds = event.type === "score" ? [event.seed] : event.type === "abort" ? event.seeds : [];
  seeds.forEach((seed, index) => proofs.push(openRoundSeed(log.scored + index + 1, seed, log.open.commitments)));
  return proofs;
}
