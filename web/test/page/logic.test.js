// What can be checked without a browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { faultOf } from "../../page/faults.js";
import { lines } from "../../page/lines.js";
import { jokerChances, luck, mean } from "../../ui/luck.js";
import { linkTo, LONGEST } from "../../page/sharing.js";
import { readGame } from "../../src/inputs/games.js";
import { verify } from "../../src/index.js";
import { buildPage, PAGE } from "../../tools/build-page.js";
import { isolate, preferred } from "../../ui/language.js";
import { ar } from "../../ui/words/ar.js";
import { en } from "../../ui/words/en.js";
import { CASES, narrowed, pathOf } from "../support/conformance.js";
import { caseOf, file, fromSite, givenAfter, htmlOf, resultFor, resultOf, typed } from "./outcomes.js";

const HONEST = JSON.parse(readFileSync(pathOf("web/page/samples/honest.json"), "utf8"));
const KEYS = [HONEST.events[0].operator];
const factsIn = (template) => [...new Set(template.match(/\{\w+\}/g))].sort();
const outcome = (record) => resultFor({ data: JSON.stringify(record), keys: KEYS });

test("the committed page is what the sources build, and under 150 KB gzipped", async () => {
  const page = readFileSync(PAGE, "utf8");
  assert.ok(page === (await buildPage()), "verify.html is stale: run `npm run page`");
  assert.ok(gzipSync(page).length < 150_000);
});

test("both languages have the same words, with the same facts", () => {
  const shape = (words) => Object.entries(words).map(([key, template]) => [key, factsIn(template)]);
  assert.deepEqual(shape(ar), shape(en));
});

/** The page takes each file for what it is: receipts for receipts, and junk for a file that cannot be read. */
const RECOGNISED = ["unreadable-receipts-for-record", "fork-second-file"];

