// A game against computers, through reloads, failing storage and two tabs. Its seeds cannot be fixed, so each test holds for any deal.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";

import { openLocal, startLocal } from "../../play/worker/local.js";
import { Store } from "../../src/client/store.js";
import { sorted } from "../../src/hand/cards.js";
import { blind1, Refused } from "../../src/index.js";
import { textOf } from "../support/conformance.js";
import { memory, play, pythonReport } from "../support/seats.js";

function storageOf(entries) {
  const { map, get, set } = memory(entries);
  return { map, get, set, add: async (key, text) => map.get(key) ?? map.set(key, text).get(key) };
}

async function started(rules = {}) {
  const storage = storageOf();
  const id = await startLocal(storage, { name: "سعود", phrase: "حظ", rules: { rounds: 3, ...rules } });
  return { storage, id, game: await openLocal(storage, id) };
}

/** A game whose player has a choice of discards. */
async function drawn(rules) {
  const all = await started(rules);
  if (!all.game.view().first_turn) await all.game.move({ type: "draw" });
  return all;
}

const discard = (card) => ({ type: "play", discard: card });
const scored = (events) => events.filter(({ type }) => type === "score").length;
const timeouts = (game) => game.events().filter(({ type }) => type === "timeout").length;

async function assertSound(game) {
  const { findings, notes } = await game.verify();
  assert.deepEqual([game.caught, findings.map(({ code }) => code), notes.filter(({ code }) => code === "rule_broken")], [null, ["in_progress"], []]);
}

/** Lets a test move the steady clock, and the device's apart from it. Waits then look again at once. */
function clocks(t) {
  const now = { steady: 0, device: Date.now() };
  t.mock.method(performance, "now", () => now.steady);
  t.mock.method(Date, "now", () => now.device);
  const later = setTimeout;
  let asleep = () => {};
  t.mock.method(globalThis, "setTimeout", (wake) => (asleep(), later(wake, 0)));
  const pass = (seconds) => Object.assign(now, { steady: now.steady + seconds * 1000, device: now.device + seconds * 1000 });
  async function watch(game, seconds) {
    asleep = () => pass(1);
    return game.wait({ seconds }).finally(() => (asleep = () => {}));
  }
  return { now, pass, watch };
}

test("a whole game is verified in Python, and gives out no secret on the way", async (t) => {
  const { storage, id, game } = await started({ joker_swap: true, opening: undefined });
  const { secret, seeds } = JSON.parse(storage.map.get(`fairdeal-${id.game}-0.local.secret`)).secret;
  assert.match(game.operator, /^this-device\+/);
  assert.deepEqual([game.rules.turn_seconds, game.rules.opening, game.secondsLeft, game.due], [0, 51, null, "move"]);

  const [first, hand] = [game.events(), game.view().hand];
  const returned = await game.move(blind1(game.view()));
  const given = inspect([game, game.view(), returned, game.events(), game.evidence(), await game.verify()], { depth: null, showHidden: true, maxStringLength: null });
  assert.deepEqual([secret, ...seeds].filter((hidden) => given.includes(hidden)), seeds.slice(0, scored(game.events())));

  assert.deepEqual([...first, ...returned, ...(await play(game))], game.events());
  const report = await pythonReport(t, game.evidence(), game.operator);
  assert.deepEqual([report.verdict, sorted(report.rounds[scored(first)].hands[0])], ["verified", hand]);
  assert.deepEqual([...new Set(JSON.parse(game.evidence()).receipts.map(({ seat }) => seat))], [0]);
  await assert.rejects(game.move({ type: "draw" }), { name: "Refused", reason: "game_is_over" });
  assert.deepEqual([(await openLocal(storage, id)).evidence(), await game.wait()], [game.evidence(), []]);
});

test("bad wishes are refused before anything is stored", async () => {
  const storage = storageOf();
  const bad = [{ name: "" }, { phrase: "\n" }, ...[{ rounds: 1e9 }, { rounds: "3" }, { turn_seconds: 5 }, { wild: true }].map((rules) => ({ rules }))];
  for (const wishes of bad) {
    await assert.rejects(startLocal(storage, { name: "A", ...wishes }), { name: "Refused", facts: { member: Object.keys(wishes)[0] } });
  }
  assert.equal(storage.map.size, 0);
});

