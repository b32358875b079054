import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inspect } from "node:util";
import { SEEN } from "../../src/deal/events.js";
import { DealSeat } from "../../src/index.js";
import { memory } from "../support/seats.js";
import { ROOT } from "../support/server.js";
import { Studio, outcome, remarks } from "../support/studio.js";

const [GAME, OTHER] = ["5e".repeat(32), "6f".repeat(32)];
const frozen = (name) => readFileSync(join(ROOT, "tests", "frozen", "deal-app", name), "utf8");
const roundsOf = (seat) => JSON.parse(seat.notes()).rounds;

async function locked(storage = memory()) {
  const seat = await DealSeat.create({ storage });
  await seat.lock(GAME, 0);
  return seat;
}

test("a secret is new each time, keeps its phrase as typed, and is not shown by logging", async () => {
  const phrase = " حظ سعيد 🃏 ";
  const seats = [await DealSeat.create({ storage: memory(), phrase }), await DealSeat.create({ storage: memory() })];
  const secrets = await Promise.all(seats.map((seat) => seat.lock(GAME, 0)));
  assert.deepEqual(secrets.map((secret) => secret.replace(/^[0-9a-f]{32}/, "")), [` ${phrase}`, ""]);
  assert.ok(!secrets[0].startsWith(secrets[1]));
  assert.equal(seats[0].commitment, createHash("sha256").update(secrets[0]).digest("hex"));
  assert.ok(!(inspect(seats[1], { showHidden: true, getters: true }) + JSON.stringify(seats[1])).includes(secrets[1]));
});

