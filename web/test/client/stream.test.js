// The client's use of the stream, and what it does where the stream or a node fails. No limit of time runs out
// unless a test shortens it.

import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { after, beforeEach, test } from "node:test";
import { MAX_BYTES } from "../../src/core/json-parser.js";
import { TIMES } from "../../src/client/timing.js";
import { Client, blind1 } from "../../src/index.js";
import { NEVER, startProxy } from "../support/proxy.js";
import { memory, run } from "../support/seats.js";
import { startServer } from "../support/server.js";

const server = await startServer();
const proxy = await startProxy(server);
after(() => (proxy.stop(), server.stop()));

const never = () => new Promise(() => {});
const asked = (/** @type {string} */ route) => proxy.requests.filter(({ path }) => path.includes(route));

/**
 * Passes the stream on.
 * @param {(message: string) => string} [change]
 * @returns {import("../support/proxy.js").Streamer}
 */
const relay = (change = (message) => message) => async (response, messages) => {
  for await (const message of messages) response.write(change(message));
  response.end();
};

beforeEach(() => {
  Object.assign(TIMES, { resend: NEVER, opening: NEVER, silence: NEVER, idle: NEVER, reopen: [NEVER] });
  proxy.honest();
  proxy.stream = relay();
});

/**
 * Two players who have seen the deal. `near` is behind the proxy, and `far` is not.
 * @param {import("node:test").TestContext} t
 */
async function pair(t) {
  const { links } = await server.openTable({ computers: [2, 3] });
  const storage = memory();
  const near = await Client.join(proxy.link(links[0]), { storage, name: "Near" });
  const far = await Client.join(links[1], { storage: memory(), name: "Far" });
  t.after(() => [near, far].forEach((client) => client.close()));
  for (const client of [near, far]) await client.wait({ seconds: 0 });
  proxy.requests.length = 0;
  return { near, far, storage };
}

/**
 * Each move is seen by both before the next.
 * @param {{near: Client, far: Client}} clients
 * @param {number} count
 */
async function moves({ near, far }, count) {
  for (let made = 0; made < count; made++) {
    const [mover, other] = near.due ? [near, far] : [far, near];
    const { hand, drawn, first_turn } = mover.view();
    const move = drawn || first_turn ? { type: "play", discard: hand[0] } : { type: "draw" };
    const [seen, own] = await Promise.all([other.wait(), mover.move(move)]);
    assert.deepEqual(seen, own);
  }
}

/** The far player leaves or comes back, which the near one waits for. @param {{near: Client, far: Client}} clients */
async function news({ near, far }) {
  const [seen, own] = await Promise.all([near.wait(), far.away ? far.comeBack() : far.leave()]);
  assert.deepEqual(seen, own);
}

test("a move is one request and watching is none, under one pass, and a seat's own move is checked once", async (t) => {
  const clients = await pair(t);
  const read = t.mock.method(clients.storage, "get");
  const relayed = new EventEmitter();
  let streamed = -1;
  proxy.stream = relay((message) => {
    streamed = Number(/^id: (\d+)/.exec(message)?.[1] ?? streamed);
    relayed.emit("message");
    return message;
  });
  for (let made = 0; made < 8; made++) {
    await moves(clients, 1);
    // A stream that lags joins two moves in one view, which is then no duplicate.
    const last = JSON.parse(clients.near.evidence()).events.length - 1;
    while (streamed >= 0 && streamed < last) await once(relayed, "message");
  }
  assert.deepEqual(proxy.requests.map(({ path }) => path.replace(/.*\/|\d+$/g, "")).sort(), [...Array(4).fill("events"), "stream?after="]);
  assert.equal(new Set(proxy.requests.map(({ pass }) => pass)).size, 1);
  const steps = read.mock.calls.filter((call) => call.arguments[0].endsWith(".evidence")).length;
  assert.ok(steps <= 8 + 4 + 1, "storage is read for each move, each signature and the stream's first view");
});

test("waits that run together all end at a view, and each event is returned once", async (t) => {
  const { near, far } = await pair(t);
  const [one, two, own] = await Promise.all([near.wait(), near.wait(), far.leave()]);
  assert.deepEqual([...one, ...two], own);
  assert.equal(asked("/view").length, 0);
});

