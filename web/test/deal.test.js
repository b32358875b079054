import assert from "node:assert/strict";
import { test } from "node:test";

import { Player, verify, verifyDeal } from "../src/index.js";
import { blankDealReport } from "../src/verification/report.js";
import { examineEither } from "../src/verification/verifier.js";
import { inputsOf, narrowed, textOf } from "./support/conformance.js";
import { DEAL_CASES, dealInputsOf } from "./support/deals.js";
import { memory } from "./support/seats.js";

const example = JSON.parse(textOf("conformance/deal/example.json"));
const record = JSON.stringify(example.record);
const keys = [example.record.events[0].operator];
const outcomeOf = ({ verdict, findings }) => [verdict, ...findings.map(({ reason }) => reason)];

for (const { name, expect } of DEAL_CASES) {
  test(`deal case ${name}`, async () => {
    const [bytes, { keys, seen }] = dealInputsOf(name);
    const { report } = await examineEither(bytes, { keys, receipts: seen });
    assert.deepEqual(narrowed(report, expect), expect);
    for (const { message } of [...report.findings, ...report.notes]) assert.doesNotMatch(message, /undefined|^\w*$/);
    // A fork file that cannot be read is of no kind, so it has a deal's report only if a deal was asked for.
    const asDeal = name.startsWith("fork-") && expect.verdict === "unreadable" ? blankDealReport("unreadable", report.findings) : report;
    if (name !== "relabelled") assert.deepEqual(await verifyDeal(bytes, { keys, seen }), asDeal);
  });
}

test("every value of the worked deal", async () => {
  const passes = [];
  const onProgress = ({ pass }) => passes.push(pass);
  const { report, examination } = await examineEither(record, { keys, receipts: JSON.stringify(example.seen), onProgress });
  assert.deepEqual([report.verdict, report.kind, report.deck_name, report.hand], ["deal_verified", "deal", "baloot-32", 5]);
  assert.deepEqual([examination.record.hashes, examination.log.entropy, report.rounds], [example.hashes, example.entropy, example.rounds]);
  assert.deepEqual(passes, [1, 2, 3, 4, 5]);
});

test("each function refuses the other's kind, and points to it", async () => {
  const asGame = await verify(record, { keys });
  assert.deepEqual([...outcomeOf(asGame), asGame.findings[0].code], ["unreadable", "deal_for_game", "unsupported_format"]);
  assert.match(asGame.findings[0].message, /verifyDeal/);
  const [game, options] = inputsOf("game");
  const asDeal = await verifyDeal(game, { keys: options.keys });
  assert.deepEqual([...outcomeOf(asDeal), asDeal.kind, asDeal.totals], ["unreadable", "game_for_deal", "deal", []]);
  assert.deepEqual(outcomeOf(await verify(record, { keys, only: "deal" })), outcomeOf(asGame));
});

test("a player of Hand ignores a deal's record, and accuses nobody", async () => {
  const seat = { storage: memory(), game: example.hashes[0], operator: keys[0], seat: 0, name: "South" };
  await assert.rejects(Player.open(example.record, seat), { name: "Untrusted", code: "unsupported_format", caught: false });
});

test("notes that cannot be read are never passed over", async () => {
  const noting = (change) => JSON.stringify({ ...example.seen, ...change });
  for (const [seen, reason] of [
    ["", "empty"],
    [new Uint8Array(), "empty"],
    ["null", "not_an_object"],
    [JSON.stringify(noting({})), "quoted_json"],
    [noting({}).slice(0, -9), "cut_short"],
    [noting({}).replace("{", '{"seat":0,'), "repeated_member"],
    [record, "record_without_seen"],
    [JSON.stringify({ ...example.record, seen: null }), "not_seen"],
    [noting({ format: "fairdeal/2 seen" }), "not_seen"],
    [noting({ seat: "1" }), "misshapen_seen"],
    [noting({ secret: "\ud800".repeat(32) }), "misshapen_seen"],
    [noting({ rounds: Array(101).fill(null) }), "misshapen_seen"],
    [noting({ rounds: [{ hand: [], stocks: Array(1001).fill([]) }] }), "misshapen_seen"],
  ]) {
    const report = await verifyDeal(record, { keys, seen });
    assert.deepEqual(outcomeOf(report), ["unreadable", reason]);
    assert.match(report.findings[0].message, /^The app's notes /);
  }
  assert.deepEqual(outcomeOf(await verifyDeal(noting({}), { keys, seen: record })), ["unreadable", "seen_for_record"]);
});

test("a wrong call of verifyDeal says what to give", async () => {
  for (const [call, message] of [
    [[example.record], /record must be a Uint8Array or a string/],
    [[record, keys], /options must be an object/],
    [[record, { keys: keys[0] }], /keys must be an array/],
    [[record, { keys, seen: example.seen }], /JSON\.stringify\(notes\)/],
    [[record, { keys, receipts: "{}" }], /no option 'receipts'/],
  ]) {
    await assert.rejects(verifyDeal(...call), { name: "TypeError", message });
  }
});

test("the frozen deal and its notes still verify", async () => {
  const options = { keys: [textOf("tests/frozen/test-only-key/operator.pub")], seen: textOf("tests/frozen/deal/seen.json") };
  const { verdict, notes } = await verifyDeal(textOf("tests/frozen/deal/record.json"), options);
  assert.deepEqual([verdict, notes.map(({ facts }) => facts)], ["deal_verified", [{ seat: 0, hands: 2, drawn: 3 }]]);
});
