// The operator's side of a game: holds the seeds, turns requests into events, and signs. The package does not export it.
import { roundCommitment } from "../core/chain.js";
import { deepCopy } from "../core/copies.js";
import { isObject, isValue, same } from "../core/encoding.js";
import { asFault, Fault } from "../core/faults.js";
import { keyPair, sign, writeOperatorKey } from "../core/keys.js";
import { hash, list, roundSeed } from "../core/shapes.js";
import { sorted } from "./cards.js";
import { checkShape } from "./events.js";
import { Log } from "./log.js";
import { dealRounds, POLICIES, Replay } from "./replay.js";
import { firstDealer, Round, scoreSeats, totalsOf, winnersOf } from "./round.js";

/** @import { PrivateKey } from "../core/keys.js" */
/** @import { GameEvent, Rules } from "./typedefs.js" */
/** @typedef {{name: string, secret: string, seeds: string[]}} Secrets The key's name and 32 bytes, and a seed for each round. */
/** @typedef {{operator: string, privateKey: PrivateKey, commitments: string[]}} Keys */

const POLICY = "blind-1";
const PLAYERS_EVENTS = ["join", "reveal", "draw", "play", "away", "back"];

/** @type {(round: Round) => Round} */
const copyOf = (round) => Object.assign(Object.create(Round.prototype), round, { table: round.table.copy() });

/** A game that events are tried on, with the verifier's own `Log` and `Replay`. After a `Fault` it is of no use. */
class Draft {
  /** @param {string[]} seeds */
  constructor(seeds, log = new Log(), replay = new Replay(log)) {
    this.seeds = seeds;
    this.log = log;
    this.replay = replay;
  }

  /** It leaves out the earlier positions, which only a report needs. */
  copy() {
    const { rounds, policies, round } = this.replay;
    const deals = this.replay.deals.map(copyOf);
    const inPlay = round && deals[rounds.length];
    const own = { deals, round: inPlay, table: inPlay && inPlay.table, rounds: [...rounds], policies: [...policies], positions: new Map() };
    return new Draft(this.seeds, this.log, Object.assign(new Replay(this.log), this.replay, own));
  }

  /** @param {Record<string, any>[]} events They have their place and time. */
  async accept(events) {
    const from = this.log.events.length;
    this.log = await this.log.extended(events);
    for (const event of this.log.events.slice(from)) {
      if (event.type === "deal" && event.round === 1) {
        this.replay = Object.assign(new Replay(this.log), { deals: await dealRounds(this.log, this.seeds) });
      }
      await this.replay.follow(event);
    }
  }

  /**
   * Appends an event and all that follows from it with no player. They get one time, which never falls.
   * @param {object} body
   * @param {number} now
   */
  async append(body, now) {
    const at = Math.max(now, this.log.events.at(-1)?.at ?? 0);
    const place = (/** @type {object} */ next) => this.accept([{ n: this.log.events.length, prev: this.log.head, at, ...next }]);
    await place(body);
    for (let due = await this.#due(); due; due = await this.#due()) {
      await place(due).catch((error) => {
        // Not the requester's fault, and its facts could name hidden cards.
        throw new Error(`the engine's own event breaks the rules (${asFault(error).reason})`);
      });
    }
  }

  /** A deal, a computer's move, a score or the end, or null while the game waits for a player. */
  async #due() {
    const { log, seeds } = this;
    const { rounds, round: cards, policies } = this.replay;
    const round = log.scored + 1;
    if (log.phase === "dealing") {
      const before = rounds.at(-1);
      return { type: "deal", round, dealer: before ? (before.dealer + 1) % 4 : await firstDealer(seeds[0], await log.entropy()) };
    }
    if (log.phase === "ending") return { type: "end", totals: totalsOf(rounds), winners: winnersOf(totalsOf(rounds)) };
    if (log.phase !== "playing" || !cards) return null;
    const { table, hands } = cards;
    const { finish, winner, turn: seat } = table;
    if (finish) {
      const points = scoreSeats(table, hands).map((score) => score.points);
      return { type: "score", round, seed: seeds[round - 1], finish, winner, points, totals: totalsOf([...rounds, { points }]) };
    }
    const policy = policies.every(Boolean) ? null : POLICIES.get(policies[seat] ?? "");
    return policy ? { ...policy(table.view(seat, hands[seat])), seat } : null;
  }
}

/**
 * A function of its secrets and its events, so it can be rebuilt. It is never changed: each method that takes `now`, in Unix
 * milliseconds, gives a longer engine or throws a `Fault`. Store that one's new events before asking it for a record or a view.
 */
export class Engine {
  #keys;
  #draft;

  /**
   * @private
   * @param {Keys} keys
   * @param {Draft} draft
   */
  constructor(keys, draft) {
    this.#keys = keys;
    this.#draft = draft;
  }

