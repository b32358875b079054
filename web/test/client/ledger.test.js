// A seat checks that its game is in the ledger, and accuses no honest operator.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, beforeEach, mock, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { areSettled, checkOf, NO_NOTES, notesAfter } from "../../src/client/ledger-notes.js";
import { TIMES } from "../../src/client/timing.js";
import { blind1, Client, Player } from "../../src/index.js";
import { skip } from "../page/browser.js";
import { device, onLan } from "../play/worker-tabs.js";
import { startProxy } from "../support/proxy.js";
import { memory, pythonReport, run } from "../support/seats.js";
import { installed, ROOT, startServer } from "../support/server.js";

const server = await startServer();
await run(installed("fairdeal-server"), ["ledger", "start", "--data", server.data]);
const proxy = await startProxy(server);
proxy.passesLedger = true;
const warn = mock.method(console, "warn", () => {});
const PAUSES = TIMES.ledger;
const NO_LEDGER = { status: 404, body: { code: "no_ledger", detail: "none" } };
after(() => (proxy.stop(), server.stop()));
beforeEach(() => {
  proxy.honest();
  proxy.requests.length = 0;
  warn.mock.resetCalls();
  TIMES.ledger = [10, 10, 10];
});

const read = (...path) => readFileSync(join(ROOT, "tests", ...path), "utf8");
const abort = (game) => server.post(`/v1/games/${game}/abort`, { reason: "closing" });
const proofs = (client) => JSON.parse(client.evidence()).ledger;
const asked = (route) => proxy.requests.filter(({ path }) => path.endsWith(route)).length;

/** `named` answers for `/v1/ledger` and `record` for a record, and `change` alters its proofs. */
function serve({ named, record, change }) {
  proxy.answer = async ({ path, pass }) => {
    const isRecord = /[0-9a-f]{64}$/.test(path);
    const said = path === "/v1/ledger" ? named : isRecord ? record : undefined;
    if (said !== undefined) return said;
    const answer = await pass();
    return isRecord && change ? { body: { ...answer.body, ledger: change(answer.body.ledger) } } : answer;
  };
}

async function sit(t, storage = memory()) {
  const client = await Client.join(proxy.link((await server.openTable()).links[0]), { storage, name: "South" });
  t.after(() => client.close());
  return client;
}

async function stopped(client) {
  await abort(client.game);
  while (!client.finished) await client.wait();
  return client;
}

async function whenListed(client) {
  while ((await client.checkLedger()).state !== "listed") await sleep(20);
  return client.ledger;
}

test("the cases that both clients share", () => {
  for (const { name, remembered, looks } of read("client", "ledger_cases.jsonl").trim().split("\n").map((line) => JSON.parse(line))) {
    let notes = NO_NOTES;
    let again;
    for (const { sight, due, proved, late, now, expect } of looks) {
      [notes, again] = notesAfter(notes, sight, { remembered, due, proved, isLate: late, now });
      const { earlierOrigin, ...check } = checkOf(notes, due, proved);
      assert.deepEqual({ ...check, earlier: earlierOrigin, again, settled: areSettled(notes, due, proved) }, expect, name);
    }
  }
});

test("an aborted game's proofs are kept unasked, and a Player keeps a record's", async (t) => {
  TIMES.ledger = PAUSES;
  const storage = memory();
  const client = await stopped(await sit(t, storage));
  while (client.ledger.state === "none" || client.ledger.state === "waiting") await sleep(20);
  assert.deepEqual([client.ledger.state, warn.mock.callCount()], ["listed", 0]);
  assert.equal((await pythonReport(t, client.evidence(), server.key)).ledger, "listed");

  storage.map.set(`fairdeal-${client.game}-0.ledger`, "damaged");
  const resume = () => Player.resume(client.game, 0, { storage });
  assert.equal(proofs(await resume()), undefined);
  await (await resume()).receive(JSON.parse(client.evidence()));
  assert.equal((await (await resume()).verify()).ledger, "listed");
});

test("another game's proofs are a warning until the right ones come, and those never get worse", async (t) => {
  const first = await stopped(await sit(t));
  await whenListed(first);
  warn.mock.resetCalls();
  serve({ change: () => proofs(first) });
  const client = await stopped(await sit(t));
  const { state, warnings } = await client.checkLedger();
  assert.deepEqual([state, proofs(client)], ["left_out", undefined]);
  assert.deepEqual(warn.mock.calls.map((call) => call.arguments[0]), [`Game ${client.game.slice(0, 8)}: ${warnings[0]}`]);
  proxy.honest();
  assert.deepEqual((await whenListed(client)).warnings, []);

  const plain = proofs(client);
  const [cosigned, padded] = [104, 20_000].map((length) => `— witness.example ${"A".repeat(length)}\n`).map((line) => ({ locked: plain.locked + line, closed: plain.closed + line }));
  for (const [served, kept] of [[{ locked: cosigned.locked }, plain], [7, plain], [padded, plain], [cosigned, cosigned], [plain, cosigned]]) {
    serve({ change: () => served });
    assert.deepEqual([(await client.checkLedger()).state, proofs(client)], ["listed", kept]);
  }
});

