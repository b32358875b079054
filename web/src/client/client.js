// One seat on a server: a Participant, its storage and its connection.

import { deepCopy } from "../core/copies.js";
import { readGame } from "../inputs/games.js";
import { Connection } from "./connection.js";
import { Refused, ServiceError, Untrusted } from "./errors.js";
import { Invite } from "./invite.js";
import { Keeper } from "./keeper.js";
import { LedgerWatch } from "./ledger-watch.js";
import { convictingFile } from "./proof.js";
import { abort, following } from "./timing.js";
import { Transport } from "./transport.js";

const LONGEST_WAIT = 30;
const REFUSALS = ["stale_anchor", "illegal_move", "out_of_order", "bad_signature", "bad_commitment", "bad_pass", "wrong_seat", "malformed_event"];

/**
 * @typedef {object} Options
 * @property {import("./store.js").Storage} storage
 * @property {boolean} [allowHttp] Allows plain HTTP beyond loopback.
 * @property {number} [patience] Seconds for which a failed request is retried: 60 unless given.
 * @property {AbortSignal} [signal] Gives up this call.
 */

/** @typedef {import("./participant.js").Move} Move */
/** @typedef {import("../hand/typedefs.js").GameEvent} GameEvent */
/** @typedef {import("./participant.js").Signed} Signed */

/** @param {number} seconds */
function limited(seconds) {
  if (typeof seconds !== "number" || !(seconds >= 0)) throw new TypeError("seconds is a number, 0 or more");
  return Math.min(seconds, LONGEST_WAIT);
}

export class Client {
  #keeper;
  #participant;
  #connection;
  #ledger;
  #closing = new AbortController();
  /** The position of the last event that a call has returned. */
  #returned = -1;

  /**
   * @private
   * @param {Keeper} keeper
   * @param {Transport} transport
   * @param {import("./store.js").Storage} storage
   */
  constructor(keeper, transport, storage) {
    this.#keeper = keeper;
    this.#participant = keeper.participant;
    this.#connection = new Connection(keeper, transport);
    this.#ledger = new LedgerWatch(keeper, storage, this.#closing.signal);
    if (keeper.resumed) this.#returned = this.#history.last;
  }

  /**
   * Stores a new seed and key, and takes the seat. If the storage holds that seat already, it carries on with
   * the first name and phrase. Both become public for good.
   * @param {string | Invite} link
   * @param {Options & {name: string, phrase?: string, rules?: Partial<import("../hand/typedefs.js").Rules>}} options
   */
  static async join(link, { storage, name, phrase = "", rules, signal = new AbortController().signal, ...network }) {
    const invite = await Invite.parse(link instanceof Invite ? link.link : link);
    const transport = new Transport(invite.server, network);
    const record = () => transport.send(`/v1/games/${invite.game}`, { signal });
    const client = new Client(await Keeper.start(storage, invite, { name, phrase, rules }, record), transport, storage);
    await client.#catchUp(signal);
    return client;
  }

  /**
   * Carries on from storage. It needs no network for a finished game, or with `catchUp: false`.
   * @param {string} game Its id or a link, as pasted.
   * @param {number} seat
   * @param {Options & {catchUp?: boolean}} options
   */
  static async resume(game, seat, { storage, catchUp = true, signal = new AbortController().signal, ...network }) {
    const keeper = await Keeper.load(storage, readGame(String(game)), seat);
    if (!keeper.invite) throw new TypeError("this seat was stored by a Player, and has no server: use Player.resume");
    const client = new Client(keeper, new Transport(keeper.invite.server, network), storage);
    if (catchUp && !client.caught) await client.#catchUp(signal);
    return client;
  }