test("every case gets the command's report and confirms only what was checked, and each kind is drawn and saved", async () => {
  const page = readFileSync(PAGE, "utf8");
  const kindsSeen = new Set();
  for (const { name, expect } of CASES.filter((each) => !RECOGNISED.includes(each.name))) {
    const given = caseOf(name);
    const result = await resultFor(given);
    const { report, rounds, exhibit } = result;
    const { verdict, findings } = report;
    assert.deepEqual(narrowed(report, expect), expect, name);
    for (const { reason } of findings) assert.ok(page.includes(`"${reason}": "`), `the page lacks ${reason}`);

    const statuses = lines(result).map(({ status }) => status);
    if (verdict === "verified") assert.deepEqual(statuses.slice(0, 3), ["confirmed", "confirmed", "confirmed"], name);
    else if (findings.some(({ code }) => code !== "unknown_policy")) assert.ok(!statuses.includes("confirmed"), name);
    else assert.equal(statuses[3], "unchecked", name);
    assert.equal(statuses.filter((status) => status === "failed").length, verdict === "violation" ? 1 : 0, name);
    for (const { deal, frames } of rounds) if (!deal) assert.ok(frames.every(({ cards }) => !cards?.hands && !cards?.stock), name);

    assert.equal(result.file === null, verdict === "tampered" || verdict === "unreadable", name);
    assert.equal(exhibit !== null && rounds.find(({ round }) => round === exhibit.place.round).frames[exhibit.place.step].fault !== null, verdict === "violation", name);

    const kind = [findings[0]?.reason, exhibit?.events[0]?.type, Boolean(given.receipts)].join();
    if (kindsSeen.has(kind)) continue;
    kindsSeen.add(kind);
    for (const language of ["ar", "en"]) {
      const html = await htmlOf(result, language, exhibit?.place);
      assert.doesNotMatch(html.replace(name === "unreadable-nan" ? "NaN" : "", ""), /undefined|NaN|\[object|\{\w+\}/, name);
      assert.match(html, /id="step-/, name);
      assert.equal(/id="to-fault"[^]*<dialog[^]*class="fault"/.test(html), verdict === "violation", name);
    }
    const again = result.file && (await verify(result.file, { keys: given.keys }));
    if (again) assert.deepEqual([again.verdict, again.findings], [verdict, findings], name);
  }
});

test("a link to a receipt's fault shows it against the site's copy, and no cut of it drops the warning", async () => {
  for (const name of ["receipt-stacked-deck", "receipt-other-key", "receipt-rolled-back", "receipt-lock-denied"]) {
    const { data, keys, receipts } = caseOf(name);
    const sent = await resultOf(await givenAfter([fromSite(data), file(receipts)]), keys);
    const { link, lacks } = linkTo(sent, LONGEST.code);
    const received = await resultOf(await givenAfter([typed(link), fromSite(data)]), keys);
    assert.deepEqual([lacks, faultOf(received.report)], [null, faultOf(sent.report)], name);
    for (let length = link.indexOf("&receipt"); length < link.length; length += 37) assert.ok((await givenAfter(typed(link.slice(0, length)))).sawFault);
  }
});

test("your seat is confirmed only by your own receipts, showing a hand in every round", async () => {
  const seat = async (record) => lines(await outcome(record))[4].status;
  assert.equal(await seat(HONEST), "confirmed");
  assert.equal(await seat({ ...HONEST, receipts: HONEST.receipts.slice(0, 2) }), "partial");
  assert.equal(await seat({ ...HONEST, receipts: HONEST.receipts.slice(-1) }), "partial");
  const sent = await resultOf(await givenAfter(fromSite(JSON.stringify(HONEST))), KEYS);
  assert.deepEqual([lines(sent)[4].status, JSON.parse(sent.file).receipts], ["unchecked", undefined]);
});

test("each dealt card's swaps lead from the unshuffled deck to its place", async () => {
  const { report, rounds } = await outcome(HONEST);
  const pack = [..."SHDC"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));
  const deck = [...pack, ...pack, "JK", "JK", "JK", "JK"];
  rounds.forEach(({ deal }, i) => {
    assert.deepEqual(deal.hands.map((hand) => hand.map(({ card }) => card)), report.rounds[i].hands);
    for (const { card, position, start, moves } of deal.hands.flat()) {
      assert.deepEqual([deck[start], moves.at(-1)?.place ?? start], [card, position]);
    }
  });
});

test("an id may be typed in many ways", () => {
  const id = "0123456789abcdef".repeat(4);
  const digits = (zero) => id.replace(/\d/g, (digit) => String.fromCharCode(zero + Number(digit)));
  const spaced = ` ${id.toUpperCase().replace(/.{8}/g, "$& ")}\u200f`;
  for (const typed of [id, spaced, digits(0x660), digits(0x6f0), `https://a.example/x/verify#game=${id}`, `https://a.example/v1/games/${id}`]) {
    assert.equal(readGame(typed), id);
  }
  for (const typed of ["", id.slice(1), `${id}0`, `#game=${id}0`]) assert.throws(() => readGame(typed), TypeError);
  assert.equal(readGame(`../${id}`), id);
});

test("jokers follow the hypergeometric distribution", () => {
  assert.deepEqual([14, 15].map((size) => mean(jokerChances(size)).toFixed(3)), ["0.519", "0.556"]);
  const none = (94 * 93 * 92 * 91) / (108 * 107 * 106 * 105);
  const { dealt, few, chance } = luck(Array(3).fill(Array(14).fill("2S")));
  assert.deepEqual([dealt, few, chance.toFixed(9)], [0, true, (none ** 3).toFixed(9)]);
});

test("a name cannot leave its isolate", () => {
  assert.equal(isolate("a\u2069\u202eb\u2029\u200dc"), "\u2068a\ufffd\ufffdb\ufffd\u200dc\u2069");
});

test("the language is the browser's first that the page speaks", () => {
  assert.deepEqual([["ur", "ar-SA", "en"], ["en-US", "ar"], ["fr"]].map(preferred), ["ar", "en", "en"]);
});
