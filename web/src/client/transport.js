// Requests to one server: bounded, abortable, retried, and never redirected.

import { MAX_BYTES, parseJson } from "../core/json-parser.js";
import { ServiceError, untrusted } from "./errors.js";
import { TIMES, following, pause, throwIfAborted } from "./timing.js";

const RETRIED = [429, 502, 503, 504, 520, 521, 522, 523, 524]; // From 520 on, Cloudflare's.

/**
 * @typedef {object} Request
 * @property {object} [body] Makes it a POST. Every attempt sends the same bytes, which the server takes once.
 * @property {() => Promise<string>} [pass] Makes the `Authorization` header, for each attempt.
 * @property {number} [held] Seconds for which the server may hold its answer.
 * @property {AbortSignal} signal
 */

/** The body, or null if it is larger than any record. Bytes are counted after decompression. @param {Response} response */
export async function readBody(response) {
  const reader = response.body?.getReader();
  const chunks = [];
  for (let size = 0; reader; ) {
    const { done, value } = await reader.read();
    if (done) break;
    size += value.length;
    if (size > MAX_BYTES) return reader.cancel().then(() => null);
    chunks.push(value);
  }
  return new Blob(chunks);
}

/** The body as text, or undefined if it is too large. React Native's `fetch` has no `body`. @param {Response} response */
async function readText(response) {
  if (response.body) return (await readBody(response))?.text();
  const text = await response.text();
  return text.length > MAX_BYTES ? undefined : text;
}

/** @param {string} text @returns {any} Undefined if it is not JSON. */
function jsonIn(text) {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/**
 * The wait that a `Retry-After` header asks for, in milliseconds.
 * @param {string} header Seconds, or a date. Anything else asks for none.
 * @param {number} now
 */
const retryAfter = (header, now) => (/^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now) || 0;

/**
 * @param {number} status
 * @param {any} body
 */
function problem(status, body) {
  if (typeof body?.code !== "string" || !/^[a-z_]{1,40}$/.test(body.code) || typeof body.detail !== "string") {
    return new ServiceError("http_error", `the server answered with HTTP status ${status}`, status);
  }
  const detail = body.detail.slice(0, 300).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, "\ufffd");
  return new ServiceError(body.code, detail, status);
}

export class Transport {
  #server;
  #patience;
  #offset = 0;

  /**
   * @param {string} server
   * @param {{allowHttp?: boolean, patience?: number}} options
   */
  constructor(server, { allowHttp = false, patience = 60 }) {
    const { protocol, host, hostname } = new URL(server);
    if (protocol !== "https:" && !allowHttp && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)) {
      throw new TypeError("plain HTTP would show your cards to the network: use https, or pass allowHttp");
    }
    if (typeof patience !== "number" || !(patience >= 0 && patience <= 86_400)) {
      throw new TypeError("patience is a number of seconds, from 0 to 86400");
    }
    this.host = host;
    this.#server = server;
    this.#patience = patience * 1000;
  }

  /** The server's time, as well as it is known. */
  now() {
    return Date.now() + this.#offset;
  }

  /** Takes the server's word for its time. False if that is no time. @param {any} now */
  setClock(now) {
    const isTime = Number.isSafeInteger(now) && now >= 0 && now < 2 ** 52;
    if (isTime) this.#offset = now - Date.now();
    return isTime;
  }

  /**
   * The JSON object that the server answers with.
   * @param {string} path
   * @param {Request} request
   * @returns {Promise<Record<string, any>>}
   */
  async send(path, request) {
    let giveUp = Infinity;
    let corrected = false;
    for (let backoff = 100; ; backoff = Math.min(backoff * 2, 5000)) {
      const answer = await this.#race(path, request);
      let error = new ServiceError("unreachable", "no whole answer came from the server");
      if (answer) {
        const { status, text, redirected } = answer;
        if (redirected) throw new ServiceError("redirect", "the server sent a redirect, and none is followed", status || null);
        if (text === undefined) throw untrusted("too_large", "answer_too_large");
        const body = jsonIn(text);
        const timed = this.setClock(body?.now);
        if (status >= 200 && status < 300) {
          if (typeof body !== "object" || body === null) throw untrusted("not_a_record", "not_an_answer");
          return body;
        }
        if (status === 401 && timed && !corrected) {
          corrected = true;
          continue;
        }
        error = problem(status, body);
        if (!RETRIED.includes(status)) throw error;
      }
      corrected = false;
      giveUp = Math.min(giveUp, performance.now() + this.#patience);
      const left = giveUp - performance.now();
      const asked = retryAfter(answer?.retryAfter ?? "", this.now());
      if (left <= 0 || asked > left) throw error;
      await pause(Math.max(asked, Math.min(left, backoff * (0.5 + Math.random() / 2))), request.signal);
    }
  }

  /**
   * One request, whose body is left to read.
   * @param {string} path
   * @param {Request} request
   */
  async open(path, { body, pass, signal }) {
    /** @type {Record<string, string>} */
    const headers = {};
    if (pass) headers.Authorization = await pass();
    if (body) headers["Content-Type"] = "application/json";
    return fetch(this.#server + path, {
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      headers,
      signal,
      redirect: "manual",
      credentials: "omit",
      referrerPolicy: "no-referrer",
    });
  }

  /**
   * One attempt's answer, or null if no whole one came. While nothing answers, up to two more run beside it, in case
   * its node has hung. Their failures do not count, so a slow network loses nothing.
   * @param {string} path
   * @param {Request} request
   */
  #race(path, request) {
    const held = (request.held ?? 0) * 1000;
    let answering = 0;
    /** @param {AbortSignal} signal */
    const attempt = async (signal) => {
      const response = await this.open(path, { ...request, signal });
      const { status, type } = response;
      const redirected = type === "opaqueredirect" || (status >= 300 && status < 400);
      answering++;
      const text = await readText(response).finally(() => answering--);
      return { status, redirected, retryAfter: response.headers.get("Retry-After"), text };
    };
    /** @type {(delay: number, signal: AbortSignal) => ReturnType<typeof attempt>} */
    const spare = async (delay, signal) => {
      await pause(delay, signal);
      const answer = answering ? null : await attempt(signal).catch(() => null);
      if (answer && answer.status < 500 && !RETRIED.includes(answer.status)) return answer;
      return spare(Math.max(TIMES.resend, Math.min(retryAfter(answer?.retryAfter ?? "", this.now()), TIMES.attempt)), signal);
    };
    /** @param {AbortSignal} signal */
    const all = (signal) => Promise.race([attempt(signal), spare(held + TIMES.resend, signal), spare(held + 2 * TIMES.resend, signal)]);
    // What `fetch` throws is dropped, as it may quote the request.
    return following([request.signal], all, held + TIMES.attempt).catch(() => (throwIfAborted(request.signal), null));
  }
}
