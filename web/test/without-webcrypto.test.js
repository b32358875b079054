// Every published case again, in a process that has no `crypto.subtle`.
import assert from "node:assert/strict";
import { test } from "node:test";

import { toHex } from "../src/core/bytes.js";
import { noble } from "../src/core/noble.js";
import { hashing, signing, verifying } from "../src/core/primitives.js";

delete Object.getPrototypeOf(crypto).subtle;

/** A function of bytes that works out each answer once. */
function remembering(work) {
  const answers = new Map();
  return (...inputs) => {
    const name = inputs.map(toHex).join();
    if (!answers.has(name)) answers.set(name, work(...inputs));
    return answers.get(name);
  };
}

// The cases share most of their signatures. Every distinct key, message and signature still goes through noble.
const { verifier } = noble;
noble.verifier = remembering((key) => verifier(key).then((verify) => verify && remembering(verify)));

test("noble does every job", async () => {
  for (const job of [hashing, verifying, signing]) assert.equal(await job(), noble);
});

for (const cases of ["conformance", "deal", "client/conformance"]) await import(`./${cases}.test.js`);
