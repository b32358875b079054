// The operator's side of a game against computers, as it is stored beside the player's own entries.
//
// `local.secret` has the key and the seeds, and `local-N.events` the events that were appended together from position N.
// No entry is ever replaced, so of two tabs that go on from one position only one can, and the game has one history.
import { BadSeat, damaged, Store } from "../../src/client/store.js";
import { same } from "../../src/core/encoding.js";
import { Engine } from "../../src/hand/engine.js";

/** @import { Entry } from "../../src/client/store.js" */
/** @import { Secrets } from "../../src/hand/engine.js" */
/** @import { SeatId } from "../types.js" */
/** @typedef {Required<import("../../src/client/store.js").Storage>} Storage */

const FORMAT = "fairdeal-web-local/1";
const EVENTS = /** @type {Entry} */ ("events");

/** @type {(entry: Entry) => (error: unknown) => never} */
const asDamage = (entry) => (error) => {
  throw error instanceof TypeError ? damaged(entry) : error;
};

export class LocalStore {
  #storage;
  #name;
  #main;

  /**
   * @param {Storage} storage
   * @param {SeatId} id
   */
  constructor(storage, { game, seat }) {
    if (typeof storage?.add !== "function") throw new TypeError("a game against computers needs a storage with add(key, value)");
    this.#storage = storage;
    this.#name = `fairdeal-${game}-${seat}.local`;
    this.#main = new Store(storage, this.#name, FORMAT);
  }

  /** @param {Engine} engine */
  #after(engine) {
    return new Store(this.#storage, `${this.#name}-${engine.last + 1}`, FORMAT);
  }

  /** @param {() => Promise<void>} task One at a time, which saves work. The one history does not depend on it. */
  alone(task) {
    return this.#main.alone(task);
  }

  /**
   * @param {Secrets} secrets
   * @param {Engine} engine A new game under them.
   */
  async create(secrets, engine) {
    await this.#main.add("secret", secrets);
    await this.append(await Engine.of(secrets), engine);
  }

  /** The engine, with no events yet. */
  async load() {
    const secrets = await this.#main.read("secret");
    if (!secrets) throw new BadSeat("not_stored", "this seat is not one of a game against computers on this device");
    return Engine.of(secrets).catch(asDamage("secret"));
  }

  /**
   * Stores what a longer engine has added. False if other events already follow the shorter one.
   * @param {Engine} engine
   * @param {Engine} longer
   */
  async append(engine, longer) {
    const events = longer.events(engine.last);
    return same(await this.#after(engine).add(EVENTS, events), events);
  }

  /**
   * The engine with all the stored events that follow it.
   * @param {Engine} engine
   * @param {number} sealed A position that the player holds. To go on from before it would make a second history.
   */
  async caughtUp(engine, sealed) {
    for (let events; (events = await this.#after(engine).read(EVENTS)); ) engine = await engine.caughtUp(events).catch(asDamage(EVENTS));
    if (engine.last < sealed) throw damaged(EVENTS);
    return engine;
  }
}