test("a move is for the turn at which it was made, and ends a wait", async () => {
  const { game } = await drawn();
  const { hand } = game.view();
  await assert.rejects(game.move({ type: "draw" }), { name: "Refused", code: "illegal_move" });
  const [waited, ...taps] = await Promise.allSettled([game.wait(), game.move(discard(hand[0])), game.move({ type: "draw" })]);
  assert.deepEqual([waited.status, taps[0].status, taps[1].reason.reason], ["fulfilled", "fulfilled", "turn_is_over"]);
  const waiting = game.wait();
  game.close();
  for (const call of [waiting, game.move({ type: "draw" })]) await assert.rejects(call, { code: "closed" });
});

test("the clock runs only in a wait, starts again on reopening, and pauses for a player who has gone", async (t) => {
  const { now, pass, watch } = clocks(t);
  const { storage, id, game: first } = await started({ turn_seconds: 10 });
  await watch(first, 4);
  pass(3600);
  assert.deepEqual([await watch(first, 5), first.secondsLeft], [[], 1]);

  const game = await openLocal(storage, id);
  assert.deepEqual([await watch(game, 9), game.secondsLeft], [[], 1]);
  assert.deepEqual([(await watch(game, 9))[0].type, game.secondsLeft], ["timeout", 10]);
  now.device -= 86_400_000;
  await watch(game, 20);
  assert.deepEqual([timeouts(game), await watch(game, 30), game.secondsLeft, game.away], [2, [], null, false]);

  await game.move(blind1(game.view()));
  await watch(game, 3);
  assert.equal(game.secondsLeft, 7);
  await watch(game, 7);
  assert.equal(timeouts(game), 3);
  await assertSound(game);
});

/** A storage whose write number `at` fails, after or without being made. Unless it `recovers`, so does every later call until `mend`. */
function failing(storage, at, { isMade, recovers = false }) {
  let writes = 0;
  const failure = new Error("the storage failed");
  const get = async (key) => (writes > at && !recovers ? Promise.reject(failure) : storage.get(key));
  const write = (method) => async (key, text) => {
    const number = writes++;
    if (number < at || (number > at && recovers)) return storage[method](key, text);
    if (number === at && isMade) await storage[method](key, text);
    throw failure;
  };
  return { get, set: write("set"), add: write("add"), failure, mend: () => (at = Infinity) };
}

test("a crash at any write of the start leaves no seat, or one that is dealt on opening", async () => {
  let reopened = 0;
  for (let at = 0, isDone = false; !isDone; at++) {
    const storage = storageOf();
    const broken = failing(storage, at, { isMade: true });
    isDone = await startLocal(broken, { name: "A", rules: { rounds: 3 } }).catch((error) => assert.equal(error, broken.failure));
    const seat = [...storage.map.keys()].find((key) => key.endsWith(".seat"));
    if (!seat) continue;
    const game = await openLocal(storage, { game: seat.split("-")[1], seat: 0 });
    assert.equal(game.due, "move");
    await assertSound(game);
    reopened++;
  }
  assert.ok(reopened > 5);
});

test("a failure at any write of a move loses nothing that was shown, whether the page goes on or is reloaded", async () => {
  const { storage: before, id } = await drawn();
  const ways = [true, false].flatMap((isMade) => [true, false].map((recovers) => ({ isMade, recovers })));
  for (const way of ways) {
    let at = 0;
    for (let isDone = false; !isDone; at++) {
      const storage = storageOf(before.map);
      const broken = failing(storage, at, way);
      const old = await openLocal(broken, id);
      isDone = await old.move(discard(old.view().hand[0])).catch((error) => assert.equal(error, broken.failure));
      const shown = old.events();
      broken.mend();
      const game = way.recovers ? old : await openLocal(storage, id);
      await game.wait({ seconds: 0 });
      assert.deepEqual(game.events().slice(0, shown.length), shown);
      assert.equal(game.events().some(({ type, seat }) => type === "play" && seat === 0), at > 0 || way.isMade);
      await game.move(game.view().drawn || game.view().first_turn ? discard(game.view().hand.at(-1)) : { type: "draw" });
      assert.deepEqual((await openLocal(storage, id)).events(), game.events());
      await assertSound(game);
    }
    assert.ok(at > 2);
  }
});