test("a bad phrase, id, seat or address is named, and spends nothing", async () => {
  const storage = memory();
  for (const phrase of ["a\nb", "\u0085", "\ud83c", "🃏".repeat(128), null, 7]) await assert.rejects(DealSeat.create({ storage, phrase }), /a phrase is/);
  await assert.rejects(DealSeat.create({}), /storage is an object/);
  assert.equal(storage.map.size, 0);
  const seat = await DealSeat.create({ storage, phrase: "🃏".repeat(127) });
  for (const call of [[GAME.toUpperCase(), 0], [GAME, 10], [GAME, "0"], []]) await assert.rejects(seat.lock(...call), /a game's id is/);
  assert.throws(() => seat.notes(), { reason: "no_id_yet" });
  await seat.lock(GAME, 9);
  for (const page of ["tables.example", "https://tables.example/verify#x", undefined]) assert.throws(() => seat.link(page), /the page's address/);
  await assert.rejects(DealSeat.resume(OTHER, { storage }), /not in this storage/);
});

test("the secret stays in while any write of the id fails", async () => {
  for (const entry of [".claim", ".lock"]) {
    const kept = memory();
    let isFull = true;
    const set = (name, text) => (isFull && name.endsWith(entry) ? Promise.reject(new Error("full")) : kept.set(name, text));
    const seat = await DealSeat.create({ storage: { get: kept.get, set } });
    await assert.rejects(seat.lock(GAME, 0), /full/);
    isFull = false;
    assert.equal(await seat.lock(GAME, 0), await (await DealSeat.resume(seat.commitment, { storage: kept })).lock(GAME, 0));
  }
});

test("of two instances that were loaded before any id, one gives the secret", async () => {
  const storage = memory();
  const first = await DealSeat.create({ storage });
  const second = await DealSeat.resume(first.commitment, { storage });
  const tries = await Promise.allSettled([first.lock(GAME, 0), second.lock(OTHER, 0), first.lock(OTHER, 0)]);
  assert.deepEqual(tries.map(({ status }) => status), ["fulfilled", "rejected", "rejected"]);
  await second.dealt([], 1);
  await assert.rejects((await DealSeat.resume(first.commitment, { storage })).lock(OTHER, 0), { reason: "secret_is_spent" });
});

test("an honest studio is verified wherever a gap or a restart falls, and whatever it loses", async () => {
  const studio = await Studio.seated();
  await studio.start();
  const messages = [];
  for (const round of [1, 2, 3]) {
    const { hands, stock } = await studio.dealer.deal(round);
    const again = await studio.dealer.reshuffle(round, 1, stock);
    messages.push(["dealt", hands[0], round], ["drew", null], ["drew", stock[1]], ["reshuffled"], ["drew", again[0]]);
  }
  const record = await studio.end();
  const notes = new Map();
  for (let from = 0; from < messages.length; from++) {
    for (let to = from; to <= messages.length; to++) {
      // On its return the app may be sent the running round's hand again.
      for (const resent of [[], messages.slice(0, to).filter(([name]) => name === "dealt").slice(-1)]) {
        const storage = memory();
        let seat = await locked(storage);
        await Promise.all(messages.slice(0, from).map(([name, ...given]) => seat[name](...given)));
        if (to % 2) seat.gap();
        else seat = await DealSeat.resume(seat.commitment, { storage });
        await Promise.all([...resent, ...messages.slice(to)].map(([name, ...given]) => seat[name](...given)));
        const seen = JSON.stringify({ ...JSON.parse(studio.apps[0].notes()), rounds: roundsOf(seat) });
        notes.set(seen, `lost ${from} to ${to}`);
      }
    }
  }
  assert.ok(notes.size > 30);
  for (const [seen, where] of notes) assert.equal(await outcome({ notes: () => seen }, record), "deal_verified", where);
});

test("after a gap the next hand is noted, and draws are counted again from the one after", async () => {
  const studio = await Studio.seated();
  await studio.start();
  await studio.dealer.deal(1);
  studio.apps[0].gap();
  await studio.round(2);
  await studio.round(3);
  assert.deepEqual(roundsOf(studio.apps[0]).map((noted) => noted && noted.stocks.map(({ length }) => length)), [null, [], [22]]);
  assert.deepEqual(await remarks(studio.apps[0], await studio.end()), ["seen_checked", "rounds_not_seen", "stocks_not_seen"]);
});

test("a gap does not let the server replace a round", async () => {
  const seat = await locked();
  await seat.dealt(["AS"], 1);
  seat.gap();
  await seat.dealt(["KS"], 1);
  assert.deepEqual(roundsOf(seat).map(({ hand }) => hand), [["AS"], ["KS"]]);
});

test("after a gap a hand that comes again is not a new round, and that of a missed round is still noted", async () => {
  const seat = await locked();
  const begun = [await seat.dealt(["AS"], 1)];
  seat.gap();
  for (const [card, round] of [["AS", 1], ["3S", 3], ["3S", 3]]) begun.push(await seat.dealt([card], round));
  seat.gap();
  for (const card of ["2S", "KS"]) begun.push(await seat.dealt([card], 2));
  assert.deepEqual(begun, [true, false, true, false, false, true]);
  assert.deepEqual(roundsOf(seat).flatMap(({ hand }) => hand), ["AS", "2S", "3S", "KS"]);
});

test("an instance that is behind does not write over the notes", async () => {
  const storage = memory();
  const seat = await locked(storage);
  const stale = await DealSeat.resume(seat.commitment, { storage });
  await seat.dealt(["AS"], 1);
  await assert.rejects(stale.drew("KS"), { reason: "notes_moved_on" });
  assert.equal((await DealSeat.resume(seat.commitment, { storage })).notes(), seat.notes());
});

test("what is not a card is refused, and stops the counting", async () => {
  const seat = await locked();
  const hand = ["AS"];
  await seat.dealt(hand, 1);
  hand.push("KS");
  await assert.rejects(seat.drew({ rank: 10 }), /drew takes a card/);
  await seat.drew("2C");
  for (const call of [[["A♠"], 2], ["AS", 2], [Array(2), 2], [["AS"]]]) await assert.rejects(seat.dealt(...call), /dealt takes the hand/);
  await seat.dealt(["3C"], 3);
  assert.deepEqual(roundsOf(seat), [{ hand: ["AS"], stocks: [[]] }, null, { hand: ["3C"], stocks: [] }]);
});

test("the notes stop at their limits", async () => {
  const seat = await locked();
  const times = (count, call) => Promise.all(Array.from({ length: count }, call));
  await times(100, (_, i) => seat.dealt([], i + 1));
  await times(257, () => seat.drew());
  await times(1000, () => seat.reshuffled());
  await Promise.all([seat.drew("AS"), seat.dealt(["AS"], 100), seat.drew("AS")]);
  const { stocks } = roundsOf(seat).at(-1);
  assert.deepEqual([roundsOf(seat).length, stocks.length, stocks[0].length, seat.notes().includes("AS")], [100, 1000, 256, false]);
  assert.ok(SEEN.fits(JSON.parse(seat.notes())));
});

const stored = JSON.parse(frozen("storage.json"));
const commitment = Object.keys(stored)[0].match(/[0-9a-f]{64}/)[0];

test("a frozen seat opens, keeps its lock, and gives its notes and link", async () => {
  const seat = await DealSeat.resume(commitment, { storage: memory(Object.entries(stored)) });
  const { game, secret } = JSON.parse(frozen("notes.json"));
  await assert.rejects(seat.lock(OTHER, 1), { reason: "secret_is_spent" });
  assert.deepEqual([await seat.lock(game, 1), seat.notes()], [secret, frozen("notes.json")]);
  const seen = Buffer.from(frozen("notes.json")).toString("base64url");
  assert.equal(seat.link("https://tables.example/verify"), `https://tables.example/verify#game=${game}&seen=${seen}`);
});

test("a damaged or newer entry is named", async () => {
  for (const [entry, from, to, message] of [
    ["secret", /"secret":"./, '"secret":"x', /"secret" entry is damaged/],
    ["secret", "seat/1", "seat/2", /later release/],
    ["lock", " with", "", /"lock" entry is damaged/],
    ["notes", "hand", "hend", /"notes" entry is damaged/],
  ]) {
    const name = `fairdeal-deal-${commitment}.${entry}`;
    const storage = memory(Object.entries({ ...stored, [name]: stored[name].replace(from, to) }));
    await assert.rejects(DealSeat.resume(commitment, { storage }), { name: "TypeError", message });
  }
});
