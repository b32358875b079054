// What can be checked of deals without a browser.
import assert from "node:assert/strict";
import { test } from "node:test";

import { dealLines } from "../../page/deal/lines.js";
import { splitNotes, withNotes } from "../../src/deal/link.js";
import { kindsIn, luckWith } from "../../page/deal/luck.js";
import { traceCard } from "../../page/deal/trace.js";
import { caveats, dealHeadline, faultName, noteSentences, runs, tableFacts } from "../../page/deal/wording.js";
import { outcomeOf } from "../../page/outcome.js";
import { detail } from "../../page/wording.js";
import { readGame } from "../../src/inputs/games.js";
import { setLanguage, t } from "../../ui/language.js";
import { textOf } from "../support/conformance.js";
import { PUBLISHED } from "./deals.js";

const outcome = (job) => outcomeOf({ game: null, ...job }, () => {});
const statuses = (found) => dealLines(found).map(({ status }) => status);
const idOf = ({ receipts }) => JSON.parse(receipts).game;

test("every published deal is worded in both languages, confirms only what was checked, and saves a file with the same result", async () => {
  for (const [name, job] of Object.entries(PUBLISHED)) {
    const found = await outcome(job);
    const { report, file } = found;
    assert.equal(report.verdict, job.expect.verdict, name);
    if (!report.kind) continue;
    for (const language of ["ar", "en"]) {
      setLanguage(language);
      const said = [
        ...Object.values(dealHeadline(found)),
        ...caveats(found),
        ...tableFacts(report),
        ...report.findings.map((finding) => detail(report, finding)),
        ...noteSentences(report, ...report.notes.map(({ code }) => code)),
        ...(file ? dealLines(found).map(({ why }) => t(why, { who: "" })) : []),
        ["violation", "mismatch"].includes(report.verdict) && faultName(report),
      ];
      assert.doesNotMatch(said.join(), /undefined|\[object|[{}]/, name);
    }
    assert.equal(file === null, ["tampered", "unreadable"].includes(report.verdict), name);
    if (file === null) continue;
    const [shuffle, cards, , play] = statuses(found);
    assert.deepEqual([shuffle === "confirmed", play], [report.verdict === "deal_verified", "unchecked"], name);
    if (!found.seen) assert.notEqual(cards, "confirmed", name);
    const again = await outcome({ data: file, keys: job.keys });
    assert.deepEqual([again.report.verdict, again.report.findings, statuses(again)], [report.verdict, report.findings, statuses(found)], name);
  }
});

test("your cards are confirmed only by your own notes of every round and stock", async () => {
  const cards = async (name, job) => statuses(await outcome({ ...PUBLISHED[name], ...job }))[1];
  const names = ["phrases", "seen-missed-round", "seen-nothing", "mid-round", "seen-swapped-card", "seen-embedded"];
  assert.deepEqual(await Promise.all(names.map((name) => cards(name))), ["confirmed", "partial", "unchecked", "partial", "differs", "confirmed"]);
  assert.equal(await cards("phrases", { keys: [] }), "unproved");
  assert.equal(await cards("seen-embedded", { game: JSON.parse(PUBLISHED["seen-embedded"].data).seen.game }), "unchecked");
  const notes = JSON.parse(PUBLISHED.phrases.receipts);
  notes.rounds[1].stocks.pop();
  assert.equal(await cards("phrases", { receipts: JSON.stringify(notes) }), "partial");
});

test("notes of a round in play leave the worker in no form", async () => {
  const job = PUBLISHED["seen-newer"];
  const notes = JSON.parse(job.receipts);
  notes.rounds[1].hand = ["LIVE"];
  const found = await outcome({ ...job, receipts: JSON.stringify(notes) });
  assert.match(noteSentences(found.report, "seen_newer")[0], /not checked.*: 2\./);
  assert.doesNotMatch(JSON.stringify(found), /LIVE/);
});

test("a link's notes survive what apps do to it, and no cut drops them", async () => {
  const { data, keys, receipts } = PUBLISHED.phrases;
  const seen = JSON.parse(receipts);
  const bare = `https://a.example/verify#game=${seen.game}`;
  const link = withNotes(bare, seen);
  const wrapped = [link, `${link}==`, `${link}%3D`, `(${link}).`, `\u200f${link}?utm_source=x`, link.replace("&", "&amp;"), encodeURIComponent(link), `${link} ${link}`];
  for (const text of wrapped) {
    const { rest, notes } = splitNotes(text);
    assert.deepEqual([readGame(rest), JSON.parse(Buffer.from(notes))], [seen.game, seen], text);
  }
  for (const text of [bare, `${bare}&source=app`, `have you seen ${bare}`]) assert.deepEqual(splitNotes(text), { rest: text, notes: null });
  const lengths = [2, 3, 4, 5, 6, 7, 8, 9, 200, 201].map((more) => bare.length + more);
  const cuts = [...lengths, -1, -2, -3, -4].map((length) => link.slice(0, length));
  for (const text of [...cuts, `${link} ${withNotes(bare, { ...seen, seat: 0 })}`]) {
    const found = await outcome({ data, keys, game: seen.game, linked: { game: seen.game, notes: splitNotes(text).notes } });
    assert.match(dealHeadline(found).sentence, /damaged or cut short/, text);
  }
});

test("a link's notes go with their own game's file only, and never with a game of Hand", async () => {
  const swapped = PUBLISHED["seen-swapped-card"];
  const linked = { game: idOf(swapped), notes: swapped.receipts };
  const found = await outcome({ ...swapped, receipts: undefined, linked });
  assert.deepEqual([found.report.verdict, found.source], ["mismatch", "link"]);
  assert.equal((await outcome({ ...PUBLISHED["one-seat"], linked })).source, null);
  const hand = { data: textOf("web/page/samples/honest.json"), keys: [] };
  const { game } = (await outcome(hand)).report;
  for (const fetchedAs of [game, null]) await assert.rejects(outcome({ ...hand, game: fetchedAs, linked: { ...linked, game } }), /notesForGame/);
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