  /**
   * An engine with no events yet.
   * @param {Secrets} secrets
   */
  static async of({ name, secret, seeds }) {
    if (!hash.fits(secret)) throw new TypeError("an operator's secret is 32 bytes in lower-case hex");
    if (!list(roundSeed, 0, 7).fits(seeds) || new Set(seeds).size < seeds.length) {
      throw new TypeError("each round needs a seed of its own, 96 bytes in lower-case hex");
    }
    const { privateKey, publicKey } = await keyPair(secret);
    const commitments = await Promise.all(seeds.map((seed, index) => roundCommitment(index + 1, seed)));
    return new Engine({ operator: await writeOperatorKey(name, publicKey), privateKey, commitments }, new Draft([...seeds]));
  }

  get operator() {
    return this.#keys.operator;
  }

  get game() {
    return this.#draft.log.game;
  }

  /** The position of the last event. */
  get last() {
    return this.#draft.log.events.length - 1;
  }

  /** The earliest time at which the running turn may be timed out, or null. */
  get deadline() {
    const { log, replay } = this.#draft;
    const seconds = log.phase === "playing" ? log.open.rules.turn_seconds : 0;
    return seconds ? replay.clock + seconds * 1000 : null;
  }

  /** The events after a position. @returns {GameEvent[]} */
  events(after = -1) {
    return deepCopy(this.#draft.log.events.slice(after + 1));
  }

  /**
   * Commits to the seeds.
   * @param {Rules} rules
   * @param {number} now
   */
  open(rules, now) {
    const { operator, commitments } = this.#keys;
    return this.#appending({ type: "open", operator, rules, commitments, stand_in: POLICY }, now);
  }

  /**
   * @param {number} seat
   * @param {number} now
   */
  seatComputer(seat, now) {
    return this.#appending({ type: "bot", seat, name: "Computer", policy: POLICY }, now);
  }

  /**
   * Takes a player's signed event. One that the log already has is refused like any other that comes too late.
   * @param {{event: Record<string, any>, anchor: string}} request
   * @param {number} now
   */
  async submit(request, now) {
    const { event, anchor } = request ?? {};
    if (!isObject(event) || !isValue(event) || !hash.fits(anchor)) throw new Fault("malformed_event", "not_a_request");
    const { type, seat } = event;
    if (!PLAYERS_EVENTS.includes(type)) throw new Fault("malformed_event", "not_a_players_event");
    const placed = ["at", "n", "prev"].find((member) => member in event);
    if (placed) throw new Fault("malformed_event", "extra_member", { type, member: placed });
    checkShape({ n: 0, prev: null, at: 0, ...event });
    if (!event.sig) throw new Fault("malformed_event", "missing_member", { type, member: "sig" });
    const { log } = this.#draft;
    const current = type === "back" && !log.seats[seat] ? null : log.anchor(type, seat);
    if (current && current !== anchor) throw new Fault("stale_anchor", "stale_anchor");
    return this.#appending(event, now);
  }

  /**
   * Ends the turn of the player whose time is up.
   * @param {number} now
   */
  async timeOut(now) {
    const { log, replay } = this.#draft;
    if (log.phase !== "playing" || !replay.round) throw new Fault("out_of_order", "no_turn_running");
    const ahead = copyOf(replay.round);
    const { turn: seat, drawn, firstTurn } = ahead.table;
    if (!drawn && !firstTurn) await ahead.draw(seat);
    return this.#appending({ type: "timeout", seat, discard: ahead.received }, now);
  }

  /**
   * Goes on with stored events. It throws `TypeError` if they do not continue this game under these secrets.
   * @param {unknown} events
   */
  async caughtUp(events) {
    if (!Array.isArray(events) || events.length === 0 || !events.every(isObject) || !isValue(events)) {
      throw new TypeError("these are not a game's events");
    }
    const { operator, commitments } = this.#keys;
    if (this.last < 0 && !(events[0].operator === operator && same(events[0].commitments ?? null, commitments))) {
      throw new TypeError("this game was opened with another key or other seeds");
    }
    const draft = this.#draft.copy();
    await draft.accept(deepCopy(events)).catch((error) => {
      // The fault's facts could name hidden cards.
      throw new TypeError(`these events do not continue this game (${asFault(error).reason})`);
    });
    return new Engine(this.#keys, draft);
  }

  /** The events after a position, sealed. Anyone may see them. */
  async sealed(after = -1) {
    return { events: this.events(after), seal: await sign(this.#keys.privateKey, "seal", this.#draft.log.head) };
  }

  /**
   * For one player alone: the events after a position, the seal and their receipt.
   * @param {number} seat
   */
  async view(seat, after = -1) {
    const { log, replay } = this.#draft;
    const key = log.seats[seat]?.key;
    if (!key) throw new Fault("out_of_order", "no_player_there", { seat });
    const hand = log.phase === "playing" && replay.round ? sorted(replay.round.hands[seat]) : [];
    const shown = { game: log.game, seat, key, n: this.last, head: log.head, hand };
    const [sealed, sig] = await Promise.all([this.sealed(after), sign(this.#keys.privateKey, "receipt", shown)]);
    return { ...sealed, receipt: { ...shown, sig } };
  }

  /**
   * @param {object} body
   * @param {number} now
   */
  async #appending(body, now) {
    if (!Number.isSafeInteger(now)) throw new TypeError("now is a whole number of Unix milliseconds");
    const draft = this.#draft.copy();
    await draft.append(deepCopy(body), now);
    return new Engine(this.#keys, draft);
  }
}
