// The rounds, frames and faults that the page shows of a game.
import assert from "node:assert/strict";
import { test } from "node:test";

import { traceShuffle } from "../../src/core/shuffle.js";
import { DECK, sorted } from "../../src/hand/cards.js";
import { Log } from "../../src/hand/log.js";
import { Table } from "../../src/hand/table.js";
import { examine } from "../../src/verification/verifier.js";
import { inputsOf } from "../support/conformance.js";
import { CHEATS, KEY } from "./cheats.js";
import { caseOf, htmlOf, resultFor } from "./outcomes.js";

const shown = (name) => resultFor(caseOf(name));
const cheated = (data) => resultFor({ data, keys: [KEY] });
const wordsOf = async (result, id) => new RegExp(`id="${id}".*?</section>`).exec(await htmlOf(result, "en"))[0].replace(/<[^>]*>/g, " ").replace(/[\u2066-\u2069]|\ufe0e/g, "");

async function examined(name) {
  const { report, examination } = await examine(...inputsOf(name));
  return { ...examination, events: examination.record.events, report };
}

test("every frame of a round holds the whole deck, from the deal to the score", async () => {
  for (const name of ["game", "blocked-by-timeouts", "legal-swap-set"]) {
    const [{ frames }] = (await shown(name)).rounds;
    assert.equal(frames[0].event.type, "deal");
    assert.ok(frames.some(({ event }) => /^(score|abort)$/.test(event.type)));
    for (const { cards: { hands, table: { melds, discards }, stock } } of frames) {
      assert.deepEqual(sorted([hands, melds.map(({ cards }) => cards), discards, stock].flat(2)), sorted(DECK));
    }
  }
});

test("frames stop at a fault, with the cards as they were before it", async () => {
  for (const name of ["illegal-card-not-held", "timeout-wrong-card", "policy-other-discard", "score-ace", "dealer-chosen"]) {
    const { report, rounds, exhibit } = await shown(name);
    const [{ event, facts }] = report.findings;
    const { round, frames, deal } = rounds.at(-1);
    assert.deepEqual(exhibit.place, { round: facts.round, step: frames.length - 1 });
    assert.deepEqual(frames.filter(({ fault }) => fault), frames.slice(-1));
    assert.deepEqual([round, frames.at(-1).n], [facts.round, event]);
    assert.deepEqual(frames.at(-1).cards.hands, frames.at(-2)?.cards.hands ?? deal.hands.map((hand) => hand.map(({ card }) => card)));
  }
});

test("no hidden card is shown of a round whose seed is secret or false, or of a record that is not authentic", async () => {
  for (const name of ["in-progress", "commitment-round-seed", "signature-changed-discard"]) {
    const { rounds, exhibit } = await shown(name);
    const { deal, frames } = rounds.at(-1);
    assert.deepEqual([deal, exhibit?.held ?? null, exhibit?.signed ?? null, frames.length > 0], [null, null, null, name !== "in-progress"], name);
    assert.ok(frames.every(({ cards }) => cards.hands === null && cards.stock === null));
  }
  for (const name of ["tampered-edited", "aborted-before-reveal", "unreadable-cut"]) assert.deepEqual((await shown(name)).rounds, []);
});

test("a forged discard in round 3 is shown beside the one that was signed, after two sound rounds", async () => {
  const { data, signed } = CHEATS.changedDiscard;
  const result = await cheated(data);
  assert.deepEqual([result.report.rounds, result.scored.length, result.exhibit.place.round], [[], 2, 3]);
  assert.equal(result.exhibit.signed.discard, signed);
  assert.ok(result.exhibit.held.includes(signed));
  assert.match(await wordsOf(result, "fault"), /Round 3, North \(seat 0\).*The record says.*discards.*The signature of North \(seat 0\) is for this move/);
  assert.match(await wordsOf(result, "scores"), /Total as of round 2 of 5/);
});