test("it plays against a server that has no stream, and against old and new nodes in turn", async (t) => {
  /** @type {typeof proxy.answer} */
  const released = async ({ body, pass }) => {
    if (body && "after" in body) return { status: 422, body: { code: "malformed_event", detail: "after: Unknown field." } };
    const answer = await pass();
    delete answer.body.stream;
    return answer;
  };
  proxy.honest();
  proxy.answer = released;
  const clients = await pair(t);
  await moves(clients, 4);
  assert.deepEqual([asked("/stream").length, asked("/events").length], [0, 2]);

  proxy.answer = (exchange) => (exchange.event ? released(exchange) : exchange.pass());
  await moves(clients, 8);
  assert.ok(asked("/stream").length > 0 && asked("/events").some(({ path }) => path.endsWith("/events")));
});

/** @type {Record<string, [Partial<typeof TIMES>, import("../support/proxy.js").Streamer]>} */
const BROKEN = {
  "is refused": [{}, (response) => response.writeHead(403).end("<html>")],
  "is redirected": [{}, (response) => response.writeHead(307, { Location: server.url }).end()],
  "is cut in a message": [{}, (response) => response.write('data: {"events":', () => response.destroy())],
  "is buffered": [{ opening: 20 }, never],
  "has only comments": [{ opening: 20 }, (response) => response.write(":\n\n:\n\n")],
  "never says anything": [{ silence: 200 }, (response) => response.flushHeaders()],
  "is not JSON": [{}, (response) => response.write("data: <html>\n\n")],
  "has an endless line": [{}, (response) => response.write(`data: ${" ".repeat(MAX_BYTES)}`)],
  "has endless comments": [{}, (response) => response.write(`:${" ".repeat(1000)}\n`.repeat(MAX_BYTES / 1000))],
};

for (const [what, [times, stream]] of Object.entries(BROKEN)) {
  test(`where the stream ${what}, it holds a view`, async (t) => {
    const clients = await pair(t);
    Object.assign(TIMES, times);
    proxy.stream = stream;
    await news(clients);
    await news(clients);
    assert.deepEqual([asked("/stream").length, asked("/view").length], [1, 2]);
  });
}

test("where the stream falls silent after its first view, it holds a view", async (t) => {
  const { near, far } = await pair(t);
  const begun = new Promise((resolve) => {
    proxy.stream = async (response, messages) => {
      const { value } = await messages.next();
      TIMES.silence = 300;
      response.write(value, resolve);
    };
  });
  const [seen, own] = await Promise.all([near.wait(), begun.then(() => far.leave())]);
  assert.deepEqual([seen, asked("/view").length], [own, 1]);
});

test("an old stream is opened again with a new pass, even beside a view that a hung node holds", async (t) => {
  const clients = await pair(t);
  await news(clients);
  const real = Date.now;
  t.mock.method(Date, "now", () => real() + 400_000);
  Object.assign(TIMES, { silence: 300_000, reopen: [0] });
  proxy.answer = never;
  await news(clients);
  const [first, second] = asked("/stream");
  assert.notEqual(first.pass, second.pass);
});

test("once a stream works again, no view is held", async (t) => {
  const clients = await pair(t);
  TIMES.reopen = [0];
  proxy.stream = (response) => ((proxy.stream = relay()), response.destroy());
  proxy.answer = never;
  await news(clients);
  await news(clients);
  const fetched = t.mock.method(globalThis, "fetch");
  await news(clients);
  assert.deepEqual(fetched.mock.calls.filter((call) => call.arguments[0].startsWith(proxy.url)), []);
});

test("a stream may come a byte at a time, with CRLF", async (t) => {
  const clients = await pair(t);
  const send = fetch;
  const crumbs = new TransformStream({
    transform: (chunk, out) => chunk.forEach((byte) => out.enqueue(Uint8Array.of(byte))),
  });
  t.mock.method(globalThis, "fetch", async (url, init) => {
    const response = await send(url, init);
    return url.startsWith(proxy.url) ? new Response(response.body.pipeThrough(crumbs)) : response;
  });
  proxy.stream = relay((message) => message.replaceAll("\n", "\r\n"));
  const waiting = clients.near.wait();
  await server.post(`/v1/games/${clients.near.game}/abort`, { reason: "إغلاق" });
  assert.equal((await waiting).at(-1).reason, "إغلاق");
  assert.equal(proxy.requests.length, 1);
});