  get #history() {
    return this.#participant.history;
  }

  get game() {
    return this.#keeper.place.game;
  }

  get seat() {
    return this.#keeper.place.seat;
  }

  get operator() {
    return this.#keeper.place.operator;
  }

  get rules() {
    return this.#participant.rules;
  }

  /** Whether the game has ended or been aborted. */
  get finished() {
    return this.#participant.finished;
  }

  /** Whether this player holds the seat. */
  get seated() {
    return this.#participant.joined;
  }

  /** Whether the stand-in has this seat. */
  get away() {
    return this.#participant.away;
  }

  /** @returns {"move" | null} */
  get due() {
    return this.#participant.due === "move" && !this.#connection.lost ? "move" : null;
  }

  /** What the operator was caught at, or null. */
  get caught() {
    return this.#participant.accusation();
  }

  /** Of the running turn, by the server's clock, or null. */
  get secondsLeft() {
    return this.#connection.secondsLeft;
  }

  /** What is known so far of the game in its operator's ledger. It is checked in the background. */
  get ledger() {
    return this.#ledger.found;
  }

  /**
   * Asks now, and gives `ledger` once it is settled, or after `seconds`. A failed request is no error.
   * @param {{seconds?: number, signal?: AbortSignal}} [options]
   */
  async checkLedger({ seconds = 20, signal } = {}) {
    return this.#ledger.check(limited(seconds), signal);
  }

  /** The events held after a position. @returns {GameEvent[]} */
  events(after = -1) {
    return deepCopy(this.#history.log.events.filter(({ n }) => n > after));
  }

  /** What this seat may see, in the form that a policy takes. */
  view() {
    return this.#participant.view();
  }

  /** What lies face up, worked out from the events. */
  table() {
    return deepCopy(this.#history.faceUp());
  }

  /** The text of the file to keep: the record with this seat's receipts. */
  evidence() {
    return this.#participant.evidence();
  }

  /** The verifier's report on `evidence()`, under the invite's key. */
  verify() {
    return this.#participant.verify();
  }

  /** The text of a file that is a `violation` to anyone, or null: the evidence, or else a fork file. */
  proof() {
    return convictingFile(this.#participant.proof);
  }

  /**
   * If the operator is caught and there is no `proof()` yet, asks for its record, which may make one. Resolves to `proof()`.
   * @param {{signal?: AbortSignal}} [options]
   */
  async completeProof({ signal } = {}) {
    await this.#keeper.flush();
    try {
      if (this.caught && !this.proof()) await following([this.#closing.signal, signal], (joint) => this.#connection.readRecord(joint));
    } catch (error) {
      if (!(error instanceof Untrusted && error.caught)) throw error;
    }
    return this.proof();
  }

  /** Ends every call in progress. The game goes on. */
  close() {
    abort(this.#closing, new ServiceError("closed", "this client is closed"));
    this.#connection.close();
  }

  /**
   * The new events as soon as there are any, or none after `seconds`. It reveals the seed once the table is full.
   * @param {{seconds?: number, signal?: AbortSignal}} [options]
   */
  async wait({ seconds = 25, signal } = {}) {
    const until = performance.now() + limited(seconds) * 1000;
    return this.#call(signal, async (signal) => {
      const from = this.#returned;
      const { lost } = this.#connection; // If the game turns out to be there after all, a move may be due.
      while (!this.finished) {
        await this.#advance(signal, this.#history.last > from ? 0 : until);
        if (this.#history.last > from || performance.now() >= until || lost) break;
      }
    });
  }

  /**
   * Signs and sends a move, again if a seat left or came back meanwhile, and never for a later turn.
   * @param {Move} move
   * @param {{signal?: AbortSignal}} [options]
   */
  async move(move, { signal } = {}) {
    const position = this.#history.position;
    const fixed = deepCopy(move);
    return this.#call(signal, (signal) => this.#submit(() => this.#participant.move(fixed, position), signal));
  }

  /**
   * Hands the seat to the stand-in. If that has it already, nothing is sent.
   * @param {{signal?: AbortSignal}} [options]
   */
  leave({ signal } = {}) {
    return this.#call(signal, (signal) => this.#submit(() => this.#participant.leave(), signal));
  }

  /**
   * Takes the seat back from the stand-in.
   * @param {{signal?: AbortSignal}} [options]
   */
  comeBack({ signal } = {}) {
    return this.#call(signal, (signal) => this.#submit(() => this.#participant.comeBack(), signal));
  }

  /**
   * Runs a task, and returns the events that no call has returned yet.
   * @param {AbortSignal | undefined} signal
   * @param {(signal: AbortSignal) => Promise<void>} task
   * @returns {Promise<GameEvent[]>}
   */
  async #call(signal, task) {
    await following([this.#closing.signal, signal], async (joint) => {
      this.#participant.checkTrust();
      await this.#connection.during(() => task(joint));
      await this.#keeper.flush();
    });
    this.#ledger.follow();
    const events = this.events(this.#returned);
    this.#returned = this.#history.last;
    return events;
  }

  /** @param {AbortSignal} signal */
  async #catchUp(signal) {
    this.#participant.checkTrust();
    try {
      if (!this.finished) await this.#connection.during(() => this.#advance(signal, 0));
    } catch (error) {
      if (!(error instanceof ServiceError && error.code === "frozen")) throw error;
    }
    this.#ledger.follow();
  }

  /**
   * Looks at the table, and sends the join and the reveal when they are due.
   * @param {AbortSignal} signal
   * @param {number} until The `performance.now()` up to which it may wait for a view.
   */
  async #advance(signal, until) {
    const { joined, due } = this.#participant;
    // A join whose answer was lost shows in the record.
    if (!joined && this.#keeper.resumed) await this.#connection.look(signal);
    if (this.#participant.joined) await this.#connection.watch(joined && due !== "reveal" ? until : 0, signal);
    try {
      if (!this.#participant.joined && !this.finished) await this.#submit(() => this.#participant.join(), signal);
    } catch (error) {
      if (!(error instanceof Refused && this.#participant.joined)) throw error; // Another call or instance did it first.
    }
    const isDue = () => this.#participant.due === "reveal";
    if (isDue()) await this.#submit(async () => (isDue() ? this.#keeper.reveal() : null), signal);
  }

  /**
   * Sends one of this seat's events, and signs it again for as long as it is overtaken and still stands.
   * @param {() => Promise<Signed | null>} sign Throws if the event cannot be made now, and gives null if none is needed.
   * @param {AbortSignal} signal
   */
  async #submit(sign, signal) {
    const signed = () => this.#keeper.signing(sign);
    for (let request = await signed(); request; ) {
      let refusal = null;
      try {
        await this.#connection.send(request, signal);
      } catch (error) {
        if (!(error instanceof ServiceError && [...REFUSALS, "key_retired"].includes(error.code))) throw error;
        refusal = error;
      }
      if (this.#history.holds(request)) return;
      await this.#connection.look(signal);
      if (this.#history.holds(request)) return;
      const next = await signed();
      if (next?.anchor === request.anchor) {
        const said = refusal ? `: ${refusal.message}` : "";
        throw new ServiceError("legal_move_refused", `the operator turned down what the rules allow${said}`, refusal?.status);
      }
      request = next;
    }
  }
}
