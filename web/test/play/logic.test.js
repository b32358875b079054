// What can be checked of the table's screens without a browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { boardAt } from "../../play/board.js";
import { buildTable, PAGE } from "../../tools/build-page.js";
import { en } from "../../ui/words/en.js";
import { tableAr } from "../../ui/words/table-ar.js";
import { tableEn } from "../../ui/words/table-en.js";
import { caseOf, resultFor } from "../page/outcomes.js";

globalThis.location ??= new URL("https://a.example/cards/play");
const { reconciled } = await import("../../play/hand-order.js");
const { lobbyFragment, routeOf } = await import("../../play/routes.js");

test("the committed table is what the sources build, under 200 KB gzipped, and no part of the checking page", async () => {
  const files = Object.entries(await buildTable());
  for (const [path, text] of files) assert.ok(readFileSync(path, "utf8") === text, `${path} is stale: run \`npm run page\``);
  assert.ok(gzipSync(files[0][1]).length < 180_000, "with its icons it would pass 200 KB");
  assert.doesNotMatch(readFileSync(PAGE, "utf8"), /\/\/ (play\/|ui\/words\/table|src\/hand\/engine|src\/client\/(?!transport|errors|timing))/);
});

test("both languages have the same words with the same facts, and every word that the screens name", async () => {
  const shape = (words) => Object.entries(words).map(([key, template]) => [key, [...new Set(template.match(/\{\w+\}/g))].sort()]);
  assert.deepEqual(shape(tableAr), shape(tableEn));
  assert.deepEqual(Object.keys(tableEn).filter((key) => key in en), []);
  const [html] = Object.values(await buildTable());
  for (const [, key] of html.matchAll(/\bt\d?\("([\w.]+)"/g)) assert.ok(key in tableEn || key in en, key);
});

test("the board at each event is the verifier's table", async () => {
  const given = caseOf("away-and-back");
  const { events } = JSON.parse(given.data);
  const frames = (await resultFor(given)).rounds.flatMap((round) => round.frames);
  for (const { n, cards } of frames) assert.deepEqual(boardAt(events, n, 0).table, cards.table);
  const { n, seat } = events.find(({ type }) => type === "away");
  assert.deepEqual([boardAt(events, n, 0).away[seat], boardAt(events, n - 1, 0).away[seat], boardAt(events, n, 0).position], [true, false, n - 1]);
});

test("a hand keeps its order, the copy that was given up is the one that goes, and new cards come last", () => {
  assert.deepEqual(reconciled(["9S1", "2H0"], ["2H", "JK", "9S", "9S"]), ["9S1", "2H0", "9S0", "JK0"]);
  assert.deepEqual(reconciled(["9S0", "2H0", "9S1"], ["9S", "2H"]), ["9S0", "2H0"]);
  assert.deepEqual(reconciled(["9S0", "2H0", "9S1"], ["9S", "2H"], ["9S0"]), ["2H0", "9S1"]);
});

test("a lobby's link carries its key, even with words after it, and an invite keeps the site's path", () => {
  const operator = "a.example+12345678+A/+b";
  assert.deepEqual(routeOf(`${lobbyFragment("ab12", operator)}. Come!`), { screen: "lobby", lobby: "ab12", operator });
  assert.deepEqual(routeOf("#0123456789abcdef.0.ab.cd"), { screen: "invite", link: "https://a.example/cards/join#0123456789abcdef.0.ab.cd" });
});
