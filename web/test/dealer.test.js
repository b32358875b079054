// tests/differential holds each call's result and refusal against Python's dealer.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash, generateKeyPairSync } from "node:crypto";
import { test } from "node:test";
import { inspect } from "node:util";

import { Dealer, OperatorKey, Refused, verifyDeal } from "../src/index.js";
import { pathOf, textOf } from "./support/conformance.js";

const [PEM, PUB] = ["key", "pub"].map((ending) => textOf(`tests/frozen/test-only-key/operator.${ending}`));
const key = await OperatorKey.load(PEM, PUB);
const SECRET = `${"5e".repeat(16)} يا رب`;
const TABLE = { title: "Baloot", deck: "baloot-32", hand: 5, rounds: 3, seats: [createHash("sha256").update(SECRET).digest("hex"), null] };
const reportOf = async (dealer, { public: named } = key) => verifyDeal(await dealer.record(), { keys: [named] });
const shown = (value) => inspect(value, { showHidden: true, depth: null, getters: true, maxStringLength: null }) + JSON.stringify(value);

async function inRoundOne() {
  const dealer = await Dealer.open(key, TABLE);
  await dealer.reveal([SECRET, null]);
  await dealer.deal(1);
  return dealer;
}

test("the cards that a dealer gives are those that its record proves, under a new key", async () => {
  const fresh = await OperatorKey.generate("studio.example");
  const dealer = await Dealer.open(fresh, TABLE);
  await dealer.reveal([SECRET, null]);
  const { hands, stock } = await dealer.deal(1);
  const second = await dealer.reshuffle(1, 1, hands[0]);
  assert.deepEqual([dealer.finished, (await reportOf(dealer, fresh)).rounds], [false, []]);
  await dealer.end();
  const { verdict, game, rounds } = await reportOf(dealer, fresh);
  assert.deepEqual([dealer.finished, verdict, game], [true, "deal_verified", dealer.game]);
  assert.deepEqual(rounds, [{ round: 1, hands, stocks: [stock, second] }]);
});

test("the README's deal prints what it says", () => {
  const [, input, promised] = /## Dealing\n\n```js\n(.*?\/\/ (.*?))\n```/s.exec(textOf("web/README.md"));
  const { stdout } = spawnSync(process.execPath, ["--input-type=module"], { input, cwd: pathOf("web"), encoding: "utf8" });
  assert.equal(stdout, `${promised}\n`);
});

test("no two rounds or deals share a seed", async () => {
  const seeds = [await inRoundOne(), await inRoundOne()].flatMap((dealer) => JSON.parse(dealer.save()).seeds);
  assert.equal(new Set(seeds).size, 6);
});

test("the frozen dealer carries on to the frozen record's cards", async () => {
  const saved = textOf("tests/frozen/deal/dealer.json");
  const dealer = await Dealer.load(key, saved);
  assert.equal(dealer.save().trim(), saved.trim());
  const { hands } = await dealer.deal(2);
  await dealer.end();
  const frozen = await verifyDeal(textOf("tests/frozen/deal/record.json"), { keys: [PUB] });
  assert.deepEqual([frozen.verdict, hands], ["deal_verified", frozen.rounds[1].hands]);
  assert.deepEqual(await reportOf(dealer), frozen);
});

test("calls that overlap take effect once and in order, past a refusal, and each record is whole", async () => {
  const dealer = await inRoundOne();
  const calls = [dealer.deal(2), dealer.record(), dealer.deal(2), dealer.close(3), dealer.reshuffle(2, 1, ["AS"]), dealer.end(), dealer.end()];
  const [first, record, again, early] = await Promise.allSettled(calls);
  assert.deepEqual([again.value, early.reason.reason], [first.value, "wrong_round"]);
  assert.equal((await verifyDeal(record.value, { keys: [PUB] })).findings[0].code, "in_progress");
  const types = JSON.parse(dealer.save()).events.map(({ type }) => type);
  assert.deepEqual(types, ["open", "reveal", "deal", "close", "deal", "reshuffle", "close", "end"]);
  assert.equal((await reportOf(dealer)).verdict, "deal_verified");
});

test("a list that the caller changes, even before the call has settled, changes nothing", async () => {
  const emptying = (call, ...lists) => (lists.forEach((list) => list.splice(0)), call);
  const [deck, seats, secrets, cards] = [["A", "B", "C", "D"], [...TABLE.seats], [SECRET, null], ["B", "A"]];
  const dealer = await emptying(Dealer.open(key, { ...TABLE, deck, seats, hand: 1 }), deck, seats);
  await emptying(dealer.reveal(secrets), secrets);
  const dealt = await dealer.deal(1);
  const kept = structuredClone(dealt);
  assert.deepEqual(await emptying(dealer.deal(1), dealt.stock, ...dealt.hands), kept);
  (await emptying(dealer.reshuffle(1, 1, cards), cards)).pop();
  await dealer.end();
  const report = await reportOf(dealer);
  assert.deepEqual([report.verdict, report.deck, report.rounds[0].stocks[1].toSorted()], ["deal_verified", ["A", "B", "C", "D"], ["A", "B"]]);
});

test("a clock that is set back does not make an honest deal a violation", async (t) => {
  const dealer = await inRoundOne();
  t.mock.method(Date, "now", () => 5);
  await dealer.end();
  assert.equal((await reportOf(dealer)).verdict, "deal_verified");
});

