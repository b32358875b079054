// The client with an operator that signs what it should not.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Client, blind1, verify } from "../../src/index.js";
import { Store } from "../../src/client/store.js";
import { hash, startProxy } from "../support/proxy.js";
import { memory, play, pythonReport } from "../support/seats.js";
import { startServer } from "../support/server.js";

const server = await startServer();
const proxy = await startProxy(server);
after(() => (proxy.stop(), server.stop()));

async function table() {
  proxy.honest();
  proxy.posted.length = 0;
  const { game, links } = await server.openTable();
  const storage = memory();
  return { game, storage, join: (to = storage) => Client.join(proxy.link(links[0]), { storage: to, name: "South", patience: 0 }) };
}

/**
 * Changes every answer from now on, and signs it again.
 * @param {(view: any) => void} change
 */
function cheat(change) {
  proxy.answer = async ({ pass }) => {
    const { body } = await pass();
    change(body);
    return proxy.resign(body);
  };
}

/**
 * After a restart, and with the operator honest again, the client signs nothing and holds the proof.
 * @param {import("node:test").TestContext} t
 * @param {{game: string, storage: import("../../src/index.js").Storage}} seat
 * @param {string} code What both verifiers make of the proof.
 */
async function convicts(t, { game, storage }, code) {
  let requests = 0;
  proxy.answer = ({ pass }) => (requests++, pass());
  const client = await Client.resume(game, 0, { storage });
  assert.equal(client.due, null);
  assert.ok(client.caught);
  for (const act of [() => client.move({ type: "draw" }), () => client.leave(), () => client.wait()]) {
    await assert.rejects(act, { name: "Untrusted", caught: true });
  }
  assert.equal(requests, 0);
  const evidence = client.evidence();
  for (const report of [await verify(evidence, { keys: [server.key] }), await pythonReport(t, evidence, server.key)]) {
    assert.deepEqual([report.verdict, report.findings[0].code], ["violation", code]);
  }
}

const reveals = () => proxy.posted.filter(({ type }) => type === "reveal").length;

/**
 * Takes the seed, answers nothing, and then shows a table that filled a millisecond later.
 * @param {Awaited<ReturnType<typeof table>>} seat
 */
async function changeTheLock(seat) {
  proxy.answer = async ({ event, pass }) => (event?.type === "reveal" ? null : pass());
  await assert.rejects(seat.join(), { code: "unreachable" });
  proxy.answer = async ({ path, pass }) => {
    const { body } = await pass(path.split("?")[0]);
    body.events[4].at++;
    return proxy.resign(body);
  };
}

test("a changed lock gets no second reveal, even after a restart", async (t) => {
  const seat = await table();
  await changeTheLock(seat);
  await assert.rejects(seat.join(), { reason: "two_histories", caught: true });
  assert.equal(reveals(), 1);
  await convicts(t, seat, "receipt_conflict");
});

test("nor does it when an instance that was behind has overwritten the evidence", async () => {
  const seat = await table();
  await changeTheLock(seat);
  seat.storage.map.delete(`fairdeal-${seat.game}-0.evidence`);
  await assert.rejects(seat.join(), { reason: "two_histories", caught: true });
  assert.equal(reveals(), 1);
});

test("of two processes that race with different locks, at most one may sign, in every interleaving", async () => {
  const winners = new Set();
  for (let order = 0; order < 1 << 10; order++) {
    const { map } = memory();
    /** @type {(() => void)[]} */
    const waiting = [];
    const results = [0, 1].map((who) => {
      const turn = () => new Promise((go) => (waiting[who] = () => go(null)));
      const storage = {
        get: (/** @type {string} */ key) => turn().then(() => map.get(key)),
        set: (/** @type {string} */ key, /** @type {string} */ value) => turn().then(() => map.set(key, value)),
      };
      return new Store(storage, "seat", "fairdeal-web-seat/1").bind(`lock ${who}`);
    });
    for (let step = 0; step < 10; step++) {
      const wanted = (order >> step) & 1;
      const who = waiting[wanted] ? wanted : 1 - wanted;
      const go = waiting[who];
      delete waiting[who];
      go?.();
      await new Promise(setImmediate);
    }
    winners.add((await Promise.all(results)).filter(Boolean).length);
  }
  assert.deepEqual([...winners].sort(), [0, 1]);
});

