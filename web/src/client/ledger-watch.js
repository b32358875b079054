// Asks a seat's server, in the background, until the game's entries are in the ledger or have had a fair wait.

import { digest } from "../core/encoding.js";
import { parseOperatorKey } from "../core/keys.js";
import { LOCK } from "../hand/log.js";
import { ServiceError, untrusted } from "./errors.js";
import { ALL_ENTRIES, checkOf, notesAfter, ORIGIN } from "./ledger-notes.js";
import { entriesDue, proofsIn } from "./ledger-proofs.js";
import { Store } from "./store.js";
import { following, pause, TIMES } from "./timing.js";
import { Transport } from "./transport.js";

/** @import { Sight } from "./ledger-notes.js" */

const MOST_FAILURES = 3;
const MOST_KEYS = 100;
const notAnAnswer = () => untrusted("not_a_record", "not_an_answer");

export class LedgerWatch {
  #keeper;
  #participant;
  #storage;
  #server;
  /** Its own, since a retry would hide that the server was down. */
  #transport;
  #closing;
  #followed;
  /** @type {Promise<void> | null} */
  #running = null;
  #isWanted = false;
  /** How many callers are waiting. Only then may the game move on, or it would change under a player's hands. */
  #catchingUp = 0;

  /**
   * @param {import("./keeper.js").Keeper} keeper Of a seat with an invite.
   * @param {import("./store.js").Storage} storage
   * @param {AbortSignal} closing
   */
  constructor(keeper, storage, closing) {
    this.#keeper = keeper;
    this.#participant = keeper.participant;
    this.#storage = storage;
    this.#server = /** @type {string} */ (keeper.invite?.server);
    this.#transport = new Transport(this.#server, { allowHttp: true, patience: 0 });
    this.#closing = closing;
    this.#followed = this.#participant.finished ? ALL_ENTRIES : 0;
  }

  get #due() {
    return entriesDue(this.#participant.history.log);
  }

