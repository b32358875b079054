// A loopback stand-in for the operator. It passes requests to a real test server, and lets a test drop or
// rewrite the answers and sign them again with that server's key. It refuses the stream unless a test passes that on.

import { createHash, createPrivateKey, sign as signBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { TIMES } from "../../src/client/timing.js";
import { ONE_REQUEST } from "./server.js";

/** Longer than any test. */
export const NEVER = 600_000;

TIMES.resend = NEVER; // Tests count requests, however busy the machine is.

/**
 * @typedef {object} Exchange
 * @property {string} path
 * @property {any} body What was posted, if anything.
 * @property {any} event The event in that.
 * @property {(path?: string) => Promise<Answer>} pass Asks the real server: the same request, or a GET of `path`.
 * @typedef {{status?: number, headers?: Record<string, string>, body?: any}} Answer
 * @typedef {(response: import("node:http").ServerResponse, messages: AsyncIterable<string>) => unknown} Streamer
 *   Answers a request for the stream. `messages` are the real server's.
 */

/**
 * @param {string} tag
 * @param {unknown} value
 */
function encode(tag, value) {
  /** @type {(name: string, member: any) => any} */
  const sorted = (_, member) =>
    member?.constructor === Object ? Object.fromEntries(Object.keys(member).sort().map((name) => [name, member[name]])) : member;
  return Buffer.from(`fairdeal/1 ${tag}\n${JSON.stringify(value, sorted)}`);
}

/** @param {object} event */
export const hash = (event) => createHash("sha256").update(encode("event", event)).digest("hex");

/**
 * @param {string} url
 * @param {RequestInit} init
 */
async function* messagesAt(url, init) {
  let text = "";
  for await (const chunk of (await fetch(url, init)).body.pipeThrough(new TextDecoderStream())) {
    const messages = (text + chunk).split(/(?<=\n\n)/);
    text = messages.at(-1).endsWith("\n\n") ? "" : messages.pop();
    yield* messages;
  }
}

/** @type {Streamer} */
const refuse = (response) => response.writeHead(404).end();

/** @param {{url: string, data: string}} server */
export async function startProxy(server) {
  const key = createPrivateKey(readFileSync(join(server.data, "operator.key")));
  /** @type {(tag: string, value: unknown) => string} */
  const sign = (tag, value) => signBytes(null, encode(tag, value), key).toString("hex");

  const listener = createServer(async (request, response) => {
    let text = "";
    for await (const chunk of request) text += chunk;
    const path = request.url ?? "";
    if (path === "/v1/ledger" && !proxy.passesLedger) return void refuse(response);
    const body = text ? JSON.parse(text) : undefined;
    const event = body?.event;
    proxy.requests.push({ path, pass: request.headers.authorization });
    if (event) proxy.posted.push(event);
    const headers = { ...ONE_REQUEST, "Content-Type": "application/json", Authorization: request.headers.authorization ?? "" };
    if (path.includes("/stream")) {
      const hungUp = new AbortController();
      response.on("close", () => hungUp.abort());
      const messages = messagesAt(proxy.server + path, { headers, signal: hungUp.signal });
      return void Promise.resolve(proxy.stream(response, messages)).catch(() => response.destroy());
    }
    /** @param {string} [other] */
    const pass = async (other) => {
      const init = other || !text ? { headers } : { headers, method: "POST", body: text };
      const answer = await fetch(proxy.server + (other ?? path), init);
      return { status: answer.status, body: await answer.json() };
    };
    const answer = await proxy.answer({ path, body, event, pass }).catch(() => null);
    if (!answer) return void response.destroy();
    response.writeHead(answer.status ?? 200, answer.headers);
    response.end(typeof answer.body === "string" ? answer.body : JSON.stringify(answer.body));
  }).listen(0, "127.0.0.1");
  listener.keepAliveTimeout = 0; // A client with no patience would fail on a connection that was just closed.
  await once(listener, "listening");
  const url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (listener.address()).port}`;

  const proxy = {
    url,
    /** Where requests are passed to. */
    server: server.url,
    /** @type {{path: string, pass?: string}[]} */
    requests: [],
    stream: refuse,
    /** If not, it has no ledger. A client asks in the background, so at no fixed place among the requests that tests count. */
    passesLedger: false,
    /** @type {any[]} Every event that a client sent. */
    posted: [],
    /** @type {(exchange: Exchange) => Promise<Answer | null>} Null breaks the connection. */
    answer: ({ pass }) => pass(),
    honest() {
      proxy.answer = ({ pass }) => pass();
      proxy.stream = refuse;
    },
    /** @param {string} link */
    link: (link) => link.replace(server.url, url),
    /**
     * Chains, seals and signs a view or a record again, after a test changed it.
     * @param {any} view
     */
    resign(view) {
      const { events } = view;
      for (let i = 1; i < events.length; i++) events[i].prev = hash(events[i - 1]);
      const head = events.length ? hash(events.at(-1)) : view.receipt.head;
      view.seal = sign("seal", head);
      if (view.receipt) {
        const shown = { ...view.receipt, head, n: events.at(-1)?.n ?? view.receipt.n };
        delete shown.sig;
        view.receipt = { ...shown, sig: sign("receipt", shown) };
      }
      return { body: view };
    },
    stop() {
      listener.closeAllConnections();
      listener.close();
    },
  };
  return proxy;
}
