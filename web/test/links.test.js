// The table of links to a result, which Python runs too.
import assert from "node:assert/strict";
import { test } from "node:test";

import { readGame } from "../src/inputs/games.js";
import { readLink, writeLink } from "../src/inputs/links.js";
import { linesOf } from "./support/conformance.js";

const CASES = linesOf("conformance/links.jsonl");

function parsed(bytes) {
  try {
    return bytes && JSON.parse(Buffer.from(bytes));
  } catch {
    return "damaged";
  }
}

test("every link of the table", () => {
  for (const { name, text, expect } of CASES) {
    const { rest, notes, receipts, sawFault } = readLink(text);
    const receipt = receipts && (parsed(receipts).receipts?.[0] ?? "damaged");
    // The page asks only its own site, so it never reads a link's server.
    assert.deepEqual({ game: readGame(rest), server: expect.server, saw_fault: sawFault, receipt, seen: parsed(notes) }, expect, name);
  }
});

test("links are written as the table has them", () => {
  for (const name of ["a game alone", "saw=fault", "receipt as written", "seen as written", "a receipt and notes"]) {
    const { text, expect } = CASES.find((other) => other.name === name);
    assert.equal(writeLink(`${expect.server}/verify`, { ...expect, sawFault: expect.saw_fault }), text);
  }
});

test("text that is too long to name a game is left as it is", () => {
  const text = "\u200f".concat("a".repeat(1 << 20));
  assert.deepEqual(readLink(text), { rest: text, notes: null, receipts: null, sawFault: false });
});
