// The published melds and moves of blind-1.
import assert from "node:assert/strict";
import { test } from "node:test";

import { checkMeld, meldPoints } from "../src/hand/melds.js";
import { blind1 } from "../src/index.js";
import { linesOf } from "./support/conformance.js";

test("melds and their points", () => {
  for (const meld of linesOf("conformance/melds.jsonl")) {
    if (meld.points === null) {
      assert.throws(() => checkMeld(meld), { code: "illegal_move" }, meld.cards.join(" "));
    } else {
      checkMeld(meld);
      assert.equal(meldPoints(meld), meld.points, meld.cards.join(" "));
    }
  }
});

for (const file of ["conformance/blind-1.jsonl", "benchmarks/hard_hands.jsonl"]) {
  test(`blind-1 makes the moves of ${file}, and leaves the view alone`, () => {
    for (const { about, view, move } of linesOf(file)) {
      const before = structuredClone(view);
      assert.deepEqual(blind1(view), move, about);
      assert.deepEqual(view, before);
    }
  });
}
