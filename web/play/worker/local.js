// A game against three computers, with this device as its operator. The player is a real `Player`, who checks as online.
import { Refused, refused, ServiceError } from "../../src/client/errors.js";
import { Player } from "../../src/client/player.js";
import { abort, following, pause, throwIfAborted } from "../../src/client/timing.js";
import { deepCopy } from "../../src/core/copies.js";
import { Fault } from "../../src/core/faults.js";
import { LOCAL_OPERATOR } from "../../src/core/keys.js";
import { randomHex } from "../../src/core/primitives.js";
import { Engine } from "../../src/hand/engine.js";
import { badMember, GAME, SHAPES } from "../../src/hand/events.js";
import { LocalClock } from "./local-clock.js";
import { LocalStore } from "./local-store.js";

/** @import { Move } from "../../src/client/participant.js" */
/** @import { GameEvent, Rules, SeatId, Wishes } from "../types.js" */
/** @import { Storage } from "./local-store.js" */

const SEAT = 0;
const COMPUTERS = [1, 2, 3];
const MOST_ROUNDS = 7;
/** How often a wait looks for another tab's moves, in milliseconds. */
const LOOK_EVERY = 1000;

/** @type {Rules} */
const DEFAULT_RULES = {
  game: GAME,
  rounds: 5,
  opening: 51,
  rising: true,
  joker_points: 30,
  hand_doubles: true,
  joker_swap: false,
  hand_needs_bar: true,
  turn_seconds: 0,
};

/**
 * Opens a game under a new key and new seeds, and deals its first round.
 * @param {Storage} storage
 * @param {Partial<Wishes> & {name: string, rules?: Partial<Rules>}} wishes
 * @returns {Promise<SeatId>}
 */
export async function startLocal(storage, { name, phrase = "", rules: chosen = {} }) {
  if (!SHAPES.name.fits(name)) throw new Refused(badMember("name"));
  if (!SHAPES.phrase.fits(phrase)) throw new Refused(badMember("phrase"));
  const rules = { ...DEFAULT_RULES, ...Object.fromEntries(Object.entries(chosen).filter(([, value]) => value !== undefined)) };
  const seeds = Array.from({ length: MOST_ROUNDS }, () => randomHex(96)).slice(0, rules.rounds);
  const secrets = { name: LOCAL_OPERATOR, secret: randomHex(32), seeds };
  let engine = await (await Engine.of(secrets)).open(rules, Date.now()).catch((error) => {
    throw error instanceof Fault ? new Refused(error) : error;
  });
  for (const seat of COMPUTERS) engine = await engine.seatComputer(seat, Date.now());

  const id = { game: engine.game, seat: SEAT };
  await new LocalStore(storage, id).create(secrets, engine);
  await Player.open(await engine.sealed(), { storage, ...id, operator: engine.operator, name, phrase });
  await openLocal(storage, id);
  return id;
}

/**
 * Carries on from storage, wherever the last tab stopped.
 * @param {Storage} storage
 * @param {SeatId} id
 */
export async function openLocal(storage, { game, seat }) {
  const player = await Player.resume(game, seat, { storage });
  const store = new LocalStore(storage, player);
  return LocalGame.open(player, store, await store.load());
}

/** Has the members of `Client` that the table uses. */
class LocalGame {
  #player;
  #store;
  /** It has only stored events, so nothing else is ever sealed. */
  #engine;
  #clock;
  #closing = new AbortController();
  /** Aborted and replaced at each change, to wake the waits. */
  #news = new AbortController();
  /** The position up to which the player has checked and stored what the engine shows. */
  #shown = -1;
  /** The position of the last event that a call has returned. */
  #returned = -1;

  /**
   * @param {Player} player
   * @param {LocalStore} store
   * @param {Engine} engine
   */
  constructor(player, store, engine) {
    this.#player = player;
    this.#store = store;
    this.#engine = engine;
    this.#clock = new LocalClock(player.rules.turn_seconds);
  }

  /**
   * @param {Player} player
   * @param {LocalStore} store
   * @param {Engine} engine
   */
  static async open(player, store, engine) {
    const local = new LocalGame(player, store, engine);
    if (!player.caught) await local.#inStep(() => local.#takeSeat());
    local.#returned = player.last;
    return local;
  }

  get game() {
    return this.#player.game;
  }

  get seat() {
    return this.#player.seat;
  }

  get operator() {
    return this.#player.operator;
  }

  get rules() {
    return this.#player.rules;
  }

  get finished() {
    return this.#player.finished;
  }