test("a server that cannot tell is not accused", async (t) => {
  const client = await sit(t);
  await whenListed(client);
  serve({ record: null });
  await stopped(client);
  for (const record of [null, { status: 503, body: {} }, { body: "<html>" }, { status: 410, body: { code: "erased", detail: "erased" } }]) {
    serve({ record });
    const { state, warnings } = await client.checkLedger();
    assert.deepEqual([state, warnings, Object.keys(proofs(client))], ["waiting", [], ["locked"]]);
  }
});

test("an origin that is denied or changes is told of", async (t) => {
  const storage = memory();
  const { origin } = await whenListed(await stopped(await sit(t, storage)));
  const other = origin.slice(0, -16) + "0".repeat(16);
  for (const [named, expected] of [[NO_LEDGER, null], [{ body: { origin: other } }, other]]) {
    serve({ named, change: () => undefined });
    const found = await (await stopped(await sit(t, storage))).checkLedger();
    assert.deepEqual([found.origin, found.earlierOrigin], [expected, origin]);
  }
});

test("no ledger costs two requests and says nothing, and one that hangs holds up no move", async (t) => {
  serve({ named: NO_LEDGER });
  const client = await stopped(await sit(t));
  assert.deepEqual(await client.checkLedger(), { state: "none", origin: null, earlierOrigin: null, warnings: [] });
  assert.deepEqual([asked("/ledger") <= 2, asked(client.game), warn.mock.callCount()], [true, 1, 0]);

  proxy.requests.length = 0;
  serve({ named: new Promise(() => {}) });
  const playing = await sit(t);
  while (!asked("/ledger")) await sleep(10);
  assert.ok((await playing.move(blind1(playing.view()))).length > 0);
  assert.equal(asked("/ledger"), 1);
});

test("the frozen entries open", async (t) => {
  const { game, origin } = JSON.parse(read("frozen", "ledger-seat", "expected.json"));
  const storage = memory(Object.entries(JSON.parse(read("frozen", "ledger-seat", "storage.json"))));
  const resume = () => Client.resume(game, 0, { storage, catchUp: false });
  const client = await resume();
  assert.deepEqual([client.ledger.state, client.ledger.origin, (await client.verify()).ledger], ["listed", origin, "listed"]);

  storage.map.delete(`fairdeal-${game}-0.ledger`);
  t.mock.method(globalThis, "fetch", async (url) => (url.endsWith("/ledger") ? Response.json(NO_LEDGER.body, NO_LEDGER) : Response.json({ events: [] })));
  assert.equal((await (await resume()).checkLedger()).earlierOrigin, origin);
});

test("the table's worker settles a game on the screen, one that was left, and one from an earlier visit", { skip }, () =>
  device(onLan(proxy.url), async (tab) => {
    async function watch() {
      const id = await tab.call("join", onLan(proxy.link((await server.openTable()).links[0])), { name: "South" });
      await tab.call("watch", id);
      return id;
    }
    async function assertSettles(id) {
      const kept = async () => (await tab.entries())[`fairdeal-${id.game}-0.ledger`]?.includes("closed");
      const summary = async () => (await tab.call("games")).find(({ game }) => game === id.game);
      while (!(await kept()) || (await summary()).state !== "aborted") await sleep(50);
      assert.equal((await summary()).ledger.state, "listed");
      assert.deepEqual(Object.keys(JSON.parse((await tab.call("evidence", id)).text).ledger), ["locked", "closed"]);
    }
    await abort((await watch()).game);
    const { ledger, report } = await tab.until((now) => now.events.at(-1).type === "abort" && now.ledger.state === "listed");
    assert.deepEqual([Object.keys(ledger), report.ledger], [["state", "origin", "earlierOrigin"], "listed"]);

    const unseen = async () => {
      const id = await watch();
      proxy.answer = ({ path, pass }) => (path.includes("/view") ? Promise.resolve(null) : pass());
      await tab.call("wake");
      await tab.until((now) => now.connection === "reconnecting");
      await abort(id.game);
      return id;
    };
    const left = await unseen();
    await tab.call("unwatch");
    await assertSettles(left);

    proxy.honest();
    const earlier = await unseen();
    tab = await tab.reload();
    await assertSettles(earlier);
  }));