  get found() {
    return checkOf(this.#keeper.notes, this.#due, this.#participant.proofs.count);
  }

  /** Whether the game is this player's, has locked or still may, and could get better proofs than it has. */
  get #hasClaim() {
    const { joined, proof, finished, proofs } = this.#participant;
    const isComplete = this.#keeper.notes.asked === ALL_ENTRIES && proofs.count === ALL_ENTRIES && proofs.isCosigned;
    return joined && !(proof || isComplete || (finished && !this.#due));
  }

  /** Starts, if an entry has fallen due. */
  follow() {
    if (this.#due <= this.#followed) return;
    this.#followed = this.#due;
    this.#start();
  }

  /** Asks now, and waits for the outcome. @param {number} seconds @param {AbortSignal} [signal] */
  async check(seconds, signal) {
    const done = new AbortController();
    this.#followed = this.#due;
    if (!(this.#running && this.#participant.finished)) this.#start();
    this.#running?.then(() => done.abort());
    this.#catchingUp++;
    await following([signal], (joint) => pause(seconds * 1000, joint, done.signal)).finally(() => this.#catchingUp--);
    return this.found;
  }

  #start() {
    const run = async () => {
      while (this.#isWanted) {
        this.#isWanted = false;
        await this.#waitFairly().catch(() => {}); // It was closed, or the storage fails.
      }
      this.#running = null;
    };
    this.#isWanted = true;
    this.#running ??= run();
  }

  async #waitFairly() {
    if (this.#hasClaim && !this.#closing.aborted) await this.#keeper.keepLedger(null); // So that a later visit finds it unsettled.
    let [looks, failures, due, named] = [0, 0, this.#due, /** @type {string | null} */ (null)];
    while (this.#hasClaim && failures < MOST_FAILURES) {
      try {
        named = (await this.#namedOrigin()) ?? named; // A node that lags may not know of it yet.
        const origins = await this.#origins();
        const [sight, ledger] = await this.#look(named, origins.remembered);
        if (due !== this.#due) [looks, due] = [0, this.#due];
        if (!(await this.#note(sight, ledger, origins, due, looks === TIMES.ledger.length))) return;
        looks++;
      } catch {
        [looks, failures] = [0, failures + 1]; // The game's own calls report a network or a storage that fails.
      }
      await pause(TIMES.ledger[Math.max(0, looks - 1)], this.#closing);
    }
  }

  /** @param {string} path */
  #get(path) {
    return this.#transport.send(path, { signal: this.#closing });
  }

  async #namedOrigin() {
    const said = await this.#get("/v1/ledger").catch((error) => (error?.status === 404 ? null : Promise.reject(error)));
    if (said && !ORIGIN.fits(said.origin)) throw notAnAnswer();
    return said && said.origin;
  }

  /** The operator's last known origin. It is found by the key or, since keys rotate, by the server and the name. */
  async #origins() {
    const { operator } = this.#keeper.place;
    const names = await Promise.all([operator, `${this.#server} ${operator.split("+")[0]}`].map((name) => digest("ledger-of", name)));
    const stores = names.map((name) => new Store(this.#storage, `fairdeal-ledger-${name}`, "fairdeal-ledger-origin/1"));
    const held = await Promise.all(stores.map((store) => store.readUnlessBad("origin")));
    return {
      remembered: /** @type {string | null} */ (held.find(ORIGIN.fits) ?? null),
      /** Any server can claim a key, so only what the key has signed is held against it elsewhere. @param {string} origin @param {unknown} isSigned */
      write: (origin, isSigned) => Promise.all(stores.map((store, i) => (i || isSigned) && held[i] !== origin && store.write("origin", origin))),
    };
  }

  /** @param {string | null} named @param {string | null} remembered @returns {Promise<[Sight, unknown?]>} With the record's `ledger`. */
  async #look(named, remembered) {
    const { notes, place } = this.#keeper;
    if (!(named || notes.origin || notes.earlier || remembered)) return [{ named, signed: null, game: "there" }];
    let record;
    try {
      record = await this.#get(`/v1/games/${place.game}`);
    } catch (error) {
      if (!(error instanceof ServiceError && ["no_such_game", "erased"].includes(error.code))) throw error;
      return [{ named, signed: null, game: error.code === "erased" ? "erased" : "gone" }];
    }
    const { events, ledger } = record;
    if (!Array.isArray(events)) throw notAnAnswer();
    if (this.#catchingUp && !this.#participant.finished && ["end", "abort"].includes(events.at(-1)?.type)) await this.#keeper.receive(record);
    const { log } = this.#participant.history;
    const signed = (await proofsIn(ledger, log)).origin;
    if (events.length < Math.min(log.events.length, log.isOver ? Infinity : LOCK + 1)) return [{ named, signed, game: "gone" }, ledger];
    const isOtherKeys = ledger?.locked && !signed && (await proofsIn(ledger, log, await this.#newerKeys())).origin;
    return [{ named, signed, game: isOtherKeys ? "other_key" : "there" }, ledger];
  }

  /** The server's word for its keys, if the game's is no longer current. That excuses, and proves nothing. @returns {Promise<string[]>} */
  async #newerKeys() {
    const { keys } = await this.#get("/v1/operator");
    const items = Array.isArray(keys) ? keys.slice(-MOST_KEYS) : [];
    if (items.some((item) => item?.key === this.#keeper.place.operator && item.current)) return [];
    const parsed = await Promise.all(items.map((item) => parseOperatorKey(item?.key)));
    return items.filter((_, i) => parsed[i]).map(({ key }) => key);
  }

  /**
   * Keeps what a look found, and says whether to look again.
   * @param {Sight} sight
   * @param {unknown} ledger
   * @param {{remembered: string | null, write: (origin: string, isSigned: unknown) => Promise<unknown>}} origins
   * @param {number} due
   * @param {boolean} isLate
   */
  async #note(sight, ledger, { remembered, write }, due, isLate) {
    const warned = this.found.warnings;
    let again = false;
    await this.#keeper.keepLedger(ledger, (notes, provedBefore) => {
      if (provedBefore === ALL_ENTRIES && notes.asked === ALL_ENTRIES) return notes; // What becomes of the ledger later is no warning about this game.
      [notes, again] = notesAfter(notes, sight, { remembered, due, proved: this.#participant.proofs.count, isLate, now: Date.now() });
      return notes;
    });
    const { origin, warnings } = this.found;
    if (origin && origin === (sight.signed ?? sight.named)) await write(origin, sight.signed);
    for (const warning of warnings) if (!warned.includes(warning)) console.warn(`Game ${this.#keeper.place.game.slice(0, 8)}: ${warning}`);
    return again;
  }
}
