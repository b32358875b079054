// The JavaScript engine, held against the Python engine and the Python verifier.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { inspect } from "node:util";

import { digest } from "../src/core/encoding.js";
import { asFault } from "../src/core/faults.js";
import { keyPair, sign } from "../src/core/keys.js";
import { DECK } from "../src/hand/cards.js";
import { Engine } from "../src/hand/engine.js";
import { Table } from "../src/hand/table.js";
import * as fairdeal from "../src/index.js";
import { chance } from "./support/chance.js";
import { pathOf } from "./support/conformance.js";
import { pythonReport } from "./support/seats.js";
import { installed } from "./support/server.js";

const IN_PYTHON = { open: "open", seatComputer: "seat_computer", submit: "submit", timeOut: "time_out" };

/** A seeded game that notes every call, with players who sign whatever they are told to. */
class Script {
  calls = [];
  refusals = [];
  receipts = [];
  keys = [];
  now = 1_700_000_000_000;

  static async dealt(seed, players, rules) {
    const script = new Script();
    const random = (script.random = chance(seed));
    script.rules = random.rules(rules);
    script.secrets = { name: "for-tests-only.example", secret: random.hex(32), seeds: Array.from({ length: script.rules.rounds }, () => random.hex(96)) };
    script.engine = await Engine.of(script.secrets);
    await script.call("open", script.rules);
    const seeds = [0, 1, 2, 3].map(() => random.hex(32));
    for (const seat of random.some([0, 1, 2, 3], 4)) {
      if (!players.includes(seat)) await script.call("seatComputer", seat);
      else {
        const { publicKey: key } = (script.keys[seat] = await keyPair(random.hex(32)));
        const commitment = await digest("player-seed", [script.engine.game, seat, seeds[seat], "حظ"]);
        await script.send({ type: "join", seat, name: "سعود😀", key, commitment }, 0);
      }
    }
    for (const seat of players) await script.send({ type: "reveal", seat, seed: seeds[seat], phrase: "حظ" }, 4);
    return script;
  }

  async call(method, ...given) {
    this.now += this.random.below(3000) - 1000;
    this.calls.push([IN_PYTHON[method], given, this.now]);
    const { last } = this.engine;
    try {
      this.engine = await this.engine[method](...given, this.now);
    } catch (error) {
      this.refusals.push([asFault(error).code, error.reason]);
    }
    for (const event of this.engine.events(last)) {
      if (event.type === "deal") this.table = new Table(this.rules, event.dealer);
      else this.table?.follow(event);
    }
  }

  async request(body, after = this.engine.last, signer = body.seat) {
    const anchor = await digest("event", this.engine.events(after - 1)[0]);
    return { event: { ...body, sig: await sign(this.keys[signer].privateKey, "player", [anchor, body]) }, anchor };
  }

  async send(body, after, signer) {
    await this.call("submit", await this.request(body, after, signer));
  }

  async timeOut() {
    this.now = this.engine.deadline + 1000;
    await this.call("timeOut");
  }

  /** Requests that must be refused, and must leave the game as it was. */
  async misbehave(seat, hand) {
    const { last } = this.engine;
    const draw = await this.request({ type: "draw", seat });
    await this.send({ type: "play", seat, take: false, steps: [], discard: DECK.find((card) => !hand.includes(card)) });
    await this.send({ type: "play", seat, take: true, steps: [], discard: "JK" }, 0);
    await this.send({ type: "back", seat });
    await this.call("timeOut");
    for (const event of [{ ...draw.event, sig: "1".repeat(128) }, { type: "draw", seat }, { ...draw.event, at: 1 }, { ...draw.event, seat: 4 }, { type: "abort" }, null]) {
      await this.call("submit", { ...draw, event });
    }
    assert.equal(this.engine.last, last);
  }

  async playOut() {
    for (let turn = 0; this.engine.events(this.engine.last - 1)[0].type !== "end"; turn++) {
      const seat = this.table.turn;
      const { receipt } = await this.engine.view(seat, this.engine.last);
      if (seat === 0) this.receipts.push(receipt);
      if (turn % 40 === 3) {
        this.now = this.engine.events(this.engine.last - 1)[0].at - 60_000;
        await this.misbehave(seat, receipt.hand);
      }
      const luck = this.random.below(20);
      if (luck < 2 && this.rules.turn_seconds) await this.timeOut();
      else if (luck === 2 && turn < 30) {
        const away = this.engine.last + 1;
        await this.send({ type: "away", seat });
        await this.send({ type: "back", seat }, away);
      } else await this.send({ ...fairdeal.blind1(this.table.view(seat, receipt.hand)), seat });
    }
    return this;
  }
}

