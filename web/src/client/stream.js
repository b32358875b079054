// A seat's stream of views. It only makes a wait cheaper: it reports no trouble, which a request for a view then finds.

import { isObject } from "../core/encoding.js";
import { MAX_BYTES, parseJson } from "../core/json-parser.js";
import { IN_BROWSER, TIMES, pause } from "./timing.js";

export const MOST_UNREAD = 64;
const MOST_IN_A_BROWSER = 4; // Of its six HTTP/1.1 connections to a host.

/**
 * One request for the stream.
 * @typedef {object} Opening
 * @property {AbortController} ending
 * @property {number} began
 * @property {number} heard When the last whole message came, by the wall clock, which runs on while a device sleeps.
 * @property {number} messages How many have come, from the first view on.
 * @property {Record<string, any>[]} unread
 * @property {number} bytes Received since nothing was unread.
 * @property {ReturnType<typeof setTimeout>} [silence]
 */

/**
 * The data of each server-sent event, which is empty for a comment.
 * @param {ReadableStream<Uint8Array>} body
 * @param {(bytes: number) => void} count Told of each chunk first.
 */
async function* messagesOf(body, count) {
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  let [line, data] = ["", ""];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    count(chunk.value.length);
    const [rest, ...begun] = decoder.decode(chunk.value, { stream: true }).split("\n");
    line += rest;
    for (const next of begun) {
      if (line.startsWith("data:")) data += `${line.slice(5)}\n`;
      if (line === "" || line === "\r") {
        yield data;
        data = "";
      }
      line = next;
    }
  }
}

/**
 * Runs a task, unless this site's tabs have all the streams to that host that a browser can spare.
 * @param {string} host
 * @param {() => Promise<void>} task
 */
async function ifRoom(host, task) {
  const locks = IN_BROWSER && navigator.locks;
  if (!locks) return task();
  for (let place = 0; place < MOST_IN_A_BROWSER; place++) {
    const ran = await locks.request(`fairdeal-stream-${place}-${host}`, { ifAvailable: true }, (lock) => lock && task().then(() => true));
    if (ran) return;
  }
}

export class Stream {
  #transport;
  #request;
  /** @type {Opening | null} */
  #opening = null;
  #failures = 0;
  #reopenAt = 0;
  #arrivals = 0;
  #changed = new AbortController();

  /**
   * @param {import("./transport.js").Transport} transport
   * @param {(signal: AbortSignal) => Promise<Response>} request Asks for the stream, from the last event that is held.
   */
  constructor(transport, request) {
    this.#transport = transport;
    this.#request = request;
  }

  get isOpen() {
    return this.#opening !== null;
  }

  /** The oldest view that has not been read, if there is one. */
  next() {
    this.#dropIfStale();
    const opening = this.#opening;
    if (opening?.unread.length === 1) opening.bytes = 0;
    return opening?.unread.shift();
  }

  /**
   * Waits for a view, for as long as the stream can be relied on. False if the caller must ask for one.
   * @param {number} until
   * @param {AbortSignal} signal
   */
  async watch(until, signal) {
    for (const seen = this.#arrivals; !this.#hasNews(seen); ) {
      if (!this.#opening) return false;
      // After a failure one view shows little, since a proxy may pass on the first and keep the rest.
      const works = this.#opening.messages > (this.#failures ? 1 : 0);
      const left = (works ? until : this.#failures ? 0 : this.#opening.began + TIMES.opening) - performance.now();
      if (left <= 0) return works;
      await pause(left, signal, this.#changed.signal);
    }
    return true;
  }

  /** Waits for a view, through any number of failures. @param {AbortSignal} signal */
  async arrival(signal) {
    for (const seen = this.#arrivals; !this.#hasNews(seen); ) {
      await pause(this.#opening ? TIMES.silence : this.#reopenAt - performance.now(), signal, this.#changed.signal);
    }
  }

  /** Hangs up, and forgets what is unread. The next wait opens it again. */
  close() {
    clearTimeout(this.#opening?.silence);
    this.#opening?.ending.abort();
    this.#opening = null;
    this.#wake();
  }

  /** Closes it, for longer each time. */
  fail(opening = this.#opening) {
    if (!opening || opening !== this.#opening) return;
    const delay = TIMES.reopen[Math.min(this.#failures++, TIMES.reopen.length - 1)];
    this.#reopenAt = performance.now() + delay * (0.5 + Math.random() / 2);
    this.close();
  }

  /** Whether a view is unread, or has come since that count. It opens the stream if that is due. @param {number} seen */
  #hasNews(seen) {
    this.#dropIfStale();
    if (this.#opening?.unread.length || this.#arrivals > seen) return true;
    if (!this.#opening && performance.now() >= this.#reopenAt) this.#open();
    return false;
  }

  /** Timers stop while a page sleeps, and what is read when it wakes may be minutes old. */
  #dropIfStale() {
    if (this.#opening && Math.abs(Date.now() - this.#opening.heard) > TIMES.silence) this.fail();
  }

  #open() {
    /** @type {Opening} */
    const opening = { ending: new AbortController(), began: performance.now(), heard: 0, messages: 0, unread: [], bytes: 0 };
    this.#opening = opening;
    this.#expectMore(opening);
    const ended = () => this.fail(opening);
    ifRoom(this.#transport.host, () => this.#read(opening)).then(ended, ended);
  }

  /** @param {Opening} opening */
  #expectMore(opening) {
    opening.heard = Date.now();
    clearTimeout(opening.silence);
    opening.silence = setTimeout(() => this.fail(opening), TIMES.silence);
  }

  /** @param {Opening} opening */
  async #read(opening) {
    const { status, body } = await this.#request(opening.ending.signal);
    if (status !== 200 || !body) return;
    const count = (/** @type {number} */ bytes) => {
      if ((opening.bytes += bytes) > MAX_BYTES) throw new RangeError("too much is unread");
    };
    for await (const data of messagesOf(body, count)) {
      this.#dropIfStale();
      if (opening !== this.#opening) return;
      if (data) {
        const view = parseJson(data);
        if (!isObject(view) || opening.unread.push(view) > MOST_UNREAD) return;
        this.#transport.setClock(view.now);
        this.#arrivals++;
      } else if (opening.messages === 0) continue;
      opening.messages++;
      if (performance.now() - opening.began > TIMES.silence) this.#failures = 0;
      this.#expectMore(opening);
      this.#wake();
    }
  }

  #wake() {
    this.#changed.abort();
    this.#changed = new AbortController();
  }
}