test("it plays where fetch gives only whole bodies, as in React Native", async (t) => {
  const clients = await pair(t);
  const send = fetch;
  t.mock.method(globalThis, "fetch", async (url, init) => {
    const response = await send(url, init);
    if (!url.startsWith(proxy.url)) return response;
    const text = await response.text();
    return { status: response.status, headers: response.headers, text: async () => text };
  });
  TIMES.opening = 20;
  await moves(clients, 4);
});

test("a streamed view is checked like any other", async (t) => {
  /** @param {(view: any) => any} change */
  const changing = (change) =>
    relay((message) => message.replace(/^data: (.*)$/m, (_, view) => `data: ${JSON.stringify(change(JSON.parse(view)))}`));
  const { near } = await pair(t);
  proxy.stream = changing((view) => ({ ...view, receipt: { ...view.receipt, hand: ["JK"] } }));
  await assert.rejects(near.wait(), { reason: "bad_receipt", caught: false });

  const cheated = (await pair(t)).near;
  proxy.stream = changing((view) => (view.receipt.hand.fill("JK"), proxy.resign(view).body));
  await assert.rejects(cheated.wait(), { reason: "other_hand", caught: true });
});

test("a program that stops asking is hung up on, by time or by count, and then sees the game as it is", async (t) => {
  for (const [idle, copies] of [[20, 1], [NEVER, 100]]) {
    const { near, far } = await pair(t);
    let hungUp;
    let times = 1;
    proxy.stream = (response, messages) => ((hungUp ??= once(response, "close")), relay((message) => message.repeat(times))(response, messages));
    TIMES.idle = idle;
    await news({ near, far });
    times = copies;
    const missed = await far.comeBack();
    await hungUp;
    times = 1;
    missed.push(...(await far.leave()));
    assert.deepEqual(await near.wait(), missed);
  }
});

test("a page that slept acts on none of the views that waited for it", async (t) => {
  const { near, far } = await pair(t);
  let delivered;
  const arrived = new Promise((resolve) => (delivered = resolve));
  proxy.stream = async (response, messages) => {
    for await (const message of messages) {
      response.write(message);
      if (message.includes('"type":"back"')) return delivered();
    }
  };
  await news({ near, far });
  const missed = await far.comeBack();
  await arrived;
  missed.push(...(await far.leave()));
  const real = Date.now;
  t.mock.method(Date, "now", () => real() + 2 * NEVER);
  assert.deepEqual(await near.wait(), missed);
});

test("a Node program that ends without close() exits", async () => {
  const script = `import { Client, blind1 } from "${new URL("../../src/index.js", import.meta.url)}";
    const client = await Client.join(process.argv[1], { storage: new Map(), name: "South" });
    await client.wait();
    await Promise.all([client.wait(), client.move(blind1(client.view()))]);`;
  proxy.requests.length = 0;
  await run(process.execPath, ["--input-type=module", "--eval", script, proxy.link((await server.openTable()).links[0])], { timeout: 120_000 });
  assert.ok(asked("/stream").length > 0);
});

test("a move that a node leaves unanswered is sent again, and a slow answer still counts when the others fail", async (t) => {
  const client = await Client.join(proxy.link((await server.openTable()).links[0]), { storage: memory(), name: "South", patience: 0 });
  t.after(() => client.close());
  TIMES.resend = 20;
  let tries = 0;
  proxy.answer = ({ pass }) => (++tries <= 2 ? never() : pass());
  assert.notDeepEqual(await client.move(blind1(client.view())), []);

  let failed;
  const othersFailed = new Promise((resolve) => (failed = resolve));
  const slow = blind1(client.view());
  const send = fetch;
  tries = 0;
  t.mock.method(globalThis, "fetch", async (url, init) => {
    if (++tries === 1) return othersFailed.then(() => send(url.replace(proxy.url, server.url), init));
    if (tries === 5) failed();
    return tries % 2 ? new Response("busy", { status: 503 }) : Promise.reject(new Error("no network"));
  });
  assert.notDeepEqual(await client.move(slow), []);
});
