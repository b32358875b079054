// How the page works out what each thing is, and what it keeps.
import assert from "node:assert/strict";
import { test } from "node:test";

import { removing } from "../../page/given.js";
import { recognise } from "../../page/recognise.js";
import { verify } from "../../src/index.js";
import { CHEATS, GAME, KEY, sealed } from "./cheats.js";
import { caseOf, file, fromSite, givenAfter, resultOf, typed } from "./outcomes.js";

const { honest, stackedDeck, abortedInRound3, inPlay, wrongScore } = CHEATS;
const OTHER = caseOf("score-points");
const bytes = (text) => new TextEncoder().encode(text);
const codeOf = async (given) => {
  const { verdict, findings } = (await resultOf(given, given.keys.length > 0 ? given.keys : [KEY, ...OTHER.keys])).report;
  return findings[0]?.code ?? verdict;
};
const orders = (items) => (items.length < 2 ? [items] : items.flatMap((item, i) => orders(items.toSpliced(i, 1)).map((rest) => [item, ...rest])));

test("a key, a game and receipts give one result, in any order or together, typed or as files", async () => {
  for (const as of [typed, (text) => file(bytes(`\ufeff${text}\r\n`))]) {
    for (const order of orders([KEY, honest.data, stackedDeck.receipts].map(as))) {
      for (const given of [await givenAfter(...order), await givenAfter(order)]) assert.deepEqual([given.keys, await codeOf(given)], [[KEY], "receipt_conflict"]);
    }
  }
});

test("two histories are a fork however they come, and its file says so alone", async () => {
  const withReceipts = JSON.stringify({ ...JSON.parse(honest.data), ...{ receipts: JSON.parse(honest.receipts).receipts } });
  for (const batches of [
    [file(honest.data), file(abortedInRound3.data)],
    [[file(abortedInRound3.data), file(withReceipts)]],
    [fromSite(honest.data), file(abortedInRound3.data), file(inPlay.data), file(honest.receipts)],
    [fromSite(abortedInRound3.data), fromSite(honest.data)],
  ]) {
    const { report, file: saved, scored, exhibit } = await resultOf(await givenAfter(...batches), [KEY]);
    assert.deepEqual([report.findings[0].code, scored.length, exhibit.events.map(({ type }) => type).sort()], ["fork", 2, ["abort", "play"]]);
    assert.deepEqual((await verify(saved, { keys: [KEY] })).findings, report.findings);
  }
});

test("a history that is padded past what a fork file can hold is a violation alone", async () => {
  for (const pad of [JSON.parse(`${"[".repeat(12)}${"]".repeat(12)}`), "ع".repeat(1.5e6)]) {
    const { report, file: saved } = await resultOf(await givenAfter(file(await sealed(20, { type: "x", at: 1, pad })), file(honest.data)), [KEY]);
    assert.deepEqual([report.verdict, (await verify(saved, { keys: [KEY] })).verdict], ["violation", "violation"]);
  }
});

test("an earlier copy is no fork, a forged one accuses nobody, and a fresh copy replaces it", async () => {
  const forged = honest.data.replace('"name":"North"', '"name":"Nobody"');
  assert.equal(await codeOf(await givenAfter(file(honest.data), file(inPlay.data))), "verified");
  assert.equal(await codeOf(await givenAfter(file(honest.data), file(forged))), "broken_chain");
  assert.equal(await codeOf(await givenAfter(file(forged), file(honest.data))), "verified");
  assert.equal(await codeOf(await givenAfter(file(honest.data.slice(0, 999)), file(honest.data))), "verified");
  assert.equal(await codeOf(await givenAfter([file(honest.data), file(honest.data.slice(0, 999))])), "not_json");
  assert.equal(await codeOf(await givenAfter(file(wrongScore.data), fromSite(forged))), "wrong_score");
});

test("nothing of one game stays for the next, and no other file hides a signed fault", async () => {
  const next = await givenAfter([file(honest.data), file(honest.receipts)], file(OTHER.data));
  assert.deepEqual([next.things.length, next.setAside, await codeOf(next)], [1, false, "wrong_score"]);
  const waiting = await givenAfter(file(honest.receipts), file(OTHER.data));
  assert.deepEqual([waiting.setAside, await codeOf(waiting)], [true, "wrong_score"]);
  assert.equal(await codeOf(await givenAfter(file(OTHER.data), file(honest.receipts))), "wrong_score");
  assert.equal(await codeOf(await givenAfter(file(caseOf("game").data), file(stackedDeck.receipts), file(honest.data))), "receipt_conflict");
  const both = await givenAfter(file(honest.data), file(stackedDeck.receipts), file(honest.receipts));
  assert.equal(await codeOf(both), "receipt_conflict");
  assert.equal(await codeOf(removing(both, both.things[1])), "verified");
  assert.equal((await givenAfter(typed(`#saw=fault&game=${GAME}`), file(OTHER.data))).sawFault, false);
  await assert.rejects(givenAfter([file(honest.data), file(OTHER.data)]), /twoGames/);
});

test("a key is never taken from a link or an address, and a damaged one is never passed over", async () => {
  const link = `https://a.example/verify#game=${GAME}`;
  const kinds = async (input) => (await recognise(input)).map(({ kind }) => kind);
  assert.deepEqual(await kinds(typed(`${link}&key=${KEY}`)), ["link"]);
  assert.deepEqual(await kinds({ data: `#game=${GAME} ${KEY}`, name: "", from: "address" }), ["link"]);
  assert.deepEqual(await kinds(typed(`The key: ${KEY}\nThe game: ${link}`)), ["keys", "link"]);
  assert.deepEqual(await kinds(file(`# first used in ${GAME}\n${KEY}\n`)), ["keys"]);
  assert.deepEqual(await kinds(file(`${link}\n`)), ["link"]);
  for (const [input, reason] of [
    [typed(KEY.slice(0, -1)), "damaged_key"],
    [typed(`${KEY.slice(0, -1)}\n${link}`), "damaged_key"],
    [file(`revoked: ${KEY}`), "bad_key_line"],
    [file("", "operator.pub"), "empty"],
    [file("-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----"), "secret_key"],
    [typed("hello"), "no_game"],
  ]) {
    await assert.rejects(recognise(input), { reason });
  }
});
