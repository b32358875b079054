// The table of pasted games, invites and keys, which Python runs too.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Invite, verify } from "../src/index.js";
import { readGame } from "../src/inputs/games.js";
import { readKey, readKeys, readWitnesses } from "../src/inputs/keys.js";
import { inputsOf, linesOf } from "./support/conformance.js";

const READERS = {
  game: async (text) => ({ game: readGame(text) }),
  invite: (text) => Invite.parse(text).then((invite) => ({ ...invite, token: invite.token })),
  key: async (text) => ({ keys: [await readKey(text)] }),
  keys: async (text) => ({ keys: await readKeys(text) }),
  key_file: async (text) => ({ keys: await readKeys(text, { file: true }) }),
  witness_file: async (text) => ({ keys: await readWitnesses(text, { file: true }) }),
};

for (const { kind, name, text, expect, error } of linesOf("conformance/inputs.jsonl")) {
  test(`${kind}: ${name}`, async () => {
    if (error) return assert.rejects(READERS[kind](text), { reason: error });
    // The page asks only its own site, so it never reads a link's server.
    assert.deepEqual(await READERS[kind](text), kind === "game" ? { game: expect.game } : expect);
  });
}

test("megabytes are refused unread", async () => {
  for (const read of Object.values(READERS)) await assert.rejects(read("a".repeat(1 << 23)), { reason: "too_long" });
});

test("verify takes a key as it was pasted", async () => {
  const [record, { keys: [key] }] = inputsOf("game");
  assert.equal((await verify(record, { keys: [`\u200f"${key}"`] })).verdict, "verified");
});
