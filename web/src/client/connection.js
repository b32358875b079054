// One seat's exchanges with its server: the pass, the stream or held views, and the server's word that the game is lost.

import { ENGLISH } from "../messages/formatter.js";
import { ServiceError } from "./errors.js";
import { MOST_UNREAD, Stream } from "./stream.js";
import { IN_BROWSER, TIMES, following, pause } from "./timing.js";

const PASS_MS = 600_000;
const VIEWS_REMEMBERED = 4;
const MOST_STRAY_ANSWERS = 2;

/** @type {Record<string, string>} The codes that say that a game will never go on, and the catalogue's words for each. */
const LOSSES = { frozen: "game_frozen", no_such_game: "game_lost", erased: "game_erased" };

/** The code of a request that came to nothing, or "". @param {unknown} error */
const codeOf = (error) => (error instanceof ServiceError ? error.code : "");

export class Connection {
  #keeper;
  #participant;
  #transport;
  #stream;
  #path;
  /** Whether the node that sent the last view has the stream, and so takes `after` in an event's body. */
  #hasStream = false;
  /** @type {{made: number, text: Promise<string>} | null} */
  #pass = null;
  /** @type {{n: number, at: number} | null} The server's deadline, and the event that it was given for. */
  #deadline = null;
  /** @type {string[]} All that was checked of the latest good views. */
  #checked = [];
  /** @type {Promise<void> | null} */
  #reading = null;
  #calls = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #idle;
  /** Whether the server last said that the game cannot go on. That is unsigned, so it is never stored, and a view undoes it. */
  lost = false;

  /**
   * @param {import("./keeper.js").Keeper} keeper
   * @param {import("./transport.js").Transport} transport
   */
  constructor(keeper, transport) {
    this.#keeper = keeper;
    this.#participant = keeper.participant;
    this.#transport = transport;
    this.#path = `/v1/games/${keeper.place.game}`;
    this.#stream = new Stream(transport, (signal) => transport.open(`${this.#path}/stream?after=${this.#last}`, { pass: this.#freshPass, signal }));
  }