test("a refusal says what to do, changes nothing and shows no seed", async () => {
  const dealer = await inRoundOne();
  const saved = dealer.save();
  const loop = [];
  loop.push(loop);
  const printed = [shown(dealer), shown(key), await dealer.record()];
  for (const [call, message] of [
    [dealer.deal(3), /names round 3, and this is round 2: rounds are dealt in order/],
    [dealer.close(100), /names round 100/],
    [dealer.deal(2n), /'round' must be/],
    [dealer.deal(), /'round' must be/],
    [dealer.reshuffle(1, NaN, ["AS"]), /'k' must be/],
    [dealer.reshuffle(1, 1, Array(2)), /'cards' must be/],
    [dealer.reshuffle(1, 1, loop), /'cards' must be/],
    [dealer.reshuffle(1, 1, ["toString"]), /more often than the deck does: list only/],
    [dealer.reveal([SECRET, undefined]), /secret of seat 1 is not/],
    [dealer.abort(new Error("lost")), /'reason' must be/],
  ].map(([call, message]) => [call.catch((error) => error), message])) {
    const error = await call;
    assert.ok(error instanceof Refused);
    assert.match(error.message, message);
    printed.push(shown(error));
  }
  assert.equal(dealer.save(), saved);
  for (const secret of [...JSON.parse(saved).seeds, PEM.split("\n")[1].slice(-16)]) assert.ok(!printed.join().includes(secret.slice(0, 16)));
  assert.doesNotMatch(shown(key) + shown(dealer), /CryptoKey/);
});

test("a deal's 1,000th reshuffle is refused, and its 999th can be repeated", async () => {
  const dealer = await inRoundOne();
  await dealer.reshuffle(1, 1, ["AS"]);
  await dealer.deal(2);
  for (let k = 1; k <= 998; k++) await dealer.reshuffle(2, k, ["AS"]);
  await assert.rejects(dealer.reshuffle(2, 999, ["AS"]), { code: "out_of_order", reason: "too_many_reshuffles" });
  assert.deepEqual(await dealer.reshuffle(2, 998, ["AS"]), ["AS"]);
});

test("what is not this key's saved dealer is named, and none of it is repeated", async () => {
  const dealer = await inRoundOne();
  const saved = JSON.parse(dealer.save());
  const [seed] = saved.seeds;
  const changed = (change) => JSON.stringify({ ...saved, ...change });
  for (const [given, message, by = key] of [
    [undefined, /not a saved dealer/],
    [saved, /give the text that save\(\) returned/],
    [await dealer.record(), /not a saved dealer/],
    [changed({}).slice(0, 300), /cut_short/],
    [`{"${seed}":1,"${seed}":1}`, /repeated_member/],
    [changed({ events: [] }), /not a saved dealer/],
    [changed({ events: [null] }), /not a saved dealer/],
    [changed({ format: "fairdeal-dealer/2" }), /later release/],
    [changed({ seeds: saved.seeds.toReversed() }), /not the seeds/],
    [changed({ seeds: saved.seeds.slice(0, 2) }), /not the seeds/],
    [changed({ events: saved.events.toSpliced(1, 1) }), /broken_chain/],
    [changed({ events: [{ ...saved.events[0], [seed]: 1 }] }), /extra_member/],
    [changed({}), /another operator's key/, await OperatorKey.generate("other.example")],
    [changed({}), /operator's secret key/, key.public],
  ]) {
    const error = await Dealer.load(by, given).catch((error) => error);
    assert.ok(error instanceof TypeError);
    assert.match(error.message, message);
    assert.ok(!shown(error).includes(seed.slice(0, 16)));
  }
});

test("there is no way to choose the seeds, or to make a dealer or a key by hand", async () => {
  await assert.rejects(Dealer.open(key, { ...TABLE, seeds: [] }), { name: "TypeError", message: /no 'seeds'/ });
  await assert.rejects(Dealer.open(key), { name: "TypeError", message: /takes a key and/ });
  await assert.rejects(Dealer.open(OperatorKey.generate("not.awaited"), TABLE), { name: "TypeError", message: /await OperatorKey/ });
  assert.throws(() => new Dealer(Symbol(), key, []), /Dealer\.open/);
  assert.throws(() => new OperatorKey("name"), /OperatorKey\.load/);
});

test("key files are read as they are saved, and wrong ones are named without being repeated", async () => {
  const other = (await OperatorKey.generate("other.example")).public;
  const windows = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`);
  assert.equal((await OperatorKey.load(windows(PEM), windows(`# rotated\n${other}\n${PUB}`))).public, PUB.trim());
  const { privateKey: x25519 } = generateKeyPairSync("x25519");
  for (const [files, message] of [
    [["operator.key", "operator.pub"], /not its name/],
    [[PUB, PEM], /first argument is not/],
    [[PEM.replace(/\n.{8}/, "\n"), PUB], /first argument is not/],
    [[x25519.export({ type: "pkcs8", format: "pem" }), PUB], /Ed25519/],
    [[PEM, PEM], /secret key/],
    [[PEM, other], /does not hold the public half/],
    [[PEM], /each as a string/],
  ]) {
    const error = await OperatorKey.load(...files).catch((error) => error);
    assert.ok(error instanceof TypeError);
    assert.match(error.message, message);
    assert.ok(!shown(error).includes(PEM.split("\n")[1].slice(-16)));
  }
  for (const name of [undefined, "", "a b", "a+b", "سعود", "a".repeat(129)]) await assert.rejects(OperatorKey.generate(name), /1 to 128 ASCII/);
});
