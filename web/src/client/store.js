// One seat's entries in the app's storage. Each has a key of its own, so that an instance which is behind
// cannot undo the lock or the proof when it saves.

/**
 * Where a client keeps its secrets and evidence. Each method may be asynchronous.
 * @typedef {object} Storage
 * @property {(key: string) => Promise<string | null | undefined> | string | null | undefined} get
 *   The value last set, or nothing if there is none. It must throw if it cannot tell.
 * @property {(key: string, value: string) => unknown} set Replaces the value whole, and is done once that is durable.
 * @property {(key: string, value: string) => Promise<string> | string} [add] Sets the value only if the key has none, in one
 *   transaction, and gives what the key then holds.
 */

/** @typedef {"seat" | "evidence" | "claim" | "lock" | "caught" | "secret" | "notes" | "summary" | "lobby" | "ledger" | "origin"} Entry */

/** @type {Map<string, Promise<unknown>>} By seat, the end of the last task that waits its turn. */
const queues = new Map();

/** The storage works, but does not hold the seat as it should. */
export class BadSeat extends TypeError {
  /** @param {"damaged" | "later_release" | "not_stored" | "stored_elsewhere"} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {Entry} entry */
export function damaged(entry) {
  return new BadSeat("damaged", `this seat's stored "${entry}" entry is damaged`);
}

export class Store {
  #storage;
  #name;
  #format;

  /**
   * @param {Storage} storage
   * @param {string} name What the keys start with.
   * @param {string} format Such as `fairdeal-web-seat/1`.
   */
  constructor(storage, name, format) {
    if (typeof storage?.get !== "function" || typeof storage.set !== "function") {
      throw new TypeError("storage is an object with get(key) and set(key, value)");
    }
    this.#storage = storage;
    this.#name = name;
    this.#format = format;
  }

  /**
   * @param {Entry} entry
   * @returns {Promise<any>} Null if there is none.
   */
  async read(entry) {
    const text = await this.#storage.get(`${this.#name}.${entry}`);
    return text === null || text === undefined ? null : this.#valueIn(entry, text);
  }

  /** As `read`, for an entry that can be made again: null too if it is damaged. @param {Entry} entry */
  readUnlessBad(entry) {
    return this.read(entry).catch((error) => (error instanceof BadSeat ? null : Promise.reject(error)));
  }

  /** @param {Entry} entry @param {string} text */
  #valueIn(entry, text) {
    let saved;
    try {
      saved = JSON.parse(text);
    } catch {
      // The parser's own message quotes the text, which is secret.
    }
    const [kind] = this.#format.split("/");
    if (typeof saved?.format === "string" && saved.format !== this.#format && saved.format.startsWith(`${kind}/`)) {
      throw new BadSeat("later_release", "this seat was stored by a later release of fairdeal");
    }
    if (saved?.format !== this.#format || !saved[entry]) throw damaged(entry);
    return saved[entry];
  }

  /**
   * @param {Entry} entry
   * @param {unknown} value
   */
  async write(entry, value) {
    await this.#storage.set(`${this.#name}.${entry}`, this.#textOf(entry, value));
  }

  /** @param {Entry} entry @param {unknown} value */
  #textOf(entry, value) {
    return JSON.stringify({ format: this.#format, [entry]: value });
  }

  /**
   * Writes an entry unless there is one. If the storage has no `add`, only `alone` keeps two such calls apart.
   * @param {Entry} entry
   * @param {unknown} value
   * @returns {Promise<any>} What the entry then holds.
   */
  async add(entry, value) {
    if (this.#storage.add) return this.#valueIn(entry, await this.#storage.add(`${this.#name}.${entry}`, this.#textOf(entry, value)));
    const stored = await this.read(entry);
    if (stored === null) await this.write(entry, value);
    return stored ?? value;
  }

  /**
   * Binds the seed to this lock for good, and says whether that is the only lock it is bound to.
   *
   * With no `add`, processes share no mutex, so this is Lamport's splitter: of two that race with different locks, either
   * the later one finds the other's `lock`, or the earlier one finds its `claim` overwritten.
   * @param {string} lock
   */
  async bind(lock) {
    if (this.#storage.add) return (await this.add("lock", lock)) === lock;
    await this.write("claim", lock);
    const bound = await this.read("lock");
    if (bound === null) await this.write("lock", lock);
    else if (bound !== lock) return false;
    return (await this.read("claim")) === lock && (await this.read("lock")) === lock;
  }

  /**
   * Runs a task while no other instance for this seat does: in any tab where there are Web Locks, and
   * otherwise in this program.
   * @template T
   * @param {() => Promise<T>} task
   * @returns {Promise<T>}
   */
  async alone(task) {
    const locks = globalThis.navigator?.locks;
    if (locks) return locks.request(this.#name, task);
    const result = (queues.get(this.#name) ?? Promise.resolve()).then(task);
    const ended = result.catch(() => {});
    queues.set(this.#name, ended);
    await ended;
    if (queues.get(this.#name) === ended) queues.delete(this.#name);
    return result;
  }
}
