// Platforms whose WebCrypto is absent, incomplete or wrong, each in a process of its own.
import assert from "node:assert/strict";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { ed25519 } from "@noble/curves/ed25519.js";

import { fromHex } from "../src/core/bytes.js";
import { verifyDeal } from "../src/index.js";
import { pathOf, textOf } from "./support/conformance.js";
import { EDGE_SIGNATURES } from "./support/edge-signatures.js";
import { run, scratch } from "./support/seats.js";
import { installed } from "./support/server.js";

const KEY = { secretFile: textOf("tests/frozen/test-only-key/operator.key"), publicFile: textOf("tests/frozen/test-only-key/operator.pub") };
const LIBSODIUM = `
import json, sys
from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

def is_good(key, message, sig):
    try:
        return VerifyKey(key).verify(message, sig) == message
    except BadSignatureError:
        return False

print(json.dumps([is_good(*(bytes.fromhex(each[name]) for name in ("key", "message", "sig"))) for each in json.load(sys.stdin)]))
`;

async function answerOf(command, args, input) {
  const running = run(command, args);
  running.child.stdin.end(JSON.stringify(input));
  return JSON.parse((await running).stdout);
}

const on = (platform, job, input) => answerOf(process.execPath, [pathOf("web/test/support/platforms.js"), platform, job], input);

test("at every edge of Ed25519, WebCrypto and noble give libsodium's answer", async () => {
  const expected = await answerOf(installed("python"), ["-c", LIBSODIUM], EDGE_SIGNATURES);
  const mixed = EDGE_SIGNATURES.filter(({ kind }) => kind === "mixed order");
  const [good, bad] = [true, false].map((answer) => mixed.filter((each) => expected[EDGE_SIGNATURES.indexOf(each)] === answer));
  assert.ok(good.length > 20 && bad.length > 200);
  for (const { sig, message, key } of bad.slice(-8)) assert.ok(ed25519.verify(...[sig, message, key].map(fromHex)), "a cofactor accepts it");
  for (const platform of ["whole", "no crypto"]) {
    const answers = await on(platform, "check", EDGE_SIGNATURES);
    assert.deepEqual(EDGE_SIGNATURES.filter((_, index) => answers[index] !== expected[index]), [], platform);
  }
});

for (const [platform, byNoble] of Object.entries({
  whole: [],
  "no subtle": ["hashing", "verifying", "signing"],
  "no Ed25519": ["verifying", "signing"],
  "no export of keys": ["signing"],
  "wrong hashes": ["hashing"],
  "wrong signatures": ["signing"],
  "a check that accepts all": ["verifying"],
  "a check that refuses all": ["verifying"],
  "a check with a cofactor": ["verifying"],
  "a check that wants prime order": ["verifying"],
})) {
  test(`a deal is made and verified on the platform "${platform}", where noble does [${byNoble}]`, async () => {
    const { record, seen, ...outcome } = await on(platform, "deal", KEY);
    assert.deepEqual(outcome, { verdict: "deal_verified", byNoble });
    assert.equal((await verifyDeal(record, { keys: [KEY.publicFile], seen })).verdict, "deal_verified");
  });
}

test("with no crypto.getRandomValues no secret is made, and the error names the polyfill", async () => {
  const { name, message } = await on("no crypto", "deal", KEY);
  assert.equal(name, "Unsupported");
  assert.match(message, /crypto\.getRandomValues.*react-native-get-random-values/);
});

test("noble is loaded only where it is needed, and its absence is named", async (t) => {
  const cwd = await scratch(t);
  for (const name of ["src", "package.json"]) await cp(pathOf(`web/${name}`), join(cwd, name), { recursive: true });
  const script = `
    const { verify } = await import("./src/index.js");
    console.log(await verify("").then(({ verdict }) => verdict, String));`;
  const outcome = async (first) => (await run(process.execPath, ["--input-type=module", "-e", first + script], { cwd })).stdout;
  assert.equal(await outcome(""), "unreadable\n");
  assert.match(await outcome("delete Crypto.prototype.subtle;"), /^Unsupported: WebCrypto cannot .*@noble\/curves/);
});