test("a wrong score says who was overcharged, and a blocked round and a stopped one are called so", async () => {
  const result = await cheated(CHEATS.wrongScore.data);
  assert.match(await wordsOf(result, "fault"), /Round 3.*East \(seat 1\) was overcharged\. Points too many: 10\./);
  assert.match(await wordsOf(result, "scores"), /Total as of round 2 of 5/);
  assert.match(await wordsOf(await shown("blocked"), "rounds"), /The round was blocked/);
  assert.match(await wordsOf(await shown("blocked"), "scores"), /blocked/);
  assert.doesNotMatch(await wordsOf(await shown("game"), "scores"), /as of/);
});

test("luck counts the deal of a round that was stopped", async () => {
  const result = await cheated(CHEATS.abortedInRound3.data);
  const jokers = (await cheated(CHEATS.honest.data)).report.rounds.slice(0, 3).flatMap(({ hands }) => hands.flat()).filter((card) => card === "JK");
  const words = await wordsOf(result, "luck");
  assert.match(words, /Deals counted: 3 of 5/);
  assert.equal([...words.matchAll(/Jokers dealt: (\d+)/g)].reduce((sum, [, count]) => sum + Number(count), 0), jokers.length);
});

test("a saved file leaves out the hand of a round in play, unless that is the proof", async () => {
  const { data, receipts } = CHEATS.inPlay;
  const result = await resultFor({ data, receipts: JSON.stringify({ format: "fairdeal/1 receipts", receipts }), keys: [KEY] });
  assert.deepEqual([JSON.parse(result.file).receipts, result.showsLiveHand], [receipts.slice(0, 1), false]);
  const caught = await resultFor({ data, receipts: JSON.stringify({ format: "fairdeal/1 receipts", receipts: [CHEATS.inPlay.otherHistory] }), keys: [KEY] });
  assert.deepEqual([JSON.parse(caught.file).receipts, caught.showsLiveHand, caught.receipt], [[CHEATS.inPlay.otherHistory], true, null]);
});

test("a trace's swaps make the deck that was dealt", async () => {
  const examination = await examined("game");
  const { swaps, cards: deck } = await traceShuffle(DECK, examination.replay.deals[1].source);
  const cards = [...DECK];
  for (const { i, j, byte, thrownAway } of swaps) {
    assert.equal(j, byte % (i + 1));
    assert.ok(thrownAway.every((high) => high >= 256 - (256 % (i + 1))));
    [cards[i], cards[j]] = [cards[j], cards[i]];
  }
  assert.deepEqual(cards, deck);
  const { hands } = (await shown("game")).rounds[1].deal;
  assert.deepEqual(hands[3].map(({ position }) => deck[position]), examination.report.rounds[1].hands[3]);
});

test("progress names each pass that begins", async () => {
  const passes = [];
  const { examination } = await examine(inputsOf("score-ace")[0], { onProgress: ({ pass }) => passes.push(pass) });
  assert.deepEqual([passes, examination.passed], [[1, 2, 3, 4], 3]);
});

test("a log grows an event at a time, and a refused event leaves it as it was", async () => {
  const { events, report } = await examined("signature-changed-discard");
  const { event: fault } = report.findings[0];
  let log = new Log();
  for (const event of events.slice(0, fault)) log = await log.extended([event]);
  await assert.rejects(log.extended([events[fault]]), { code: "bad_signature", event: fault });
  assert.equal(log.events.length, fault);
});

test("a bad signature comes before a later event's fault", async () => {
  const { events, report } = await examined("signature-changed-discard");
  const { event } = report.findings[0];
  await assert.rejects(new Log().extended([...events.slice(0, event + 1), {}]), { code: "bad_signature", event });
});

test("a table follows a round with no hand, and its copy is its own", async () => {
  const { report, rounds: [{ frames }] } = await shown("blocked");
  const start = new Table(report.rules, frames[0].event.dealer);
  const table = start.copy();
  for (const { event, cards: { hands, table: { discards }, stock } } of frames) {
    table.follow(event);
    assert.deepEqual([table.handSizes, table.discards, table.stock], [hands.map((hand) => hand.length), discards, stock.length]);
  }
  assert.equal(table.finish, "blocked");
  assert.deepEqual(start, new Table(start.rules, start.dealer));
});
