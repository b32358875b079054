// What can be checked of deals without a browser.
import assert from "node:assert/strict";
import { test } from "node:test";

import { adviceOn } from "../../page/advice.js";
import { dealLines } from "../../page/deal/lines.js";
import { kindsIn, luckWith } from "../../page/deal/luck.js";
import { traceCard } from "../../page/deal/trace.js";
import { noteSentences, runs } from "../../page/deal/wording.js";
import { writeLink } from "../../src/inputs/links.js";
import { textOf } from "../support/conformance.js";
import { PUBLISHED } from "./deals.js";
import { file, fromSite, givenAfter, htmlOf, resultFor as outcome, resultOf, typed } from "./outcomes.js";

const statuses = (found) => dealLines(found).map(({ status }) => status);
const linkWith = (seen) => writeLink("https://a.example/verify", { game: seen.game, seen });

test("every published deal is worded in both languages, confirms only what was checked, and saves a file with the same result", async () => {
  for (const [name, job] of Object.entries(PUBLISHED)) {
    // The page takes each file for what it is, and these second files are a record and junk.
    if (name === "seen-record-without" || name === "fork-second-file") continue;
    const found = await outcome(job);
    const { report } = found;
    assert.equal(report.verdict, job.expect.verdict, name);
    if (!report.kind) continue;
    for (const language of ["ar", "en"]) assert.doesNotMatch(await htmlOf(found, language), /undefined|NaN|\[object|\{\w+\}/, name);
    assert.equal(found.file === null, ["tampered", "unreadable"].includes(report.verdict), name);
    if (found.file === null) continue;
    const [shuffle, cards, , play] = statuses(found);
    assert.deepEqual([shuffle === "confirmed", play], [report.verdict === "deal_verified", "unchecked"], name);
    if (!found.seen) assert.notEqual(cards, "confirmed", name);
    const again = await outcome({ data: found.file, keys: job.keys });
    assert.deepEqual([again.report.verdict, again.report.findings, statuses(again)], [report.verdict, report.findings, statuses(found)], name);
  }
});

test("your cards are confirmed only by your own notes of every round and stock", async () => {
  const cards = async (name, job) => statuses(await outcome({ ...PUBLISHED[name], ...job }))[1];
  const names = ["phrases", "seen-missed-round", "seen-nothing", "mid-round", "seen-swapped-card", "seen-embedded"];
  assert.deepEqual(await Promise.all(names.map((name) => cards(name))), ["confirmed", "partial", "unchecked", "partial", "differs", "confirmed"]);
  assert.equal(await cards("phrases", { keys: [] }), "unproved");
  const embedded = PUBLISHED["seen-embedded"];
  assert.equal(statuses(await resultOf(await givenAfter(fromSite(embedded.data)), embedded.keys))[1], "unchecked");
  const notes = JSON.parse(PUBLISHED.phrases.receipts);
  notes.rounds[1].stocks.pop();
  assert.equal(await cards("phrases", { receipts: JSON.stringify(notes) }), "partial");
});

test("notes of a round in play leave the worker in no form", async () => {
  const job = PUBLISHED["seen-newer"];
  const notes = JSON.parse(job.receipts);
  notes.rounds[1].hand = ["LIVE"];
  const found = await outcome({ ...job, receipts: JSON.stringify(notes) });
  assert.match(noteSentences(found, "seen_newer")[0], /not checked.*: 2\./);
  assert.doesNotMatch(JSON.stringify({ ...found, things: [] }), /LIVE/);
});

test("no cut of a link drops its notes", async () => {
  const { data, keys, receipts } = PUBLISHED.phrases;
  const seen = JSON.parse(receipts);
  const link = linkWith(seen);
  const lengths = [2, 3, 4, 5, 6, 7, 8, 9, 200, 201].map((more) => link.indexOf("&") + more);
  const cuts = [...lengths, -1, -2, -3, -4].map((length) => link.slice(0, length));
  for (const text of [...cuts, `${link} ${linkWith({ ...seen, seat: 0 })}`]) {
    const found = await resultOf(await givenAfter([typed(text), fromSite(data)]), keys);
    assert.match(adviceOn(found, found.things).sentence, /damaged or cut short/, text);
  }
});

test("a link's notes go with their own game's file only, and never with a game of Hand", async () => {
  const { data, keys, receipts } = PUBLISHED["seen-swapped-card"];
  const seen = JSON.parse(receipts);
  const found = await resultOf(await givenAfter(typed(linkWith(seen)), file(data)), keys);
  assert.deepEqual([found.report.verdict, found.source], ["mismatch", "link"]);
  const other = PUBLISHED["one-seat"];
  assert.equal((await resultOf(await givenAfter(typed(linkWith(seen)), file(other.data)), other.keys)).source, null);
  const { receipts: [{ game }], ...hand } = JSON.parse(textOf("web/page/samples/honest.json"));
  for (const from of [fromSite, file]) {
    await assert.rejects(resultOf(await givenAfter(typed(linkWith({ ...seen, game })), from(JSON.stringify(hand))), []), /notesForGame/);
  }
});

test("notes that agree never hide notes that differ", async () => {
  const { data, keys, receipts } = PUBLISHED.phrases;
  const differing = JSON.parse(receipts);
  differing.rounds[0].hand.pop();
  for (const first of [file(JSON.stringify(differing)), typed(linkWith(differing))]) {
    assert.equal((await resultOf(await givenAfter([file(data), first], file(receipts), typed(differing.game)), keys)).report.verdict, "mismatch");
  }
});

test("the rounds before a signed fault are shown, though the report has none", async () => {
  const { report, workings } = await outcome(PUBLISHED["fork-at-the-end"]);
  const whole = await outcome({ keys: [], data: JSON.stringify(JSON.parse(PUBLISHED["fork-at-the-end"].data).records[0]) });
  assert.ok(workings.rounds.length > 0);
  assert.deepEqual([report.rounds, workings.rounds], [[], whole.report.rounds.slice(0, workings.rounds.length)]);
});

test("each card's swaps lead from its place before the shuffle to its place in a hand or a stock", async () => {
  const { report, workings } = await outcome(PUBLISHED.phrases);
  const { hands, stocks } = report.rounds[1];
  for (const [k, cards] of [[...hands.flat(), ...stocks[0]], stocks[1]].entries()) {
    for (const [position, expected] of cards.entries()) {
      const { card, start, moves } = await traceCard(report.deck, workings, { round: 2, k, position });
      assert.deepEqual([card, moves.at(-1)?.place ?? start], [expected, position]);
    }
  }
});

test("luck is what counting every possible hand gives", () => {
  const deck = ["X", "X", "X", "X", "AS", "AH", "valueOf"];
  assert.deepEqual(kindsIn(deck).map(({ name }) => name), ["ace", "spades", "hearts", "valueOf", "X"]);
  const possible = Array.from({ length: 2 ** deck.length }, (_, bits) => deck.filter((_, i) => bits & (1 << i))).filter((hand) => hand.length === 5);
  for (const kind of kindsIn(deck)) {
    const count = (hand) => hand.filter((card) => kind.cards.has(card)).length;
    const totals = possible.flatMap((first) => possible.map((second) => count(first) + count(second)));
    for (const hand of possible) {
      const [{ dealt, expected, few, chance }] = luckWith({ deck, hand: 5, seats: [null], rounds: [{ hands: [hand] }, { hands: [possible[0]] }] }, kind).seats;
      const asRare = totals.filter((total) => (few ? total <= dealt : total >= dealt));
      assert.equal(dealt, count(hand) + count(possible[0]));
      assert.equal(expected.toFixed(9), (totals.reduce((a, b) => a + b) / totals.length).toFixed(9));
      assert.equal(chance.toFixed(9), (asRare.length / totals.length).toFixed(9));
    }
  }
});

test("a run of numbers is shortened to its ends", () => {
  assert.deepEqual(runs([0, 2, 3, 4, 7, 8]), ["0", "2–4", "7–8"]);
});