const blocked = await Script.dealt("blocked", [0, 1, 2, 3], { turn_seconds: 10, opening: 51 });
while (!blocked.engine.events(blocked.engine.last - 2).some(({ type }) => type === "score")) await blocked.timeOut();
const GAMES = [
  await blocked.playOut(),
  await (await Script.dealt(1, [0], { joker_swap: true, turn_seconds: 60 })).playOut(),
  await (await Script.dealt(2, [0, 2], { joker_swap: true, hand_needs_bar: false })).playOut(),
  await (await Script.dealt(3, [0], { rounds: 5, turn_seconds: 86400 })).playOut(),
];

test("the Python engine makes the same events, seal, receipt and refusals of the same calls", async () => {
  const input = JSON.stringify(GAMES.map(({ secrets, calls }) => ({ ...secrets, calls })));
  const lines = execFileSync(installed("python"), [pathOf("web/test/support/hand_engine.py")], { input, encoding: "utf8", maxBuffer: 2 ** 24 });
  const twins = lines.trim().split("\n").map((line) => JSON.parse(line));
  for (const [index, { engine, refusals }] of GAMES.entries()) {
    const { events, seal, receipt } = twins[index].view;
    assert.deepEqual(await engine.view(0), { events, seal, receipt });
    assert.deepEqual(refusals, twins[index].refusals);
  }
  const codes = new Set(GAMES.flatMap(({ refusals }) => refusals.map(([code]) => code)));
  assert.deepEqual([...codes].sort(), ["bad_signature", "early_timeout", "illegal_move", "malformed_event", "out_of_order", "stale_anchor"]);
});

test("the Python verifier accepts its records and receipts, with timeouts, swaps, stand-ins and a blocked round", async (t) => {
  const verified = async ({ engine, receipts }) => pythonReport(t, JSON.stringify({ format: "fairdeal/1", ...(await engine.sealed()), receipts }), engine.operator);
  const reports = await Promise.all(GAMES.map(verified));
  for (const { verdict, findings } of reports) assert.deepEqual([verdict, findings], ["verified", []]);
  assert.equal(reports[0].rounds[0].finish, "blocked");
  const happened = GAMES.flatMap(({ engine }) => engine.events()).flatMap(({ type, steps = [] }) => [type, ...steps.map((step) => step.do)]);
  for (const kind of ["timeout", "swap", "away", "back"]) assert.ok(happened.includes(kind), kind);
});

test("it is rebuilt from its secrets and events, and from no others", async () => {
  const { secrets, engine, receipts } = GAMES[1];
  const [empty, events, receipt] = [await Engine.of(secrets), engine.events(), receipts[9]];
  const partly = await empty.caughtUp(events.slice(0, receipt.n + 1));
  assert.deepEqual((await partly.view(0)).receipt, receipt);
  assert.deepEqual(await (await partly.caughtUp(events.slice(receipt.n + 1))).view(0), await engine.view(0));

  const next = events[receipt.n + 1];
  for (const wrong of [[events[3]], [{ ...next, seat: 1 }], [], [null], "text"]) await assert.rejects(partly.caughtUp(wrong), TypeError);
  for (const other of [{ secret: GAMES[2].secrets.secret }, { seeds: GAMES[2].secrets.seeds }]) {
    await assert.rejects((await Engine.of({ ...secrets, ...other })).caughtUp(events), /another key or other seeds/);
  }
  await assert.rejects(Engine.of({ ...secrets, seeds: secrets.seeds.map(() => secrets.seeds[0]) }), /a seed of its own/);
  await assert.rejects(partly.view(1), { reason: "no_player_there" });
  assert.equal(inspect(partly, { showHidden: true, depth: 9 }).includes(secrets.seeds[2]), false);
  assert.equal("Engine" in fairdeal, false);
});