test("a rewritten event is caught", async (t) => {
  const seat = await table();
  const client = await seat.join();
  cheat((view) => view.events[0] && (view.events[0].sig = "0".repeat(128)));
  await assert.rejects(client.move(blind1(client.view())), { code: "bad_signature", caught: true });
  await convicts(t, seat, "bad_signature");
});

test("a fork that shows only in a later view is caught, with the record that proves it", async (t) => {
  const seat = await table();
  const client = await seat.join();
  const { events: held } = JSON.parse(client.evidence());
  proxy.answer = async ({ event, pass }) => {
    const view = event && (await pass()).body;
    const { body: record } = await pass(`/v1/games/${seat.game}`);
    record.events = [...held.slice(0, -1), { ...held.at(-1), at: held.at(-1).at + 1 }];
    const seeds = Array(3).fill("0".repeat(192));
    proxy.resign(record);
    if (!view) return { body: record };
    const next = { n: held.length, prev: hash(record.events.at(-1)), at: Date.now(), type: "abort", reason: "x", seeds };
    return proxy.resign({ ...view, events: [next] });
  };
  await assert.rejects(client.move(blind1(client.view())), { reason: "two_histories", caught: true });
  await convicts(t, seat, "receipt_conflict");
});

test("a false hand of the right size is caught when the round's seed comes out", async (t) => {
  const seat = await table();
  cheat(({ receipt }) => receipt?.hand.length && (receipt.hand = Array(receipt.hand.length).fill("JK")));
  const client = await seat.join();
  proxy.honest();
  await server.post(`/v1/games/${seat.game}/abort`, { reason: "closing" });
  await assert.rejects(client.wait(), { reason: "other_hand", caught: true });
  await convicts(t, seat, "receipt_conflict");
});

test("a hand of the wrong size, or a second hand for one event, is caught at once", async () => {
  const short = await table();
  cheat(({ receipt }) => receipt?.hand.pop());
  await assert.rejects(short.join(), { reason: "hand_size", caught: true });

  const client = await (await table()).join();
  await client.wait();
  cheat(({ receipt }) => receipt.hand.fill("JK"));
  await assert.rejects(client.wait({ seconds: 0 }), { reason: "other_hand", caught: true });
});

test("a false score is caught at that score", async (t) => {
  const seat = await table();
  const client = await seat.join();
  cheat((view) => {
    const at = view.events.findIndex((/** @type {any} */ event) => event.type === "score");
    if (at < 0) return;
    view.events.length = at + 1;
    view.events[at].points[0]++;
    view.receipt.hand = [];
  });
  await assert.rejects(play(client), { code: "wrong_score", caught: true });
  await convicts(t, seat, "wrong_score");
});

test("a key swapped in the receipt or in the join gets no reveal", async (t) => {
  const key = "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c";
  for (const code of ["receipt_conflict", "bad_signature"]) {
    const seat = await table();
    cheat((view) => view.receipt && ((code === "bad_signature" ? view.events.at(-1) : view.receipt).key = key));
    await assert.rejects(seat.join(), { name: "Untrusted", caught: true });
    assert.equal(reveals(), 0);
    await convicts(t, seat, code);
  }
});

test("it joins no table under another operator's key, or with a computer that it cannot check", async () => {
  const seat = await table();
  cheat((record) => (record.events[1].policy = "peeking-1"));
  await assert.rejects(seat.join(), { reason: "policy_not_known", caught: false });
  cheat((record) => (record.events[0].rules.opening = 91));
  await assert.rejects(seat.join(), { reason: "not_this_game", caught: false });

  proxy.honest();
  const { links } = await server.openTable();
  const other = Buffer.from("for-tests-only.example+f62008d4+AQOhB7/zzhC+HXDdGOdLwJln5NYwm6UNXx3chmQSVTG4").toString("base64url");
  const link = proxy.link(links[0]).replace(/[^.]+$/, other);
  await assert.rejects(Client.join(link, { storage: memory(), name: "South" }), { code: "wrong_operator", caught: false });
  assert.deepEqual(proxy.posted, []);
});
