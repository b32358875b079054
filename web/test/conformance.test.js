import assert from "node:assert/strict";
import { test } from "node:test";

import { toHex } from "../src/core/bytes.js";
import { digest, encode } from "../src/core/encoding.js";
import { DECK } from "../src/hand/cards.js";
import { Log } from "../src/hand/log.js";
import { firstDealer } from "../src/hand/round.js";
import { shuffle, verify } from "../src/index.js";
import { examineEither } from "../src/verification/verifier.js";
import { CASES, inputsOf, LEDGER_CASES, narrowed, textOf } from "./support/conformance.js";

for (const { name, expect } of CASES) {
  test(`case ${name}`, async () => {
    const [bytes, options] = inputsOf(name);
    const utf16 = /utf16-(..)/.exec(name);
    const report = await verify(utf16 ? new TextDecoder(`utf-16${utf16[1]}`).decode(bytes) : bytes, options);
    assert.deepEqual(narrowed(report, expect), expect);
    for (const { message } of [...report.findings, ...report.notes]) assert.doesNotMatch(message, /undefined|^\w*$/);
  });
}

for (const [name, { data, expect, ...options }] of Object.entries(LEDGER_CASES)) {
  test(`ledger case ${name}`, async () => assert.deepEqual(narrowed((await examineEither(data, options)).report, expect), expect));
}

test("every value of the worked example", async () => {
  const example = JSON.parse(textOf("conformance/example.json"));
  const { events } = example.record;
  example.encoded_events.forEach((text, n) => assert.equal(toHex(encode("event", events[n])), toHex(Buffer.from(text))));
  assert.deepEqual(await Promise.all(events.map((event) => digest("event", event))), example.hashes);
  const log = await new Log().extended(events);
  assert.equal(log.lock, example.lock);
  assert.equal(await log.entropy(), example.entropy);
  const source = { seed: example.round_seeds[0], entropy: example.entropy, round: 1 };
  assert.equal(await firstDealer(source.seed, source.entropy), example.dealer);
  assert.equal((await shuffle(DECK, source)).join(" "), example.round_1_deck);
  assert.deepEqual(await shuffle([...Array(51).keys()], { ...source, k: 1 }), example.round_1_shuffle_1_of_0_to_50);
});