  /** Nobody else is kept waiting, so the only player is never sent away. */
  get away() {
    return this.#player.away;
  }

  /** @returns {"move" | null} */
  get due() {
    return this.#player.due === "move" ? "move" : null;
  }

  get caught() {
    return this.#player.caught;
  }

  /** Of the running turn, or null. */
  get secondsLeft() {
    return this.due ? this.#clock.secondsLeft : null;
  }

  /** The events after a position. */
  events(after = -1) {
    return this.#player.events(after);
  }

  view() {
    return this.#player.view();
  }

  evidence() {
    return this.#player.evidence();
  }

  verify() {
    return this.#player.verify();
  }

  /** Ends every wait, and so stops the clock. */
  close() {
    abort(this.#closing, new ServiceError("closed", "this game is closed"));
  }

  /**
   * The new events as soon as there are any, or none after `seconds`. The turn's clock runs meanwhile.
   * @param {{seconds?: number, signal?: AbortSignal}} [options]
   */
  async wait({ seconds = 25, signal } = {}) {
    if (typeof seconds !== "number" || !(seconds >= 0)) throw new TypeError("seconds is a number, 0 or more");
    const until = performance.now() + seconds * 1000;
    const from = this.#returned;
    const watch = async (/** @type {AbortSignal} */ joint) => {
      for (;;) {
        await this.#inStep(() => this.#timeOutIfDue(joint));
        const left = until - performance.now();
        if (this.#player.last > from || this.finished || left <= 0) return;
        await pause(Math.min(left, LOOK_EVERY, (this.secondsLeft ?? Infinity) * 1000), joint, this.#news.signal);
      }
    };
    await following([this.#closing.signal, signal], (joint) => this.#clock.running(() => watch(joint)));
    return this.#unreturned();
  }

  /**
   * Signs a move, for the turn at which it is called and never a later one, and returns it with the computers' replies.
   * @param {Move} move
   */
  async move(move) {
    const [fixed, seen] = [deepCopy(move), this.#player.last];
    await this.#inStep(async () => {
      const isLate = !this.finished && this.#player.last !== seen;
      if (isLate || !(await this.#submit(await this.#player.move(fixed)))) throw refused("stale_anchor", "turn_is_over");
    });
    return this.#unreturned();
  }

  /** @returns {GameEvent[]} */
  #unreturned() {
    const events = this.events(this.#returned);
    this.#returned = this.#player.last;
    return events;
  }

  /** @param {() => Promise<void>} task Runs alone, once what other tabs have stored is taken in. */
  #inStep(task) {
    return this.#store.alone(async () => {
      throwIfAborted(this.#closing.signal);
      if (this.caught) throw this.caught;
      await this.#catchUp();
      await task();
    });
  }

  async #takeSeat() {
    for (let { due } = this.#player; due === "join" || due === "reveal"; { due } = this.#player) {
      try {
        await this.#submit(await this.#player[due]());
      } catch (error) {
        if (!(error instanceof Refused && this.#player.due !== due)) throw error; // Another tab did it first.
        await this.#catchUp();
      }
    }
  }

  /** @param {AbortSignal} signal */
  async #timeOutIfDue(signal) {
    throwIfAborted(signal);
    const { deadline } = this.#engine;
    // The time has run even if the device's clock was set back meanwhile.
    if (this.secondsLeft === 0 && deadline !== null) await this.#commit(await this.#engine.timeOut(Math.max(Date.now(), deadline)));
  }

  /**
   * False if another tab's event came first.
   * @param {import("../../src/client/participant.js").Signed} request
   */
  async #submit(request) {
    if (this.#player.last === this.#engine.last) return this.#commit(await this.#engine.submit(request, Date.now()));
    await this.#catchUp();
    return false;
  }

  /**
   * Stores a longer engine's events and shows them to the player. False if another tab's came first, which it shows instead.
   * @param {Engine} longer
   */
  async #commit(longer) {
    const stored = await this.#store.append(this.#engine, longer);
    if (stored) this.#engine = longer;
    await this.#catchUp();
    return stored;
  }

  async #catchUp() {
    const engine = (this.#engine = await this.#store.caughtUp(this.#engine, this.#player.last));
    if (engine.last === this.#shown || engine.last === COMPUTERS.length) return; // There is no view before the join.
    await this.#player.receive(await engine.view(this.seat, this.#player.last));
    if (this.#shown >= 0) this.#clock.follow(engine.events(this.#shown));
    this.#shown = engine.last;
    this.#news.abort();
    this.#news = new AbortController();
  }
}
