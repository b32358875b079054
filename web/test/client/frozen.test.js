// What an earlier release stored must still open.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inspect } from "node:util";
import { Client } from "../../src/index.js";
import { memory } from "../support/seats.js";
import { ROOT } from "../support/server.js";

const [stored, caught, expected] = ["storage", "caught", "expected"].map((name) =>
  JSON.parse(readFileSync(join(ROOT, "tests", "frozen", "web", `${name}.json`), "utf8")),
);
const resume = (/** @type {Record<string, string>} */ entries) =>
  Client.resume(expected.game, 0, { storage: memory(Object.entries(entries)), catchUp: false, patience: 0 });

test("a stored seat opens in mid-turn, and signs with its key", async (t) => {
  const fetched = t.mock.method(globalThis, "fetch", () => Promise.reject(new Error("not sent")));
  const client = await resume(stored);
  assert.deepEqual([client.due, client.view().hand, client.table().totals], ["move", expected.hand, expected.totals]);
  assert.deepEqual((await client.verify()).findings.map(({ code }) => code), ["in_progress"]);
  await assert.rejects(client.move({ type: "play", discard: expected.hand[0] }), { code: "unreachable" });
  assert.deepEqual(JSON.parse(String(fetched.mock.calls[0].arguments[1]?.body)).event, expected.event);
});

test("a stored proof opens", async () => {
  const client = await resume({ ...stored, ...caught });
  assert.deepEqual([client.due, client.caught?.code, (await client.verify()).verdict], [null, "bad_signature", "violation"]);
});

test("a damaged or newer entry is named, never quoted, and accuses nobody", async () => {
  const key = (/** @type {string} */ entry) => `fairdeal-${expected.game}-0.${entry}`;
  const { seed, secret } = JSON.parse(stored[key("seat")]).seat;
  /** @type {[string, (text: string) => string, RegExp][]} */
  const cases = [
    ["seat", (text) => text.replace(`"${seed}"`, `x${seed}`), /"seat" entry is damaged/],
    ["seat", (text) => text.replace(secret, secret.slice(2)), /"seat" entry is damaged/],
    ["seat", (text) => text.replace(seed, secret), /"seat" entry is damaged/],
    ["seat", (text) => text.replace("web-seat/1", "web-seat/2"), /later release/],
    ["evidence", (text) => text.slice(0, -9), /"evidence" entry is damaged/],
    ["evidence", (text) => text.replace("Computer", "Komputer"), /"evidence" entry is damaged/],
  ];
  for (const [entry, damage, message] of cases) {
    await assert.rejects(resume({ ...stored, [key(entry)]: damage(stored[key(entry)]) }), (/** @type {any} */ error) => {
      assert.match(error.message, message);
      return error instanceof TypeError && ![seed, secret].some((hidden) => inspect(error).includes(hidden.slice(2, 10)));
    });
  }
});
