import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { connect, createServer as createRelay } from "node:net";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { pythonReport } from "../support/seats.js";
import { ROOT, startServer } from "../support/server.js";

const executablePath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
const skip = !executablePath && !process.env.TESTS_NEED_EVERYTHING && "chromium is not on the PATH";

/** Plays in the page until that round is dealt, or to the end. */
const playUntil = async (/** @type {{link: string, round: number}} */ { link, round }) => {
  const { Client, blind1 } = await import(`${location.origin}/src/index.js`);
  const storage = { get: localStorage.getItem.bind(localStorage), set: localStorage.setItem.bind(localStorage) };
  const client = await Client.join(link, { storage, name: "متصفح", allowHttp: !isSecureContext });
  while (!client.finished && client.table().round < round) {
    await (client.due === "move" ? client.move(blind1(client.view())) : client.wait());
  }
  return { verdict: (await client.verify()).verdict, evidence: client.evidence() };
};

/** @param {import("node:net").Server} listener */
async function addressOf(listener) {
  await once(listener.listen(0, "127.0.0.1"), "listening");
  after(() => listener.close());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (listener.address()).port}`;
}

assert.ok(skip || executablePath, "chromium is not on the PATH");
const args = ["--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP lan.test 127.0.0.1"];
const [server, browser] = skip ? [] : await Promise.all([startServer(), chromium.launch({ executablePath, args })]);
after(() => Promise.all([browser?.close(), server?.stop()]));

const app = await addressOf(
  createServer(async ({ url = "" }, response) => {
    const script = /^\/(src|node_modules\/@noble)\/[\w/-]+\.js$/.test(url);
    response.setHeader("Content-Type", script ? "text/javascript" : "text/html");
    response.end(script ? await readFile(join(ROOT, "web", url)) : "<!doctype html><title>An app</title>");
  }),
);

/** @type {string[]} The method and route of each request that went by the relay, which passes bytes to the server. */
const requests = [];
const relay = await addressOf(
  createRelay((near) => {
    const far = connect(Number(new URL(server.url).port), "127.0.0.1");
    near.on("data", (bytes) => requests.push(.../^[A-Z]+ \/v1\S*/.exec(bytes)?.map((line) => line.replace(/\/v1\/games\/\w+|\?.*/g, "")) ?? []));
    for (const [from, to] of [[near, far], [far, near]]) from.on("error", () => {}).on("close", () => to.destroy()).pipe(to);
  }),
);
const count = (/** @type {string} */ request) => requests.filter((made) => made === request).length;

/**
 * A page whose `clients` have joined by the relay and seen the deal. None of their limits of time runs out.
 * @param {import("node:test").TestContext} t
 * @param {string[]} links
 */
async function pageWith(t, links) {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(app);
  await page.evaluate(async (links) => {
    const [{ Client, blind1 }, { TIMES }] = await Promise.all(["index", "client/timing"].map((name) => import(`/src/${name}.js`)));
    Object.assign(TIMES, { resend: 600_000, opening: 600_000, silence: 600_000, giveWay: 600_000 });
    const clients = [];
    for (const link of links) clients.push(await Client.join(link, { storage: new Map(), name: "South" }));
    for (const client of [...clients, ...clients]) await client.wait({ seconds: 0 });
    Object.assign(globalThis, { clients, blind1, TIMES });
  }, links.map((link) => link.replace(server.url, relay)));
  return page;
}

test("in Chromium, from another origin, a second tab resumes the seat and a reloaded one finishes the game", { skip }, async (t) => {
  const context = await browser.newContext();
  const tabs = [await context.newPage(), await context.newPage()];
  for (const tab of tabs) await tab.goto(app);
  const link = (await server.openTable()).links[0];
  await tabs[0].evaluate(playUntil, { link, round: 2 });
  assert.equal((await tabs[1].evaluate(playUntil, { link, round: 2 })).verdict, "unconfirmed");
  await tabs[0].reload();
  const { verdict, evidence } = await tabs[0].evaluate(playUntil, { link, round: 4 });
  assert.equal(verdict, "verified");
  assert.equal((await pythonReport(t, evidence, server.key)).verdict, "verified");
});

test("on a LAN address without TLS, and without what Chrome 95 lacks, a client plays a game and its waits can be ended", { skip }, async (t) => {
  const onLan = (/** @type {string} */ url) => url.replace("127.0.0.1", "lan.test");
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(onLan(app));
  await page.addScriptTag({ type: "importmap", content: JSON.stringify({ imports: { "@noble/": "/node_modules/@noble/" } }) });
  const lacks = await page.evaluate(() => {
    for (const name of ["with", "toSorted", "toSpliced", "toReversed", "findLast", "findLastIndex"]) delete Array.prototype[name];
    for (const name of ["reason", "throwIfAborted"]) delete AbortSignal.prototype[name];
    for (const [owner, name] of [[AbortSignal, "any"], [AbortSignal, "timeout"], [URL, "canParse"], [globalThis, "structuredClone"]]) delete owner[name];
    return [typeof crypto.subtle, typeof navigator.locks];
  });
  assert.deepEqual(lacks, ["undefined", "undefined"]);
  const { verdict, evidence } = await page.evaluate(playUntil, { link: onLan((await server.openTable()).links[0]), round: 4 });
  assert.equal(verdict, "verified");
  assert.equal((await pythonReport(t, evidence, server.key)).verdict, "verified");

  const ended = await page.evaluate(async (link) => {
    const { Client } = await import(`${location.origin}/src/index.js`);
    const client = await Client.join(link, { storage: new Map(), name: "South", allowHttp: true });
    const controller = new AbortController();
    const [aborted, closed] = [client.wait({ signal: controller.signal }), client.wait()].map((wait) => wait.catch((error) => error));
    controller.abort();
    client.close();
    return [(await aborted).name, (await closed).code];
  }, onLan((await server.openTable({ computers: [2, 3] })).links[0]));
  assert.deepEqual(ended, ["AbortError", "closed"]);
});

test("all the moves of a page on another origin take one preflight, and watching takes no request", { skip }, async (t) => {
  requests.length = 0;
  const page = await pageWith(t, Object.values((await server.openTable({ computers: [2, 3] })).links));
  const [joining, looking] = [count("POST /events"), count("GET /view")];
  await page.evaluate(async () => {
    const { clients } = globalThis;
    for (let made = 0; made < 12; made++) {
      const { hand, drawn, first_turn } = clients.find(({ due }) => due).view();
      const move = drawn || first_turn ? { type: "play", discard: hand[0] } : { type: "draw" };
      await Promise.all(clients.map((client) => (client.due ? client.move(move) : client.wait())));
    }
  });
  assert.deepEqual([count("POST /events") - joining, count("OPTIONS /events")], [12, 1]);
  assert.deepEqual([count("GET /view") - looking, count("GET /stream")], [0, 2]);
});

test("streams leave a browser connections to move by, and give way when held views have taken those", { skip }, async (t) => {
  const tables = await Promise.all(Array.from({ length: 6 }, () => server.openTable()));
  const page = await pageWith(t, tables.map(({ links }) => links[0]));
  requests.length = 0;
  await page.evaluate(async () => {
    const { clients, blind1 } = globalThis;
    for (const client of clients) await Promise.all([client.wait(), client.move(blind1(client.view()))]);
    await clients[0].move(blind1(clients[0].view()));
  });
  assert.equal(count("GET /stream"), 4);

  const ended = await page.evaluate(async () => {
    const { clients, blind1, TIMES } = globalThis;
    TIMES.giveWay = 20;
    const held = clients.slice(4).map((client) => client.wait({ seconds: 30 }).then(() => "a held view"));
    return Promise.race([...held, clients[0].move(blind1(clients[0].view())).then(() => "the move")]);
  });
  assert.equal(ended, "the move");
});
