// The ledger in the library, the command and the page.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";

import { verify, verifyDeal } from "../src/index.js";
import { isIncluded } from "../src/ledger/proofs.js";
import { examineEither } from "../src/verification/verifier.js";
import { assertUsable, FROM_DISK, pick, press, saved, skip, type, verdictOf, visit } from "./page/browser.js";
import { file, fromSite, givenAfter, htmlOf, resultFor, resultOf } from "./page/outcomes.js";
import { LEDGER_CASES as CASES, narrowed, pathOf } from "./support/conformance.js";
import { run } from "./support/seats.js";

test("the page gives each published case its result, and saves a file that keeps it", async () => {
  for (const [name, given] of Object.entries(CASES)) {
    const result = await resultFor(given);
    assert.deepEqual(narrowed(result.report, given.expect), given.expect, name);
    assert.doesNotMatch(await htmlOf(result, name.length % 2 ? "ar" : "en"), /undefined|\[object|\{\w+\}/, name);
    if (result.file) assert.equal((await examineEither(result.file, given)).report.ledger, result.report.ledger, name);
  }
});

test("the library and the command take witnesses, and tell their keys from operators'", async () => {
  const { data, path, keys, witnesses } = CASES.witnessed;
  assert.equal((await verifyDeal(data, { keys, witnesses })).ledger, "witnessed");
  assert.equal((await verify(CASES["witnessed-hand"].data, CASES["witnessed-hand"])).ledger, "witnessed");
  await assert.rejects(verifyDeal(data, { keys: witnesses }), { reason: "witness_for_key" });
  await assert.rejects(verifyDeal(data, { keys, witnesses: keys }), { reason: "key_for_witness" });
  await assert.rejects(verify(data, { keys, witness: witnesses[0] }), TypeError);

  const command = (...args) => run(process.execPath, [pathOf("web/bin/fairdeal-verify.js"), ...args]).catch((failed) => failed);
  assert.match((await command(path, "--key", keys[0], ...witnesses.flatMap((key) => ["--witness", `"${key}"`]))).stdout, /^DEAL VERIFIED[^]*has cosigned that ledger/);
  assert.equal((await command(CASES["unwitnessed-none"].path, "--key", keys[0], "--witness", witnesses[0])).code, 3);
  assert.match((await command(path, "--witness", keys[0])).stderr, /--witness number 1: this is an operator's key, and not a witness's/);
});

test("of two equal copies, the page keeps the one with the proofs", async () => {
  const { data, keys } = CASES.listed;
  const given = await givenAfter(file(data), fromSite(JSON.stringify({ ...JSON.parse(data), ledger: undefined })));
  assert.equal((await resultOf(given, keys)).report.ledger, "listed");
});

test("the page takes a witness's key where it takes anything", { skip }, () =>
  visit(FROM_DISK, {}, async (page) => {
    const { data, keys, witnesses } = CASES.witnessed;
    const status = () => page.getAttribute("[data-ledger]", "data-ledger");
    await pick(page, data, keys[0]);
    assert.equal(await status(), "listed");
    await type(page, `Witness keys:\n${witnesses.join("\n")}`);
    assert.deepEqual([await verdictOf(page), await status()], ["deal_verified", "witnessed"]);
    await assertUsable(page);
    const bare = JSON.stringify({ ...JSON.parse(await saved(page, "#save-record")), ledger: 1 });
    await press(page, "#close-game");
    await pick(page, bare);
    assert.match(await page.innerText("#headline"), /no witness that you named/);
    await press(page, "#step-dropWitnesses");
    assert.deepEqual([await verdictOf(page), await status()], ["deal_verified", "unproved"]);
  }));

test("a proof holds only for its own leaf, index and size", async () => {
  const hash = (...parts) => createHash("sha256").update(Buffer.concat(parts.map((part) => Buffer.from(part)))).digest();
  const split = (size) => 2 ** Math.ceil(Math.log2(size) - 1);
  const rootOf = (leaves) => (leaves.length === 1 ? hash([0], leaves[0]) : hash([1], rootOf(leaves.slice(0, split(leaves.length))), rootOf(leaves.slice(split(leaves.length)))));
  function pathTo(index, leaves) {
    const at = split(leaves.length);
    if (leaves.length === 1) return [];
    return index < at ? [...pathTo(index, leaves.slice(0, at)), rootOf(leaves.slice(at))] : [...pathTo(index - at, leaves.slice(at)), rootOf(leaves.slice(0, at))];
  }
  for (let size = 1; size <= 13; size++) {
    const leaves = Array.from({ length: size }, (_, i) => Uint8Array.of(i));
    for (const [index, leaf] of leaves.entries()) {
      const proof = { index, size, root: rootOf(leaves).toString("hex"), path: pathTo(index, leaves).map((part) => part.toString("hex")) };
      const tries = [proof, { ...proof, index: index + 1 }, { ...proof, size: 2 * size + 1 }, { ...proof, path: [...proof.path, proof.root] }];
      assert.deepEqual(await Promise.all(tries.map((each) => isIncluded(leaf, each))), [true, false, false, false]);
    }
  }
});
