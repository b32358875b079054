import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";

import { plainReport } from "../bin/plain.js";
import { Dealer, OperatorKey, verifyDeal } from "../src/index.js";
import { pathOf } from "./support/conformance.js";
import { DEAL_CASES, dealCase, dealInputsOf } from "./support/deals.js";

const run = (...args) => spawnSync(process.execPath, [pathOf("web/bin/fairdeal-verify.js"), ...args], { encoding: "utf8" });
const plainOf = async (name) => plainReport("deal.json", await verifyDeal(...dealInputsOf(name)));
const GAME = pathOf("conformance/files/game.json");

function argumentsOf(name) {
  const { record, keys, receipts } = dealCase(name);
  const notes = receipts ? ["--receipts", pathOf(`conformance/deal/${receipts}`)] : [];
  return [pathOf(`conformance/deal/${record}`), "--key", keys[0], ...notes];
}

test("a deal's verdicts have their exit statuses", () => {
  for (const [name, status, headline] of [["phrases", 0, "DEAL VERIFIED"], ["seen-swapped-card", 1, "MISMATCH"], ["mid-round", 3, "UNCONFIRMED"]]) {
    const done = run(...argumentsOf(name));
    assert.deepEqual([done.status, done.stdout.split(":")[0]], [status, headline]);
  }
});

test("the kinds are told apart, and --only refuses the other", () => {
  for (const [only, status, reasons] of [
    [[], 3, ["unpinned_key", "unpinned_key"]],
    [["--only", "hand"], 2, ["unpinned_key", "deal_for_game"]],
    [["--only", "deal"], 2, ["game_for_deal", "unpinned_key"]],
  ]) {
    const done = run(GAME, argumentsOf("phrases")[0], "--json", ...only);
    assert.deepEqual([done.status, done.stdout.trim().split("\n").map((line) => JSON.parse(line).findings[0].reason)], [status, reasons]);
  }
  for (const only of [["--only", "constructor"], ["--only", "deal", "--only", "hand"]]) {
    const { status, stdout, stderr } = run(GAME, ...only);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, /--only takes one kind: hand or deal/);
  }
});

test("every sound deal's text gives its table, and what it does not show", async () => {
  const sound = DEAL_CASES.filter(({ expect }) => ["deal_verified", "unconfirmed", "mismatch"].includes(expect.verdict));
  assert.ok(sound.length > 30);
  for (const { name } of sound) {
    const text = await plainOf(name);
    assert.match(text, /\n {2}Title: .+\n {2}Seats: \d+.*\n {2}Cards in each hand: \d+\n {2}Deck of \d+ cards: .+\n/, name);
    assert.match(text, /does not show:\n {2}- anything about moves, scores/, name);
    assert.doesNotMatch(text, /^VERIFIED|undefined|null/, name);
  }
});

test("the text says what the notes cover, or that no player's cards were compared", async () => {
  assert.match(await plainOf("seen-missed-round"), /agree with the record: 1 hand .*\n.*do not cover these rounds: 1\./);
  assert.doesNotMatch(await plainOf("seen-missed-round"), /Nothing shows that a player saw/);
  for (const name of ["ascii-order", "seen-nothing"]) assert.match(await plainOf(name), /Nothing shows that a player saw/);
  assert.doesNotMatch(await plainOf("edited"), /Title|Deck/);
});

test("a deck is given by its name or else its cards, and a title stays text", async () => {
  assert.match(await plainOf("hand-108"), /Deck of 108 cards: hand-108\n/);
  const table = { title: "x\u2028VERIFIED\u202e", deck: ["AS", "AS", "baloot32"], hand: 1, rounds: 1, seats: [null] };
  const dealer = await Dealer.open(await OperatorKey.generate("studio.example"), table);
  const text = plainReport("deal.json", await verifyDeal(await dealer.record()));
  assert.match(text, /Title: x\\u2028VERIFIED\\u202e\n.*secret: none\n.*\n {2}Deck of 3 cards: .* AS AS baloot32\n/);
});