  get #last() {
    return this.#participant.history.last;
  }

  get secondsLeft() {
    if (this.#deadline?.n !== this.#last || this.lost) return null;
    return Math.max(0, this.#deadline.at - this.#transport.now()) / 1000;
  }

  /**
   * Runs one of the client's calls. The stream stays open for a while after the last, in case another follows.
   * @param {() => Promise<void>} call
   */
  async during(call) {
    clearTimeout(this.#idle);
    this.#calls++;
    try {
      await call();
    } finally {
      this.#calls--;
      if (this.lost || this.#participant.finished || this.#participant.proof) this.close();
      else if (this.#calls === 0 && this.#stream.isOpen) this.#idle = setTimeout(() => this.close(), TIMES.idle);
    }
  }

  close() {
    clearTimeout(this.#idle);
    this.#stream.close();
  }

  /**
   * Takes in the next view, or returns at `until`. The view may have no new event.
   * @param {number} until By `performance.now()`.
   * @param {AbortSignal} signal
   */
  async watch(until, signal) {
    const last = this.#last;
    await this.#readStream(signal);
    if (this.#last > last) return;
    if (this.lost || until <= performance.now()) return this.look(signal);
    if (!this.#hasStream && !this.#stream.isOpen) return this.#hold(until, signal);
    if (!(await this.#stream.watch(until, signal))) {
      await following([signal], (racing) => Promise.race([this.#hold(until, racing), this.#stream.arrival(racing)]));
    }
    await this.#readStream(signal);
  }

  /**
   * Asks for the view, or for the record if there can be no view.
   * @param {AbortSignal} signal
   * @param {number} [held]
   */
  async look(signal, held = 0) {
    if (this.#participant.joined) {
      try {
        return await this.#ask(`/view?after=${this.#last}&wait=${held}`, { held, signal });
      } catch (error) {
        if (codeOf(error) !== "key_retired") throw error;
      }
    }
    const { joined } = this.#participant;
    await this.#keeper.receive(await this.#unlessLost(() => this.#record(signal), signal));
    if (joined && !this.#participant.finished) throw this.#loss("frozen", 409); // Only a game that cannot go on outlives its key.
  }

  /**
   * Sends an event, and takes in the view that comes back. A browser makes a preflight for each new URL.
   * @param {import("./participant.js").Signed} signed
   * @param {AbortSignal} signal
   */
  async send(signed, signal) {
    if (signed.event.type === "join") return this.#ask("/events", { body: { ...signed, invite: this.#keeper.invite?.token }, signal });
    const after = this.#last;
    try {
      if (this.#hasStream) return await this.#ask("/events", { body: { ...signed, after }, signal });
    } catch (error) {
      if (codeOf(error) !== "malformed_event") throw error; // As an older node says of `after`.
    }
    return this.#ask(`/events?after=${after}`, { body: signed, signal });
  }

  /**
   * @param {number} until
   * @param {AbortSignal} signal
   */
  async #hold(until, signal) {
    const last = this.#last;
    const left = () => Math.max(0, until - performance.now());
    await this.look(signal, Math.ceil(left() / 1000));
    // A server that does not hold views must not make its callers spin.
    if (this.#last === last) await pause(Math.min(left(), 250), signal);
  }

  /** Takes in all that the stream has brought, in order. Waits that run together share the work. @param {AbortSignal} signal */
  #readStream(signal) {
    const read = async () => {
      try {
        for (let count = 0, view; count < 2 * MOST_UNREAD && (view = this.#stream.next()); count++) await this.#take(view, signal);
      } catch (error) {
        this.#stream.fail(); // Its later views would follow on from one that was not taken.
        throw error;
      }
    };
    return (this.#reading ??= read().finally(() => (this.#reading = null)));
  }

  /**
   * Makes a request under this seat's pass, and takes in the view that comes back.
   * @param {string} route
   * @param {import("./transport.js").Request} request
   */
  async #ask(route, request) {
    const send = () => this.#transport.send(this.#path + route, { ...request, pass: this.#freshPass });
    const slow = IN_BROWSER && !request.held ? setTimeout(() => this.#stream.close(), TIMES.giveWay) : undefined;
    await this.#take(await this.#unlessLost(send, request.signal).finally(() => clearTimeout(slow)), request.signal);
  }

  /**
   * Checks and stores a view, unless it is the very one that was just checked: a seat's own move comes twice.
   * @param {Record<string, any>} view
   * @param {AbortSignal} signal
   */
  async #take(view, signal) {
    const checked = JSON.stringify([view.format, view.events, view.seal, { receipt: view.receipt }]);
    if (!this.#checked.includes(checked)) {
      await this.#keeper.receive(view, () => this.#record(signal));
      if (view.events.length > 0) this.#checked = [checked, ...this.#checked].slice(0, VIEWS_REMEMBERED);
    }
    if (view.receipt?.n === this.#last) {
      this.#deadline = Number.isSafeInteger(view.table?.deadline) ? { n: view.receipt.n, at: view.table.deadline } : null;
    }
    this.#hasStream = view.stream === true;
    this.lost = view.state === "frozen" && !this.#participant.finished;
    if (this.lost) throw this.#loss("frozen", null);
  }

  /**
   * Makes a request. If the answer denies this game or this seat, the public record tells whether it is lost, or the
   * answer was a stray one. Release 1.0.0 says `bad_pass` of a seat that was taken after its backup.
   * @param {() => Promise<Record<string, any>>} send
   * @param {AbortSignal} signal
   */
  async #unlessLost(send, signal) {
    const seat = this.#participant.joined ? this.#participant.history.log.seats[this.#keeper.place.seat] : null;
    for (let strays = 0; ; strays++) {
      try {
        return await send();
      } catch (error) {
        const code = codeOf(error);
        if (code === "frozen") throw this.#loss(code, 409);
        if (!(Object.hasOwn(LOSSES, code) || (seat && code === "bad_pass")) || strays === MOST_STRAY_ANSWERS) throw error;
      }
      const record = await this.#record(signal).catch((error) => {
        throw Object.hasOwn(LOSSES, codeOf(error)) ? this.#loss(error.code, error.status) : error;
      });
      if (seat && record.events?.[seat.joined]?.key !== seat.key) {
        await this.#keeper.receive(record);
        throw this.#loss("frozen", 409);
      }
    }
  }

  /** @param {string} code @param {number | null} status */
  #loss(code, status) {
    this.lost = true;
    return new ServiceError(code, ENGLISH.reason(LOSSES[code], {}), status);
  }

  /** Takes in the public record. @param {AbortSignal} signal */
  async readRecord(signal) {
    await this.#keeper.receive(await this.#record(signal));
  }

  /** @param {AbortSignal} signal */
  #record(signal) {
    return this.#transport.send(this.#path, { signal });
  }

  /** The same pass for half of its life, or until the clock is corrected by as much. */
  #freshPass = () => {
    const now = this.#transport.now();
    if (!this.#pass || Math.abs(now - this.#pass.made) > PASS_MS / 2) this.#pass = { made: now, text: this.#participant.pass(now + PASS_MS) };
    return this.#pass.text;
  };
}
