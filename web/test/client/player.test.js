// The public Player, with no HTTP: against the Python engine over a pipe, and against two locks that one operator signed.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { Client, Player, blind1 } from "../../src/index.js";
import { memory, pythonReport } from "../support/seats.js";
import { ROOT, installed } from "../support/server.js";

async function startOperator(t) {
  const child = spawn(installed("python"), [join(ROOT, "web", "test", "support", "hand_operator.py")], { stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const read = async () => JSON.parse((await lines.next()).value);
  function viewAfter({ seat, last }, request) {
    child.stdin.write(`${JSON.stringify({ seat, after: last, request })}\n`);
    return read();
  }
  return { ...(await read()), viewAfter };
}

test("two players carry a whole game over a pipe, with a restart and a seat that leaves", async (t) => {
  const fetched = t.mock.method(globalThis, "fetch");
  const { game, operator, record, viewAfter } = await startOperator(t);
  const storage = memory();
  const options = { storage, game, operator, name: "جنوب", phrase: "🃏" };
  const send = async (player, request) => player.receive(await viewAfter(player, await request));

  await assert.rejects(Player.open(record, { ...options, seat: 0, game: "5e".repeat(32) }), { name: "Untrusted", code: "wrong_game" });
  await assert.rejects(Player.open(record, { ...options, seat: 0, rules: { rounds: 5 } }), { reason: "other_rules" });
  await assert.rejects(Player.open(record, { ...options, seat: 2 }), { name: "Refused", reason: "seat_taken" });
  const players = await Promise.all([0, 1].map((seat) => Player.open(record, { ...options, seat })));
  assert.deepEqual((await send(players[0], players[0].join())).map(({ type }) => type), ["join"]);
  await assert.rejects(players[0].reveal(), { reason: "no_lock_yet" });
  await send(players[1], players[1].join());
  for (const player of players) {
    await send(player);
    assert.deepEqual([player.seated, player.due], [true, "reveal"]);
    await send(player, player.reveal());
  }

  await send(players[1], players[1].leave());
  await assert.rejects(players[1].leave(), { name: "Refused" });
  await send(players[1], players[1].comeBack());
  await send(players[1], players[1].leave());
  const player = await Player.resume(game, 0, { storage });
  const view = await viewAfter(player);
  await player.receive(view);
  view.events.at(-1).type = player.events().at(-1).type = "changed by the app";
  assert.deepEqual({ ...player.table(), deadline: null }, view.table);
  await assert.rejects(player.move({ type: "play", discard: "10H" }), { name: "Refused", code: "malformed_event" });
  for (const junk of [null, "text", { events: () => [] }]) await assert.rejects(player.receive(junk), { name: "Untrusted", caught: false });
  while (!player.finished) await send(player, player.move(blind1(player.view())));

  assert.equal((await pythonReport(t, player.evidence(), operator)).verdict, "verified");
  assert.equal(fetched.mock.callCount(), 0);
});

const frozen = JSON.parse(readFileSync(join(ROOT, "tests", "frozen", "deal-app", "player.json"), "utf8"));
const resume = (storage = memory(Object.entries(frozen.storage))) => Player.resume(frozen.game, 0, { storage });

test("a frozen player signs its reveal, and is not for a Client", async () => {
  const player = await resume();
  await player.receive(frozen.views[0]);
  assert.deepEqual(await player.reveal(), frozen.reveal);
  await assert.rejects(Client.resume(frozen.game, 0, { storage: memory(Object.entries(frozen.storage)) }), /use Player.resume/);
});

test("no reveal is signed for a second lock, even if the evidence of the first is lost", async () => {
  const storage = memory(Object.entries(frozen.storage));
  const first = await resume(storage);
  await first.receive(frozen.views[0]);
  await first.reveal();
  await assert.rejects((await resume(memory(storage.map))).receive(frozen.views[1]), { reason: "two_histories", caught: true });

  storage.map.delete(`fairdeal-${frozen.game}-0.evidence`);
  const second = await resume(storage);
  await second.receive(frozen.views[1]);
  await assert.rejects(second.reveal(), { reason: "two_histories", caught: true });
  assert.equal((await resume(storage)).caught.reason, "two_histories");
});

test("no reveal is signed while its lock cannot be stored", async () => {
  const kept = memory(Object.entries(frozen.storage));
  const player = await resume({ get: kept.get, set: (name, text) => (name.endsWith(".lock") ? Promise.reject(new Error("full")) : kept.set(name, text)) });
  await player.receive(frozen.views[0]);
  await assert.rejects(player.reveal(), /full/);
});