test("two tabs with no lock between them make one history", async (t) => {
  t.mock.method(Store.prototype, "alone", (task) => task());
  const { storage, id, game } = await drawn();
  const tabs = [game, await openLocal(storage, id)];
  const adds = t.mock.method(storage, "add");
  for (let race = 0; race < 6; race++) {
    const { hand, drawn, first_turn } = game.view();
    const moves = drawn || first_turn ? [discard(hand[0]), discard(hand.at(-1))] : [{ type: "draw" }, { type: "draw" }];
    const results = await Promise.allSettled(tabs.map((tab, index) => tab.move(moves[index])));
    const lost = results.filter(({ status }) => status === "rejected").map(({ reason }) => reason);
    assert.ok(lost.every((error) => error instanceof Refused && error.reason === "turn_is_over"), inspect(lost));
    assert.ok(lost.length === 1 || (lost.length === 0 && moves[0].type === "draw"));
    for (const tab of tabs) await tab.wait({ seconds: 0 });
    assert.deepEqual(tabs[0].events(), tabs[1].events());
  }
  assert.ok(adds.mock.callCount() > 6, "both tabs tried to store");
  for (const tab of [...tabs, await openLocal(storage, id)]) await assertSound(tab);
});

test("two tabs with no lock between them finish one start", async (t) => {
  t.mock.method(Store.prototype, "alone", (task) => task());
  const { storage: whole, id } = await started();
  const storage = storageOf([...whole.map].filter(([key]) => /\.(seat|local\.secret|local-0\.events)$/.test(key)));
  const tabs = await Promise.all([openLocal(storage, id), openLocal(storage, id)]);
  for (const tab of tabs) await tab.wait({ seconds: 0 });
  assert.deepEqual([tabs[0].events(), tabs[0].due], [tabs[1].events(), "move"]);
  for (const tab of tabs) await assertSound(tab);
});

const frozen = (name) => JSON.parse(textOf(`tests/frozen/web-local/${name}.json`));

test("a game that an earlier release stored opens in mid-turn, and goes on with its cards", async () => {
  const { game: id, hand, totals, next } = frozen("expected");
  const game = await openLocal(storageOf(Object.entries(frozen("storage"))), { game: id, seat: 0 });
  assert.deepEqual([game.view().hand, game.view().drawn, (await game.verify()).totals], [hand, true, totals]);
  await game.move(discard(hand[0]));
  assert.deepEqual(game.view().discards, next);
  await assertSound(game);
});

test("a damaged, lost or newer entry is named, never quoted, and accuses nobody", async () => {
  const [stored, { game }] = [frozen("storage"), frozen("expected")];
  const key = (entry) => `fairdeal-${game}-0.${entry}`;
  const { secret, seeds } = JSON.parse(stored[key("local.secret")]).secret;
  const cases = [
    ["local.secret", (text) => text.replace(secret, secret.slice(2)), "damaged"],
    ["local.secret", (text) => text.replace(seeds[2], [...seeds[2]].reverse().join("")), "damaged"],
    ["local.secret", (text) => text.replace("local/1", "local/2"), "later_release"],
    ["local.secret", () => undefined, "not_stored"],
    ["local-5.events", (text) => text.slice(0, -9), "damaged"],
    ["local-5.events", (text) => text.replace('"round":1', '"round":2'), "damaged"],
    ["local-5.events", () => undefined, "damaged"],
  ];
  for (const [entry, damage, code] of cases) {
    const storage = storageOf(Object.entries({ ...stored, [key(entry)]: damage(stored[key(entry)]) }));
    await assert.rejects(openLocal(storage, { game, seat: 0 }), (error) => {
      assert.equal(error.code, code);
      return ![secret, ...seeds].some((hidden) => inspect(error).includes(hidden.slice(2, 10)));
    });
    assert.equal(storage.map.has(key("caught")), false);
  }
});
