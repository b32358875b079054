#!/usr/bin/env node
// The command of protocol.md section 8, for games and for deals.
import { existsSync, readFileSync } from "node:fs";

import { Fault } from "../src/core/faults.js";
import { withoutSecrets, withoutTokens } from "../src/inputs/games.js";
import { inAscii, printable } from "../src/messages/escaping.js";
import { blankDealReport, blankReport } from "../src/verification/report.js";
import { examineEither } from "../src/verification/verifier.js";
import { HELP, namedKeys, parseCall, USAGE, WrongCall } from "./call.js";
import { readBounded } from "./files.js";
import { plainReport } from "./plain.js";

const STATUS = { verified: 0, deal_verified: 0, tampered: 1, violation: 1, mismatch: 1, unreadable: 2, unconfirmed: 3 };
const WORST_FIRST = [1, 2, 3, 0];

/**
 * @param {string} file
 * @param {{keys: string[], witnesses: string[]}} trusted
 * @param {Uint8Array | Fault | undefined} receipts
 * @param {import("../src/verification/record.js").Kind} [only]
 */
async function check(file, trusted, receipts, only) {
  const blank = only === "deal" ? blankDealReport : blankReport;
  const notOpened = (/** @type {Fault} */ { code, reason, message }, /** @type {string} */ name, facts = {}) =>
    blank("unreadable", [{ code, event: null, message: `${name} cannot be opened: ${message}.`, reason, facts }]);
  const record = await readBounded(file);
  if (record instanceof Fault) return notOpened(record, "This file");
  if (receipts instanceof Fault) return notOpened(receipts, "The receipts file", { file: "receipts" });
  return (await examineEither(record, { ...trusted, receipts, only })).report;
}

let readerLeft = false;

/** A reader that has left, such as `head`, has lost nothing, and the exit status still speaks for every record. @param {string} text */
async function print(text) {
  if (readerLeft) return;
  /** @type {NodeJS.ErrnoException | null | undefined} */
  const error = await new Promise((resolve) => process.stdout.write(`${text}\n`, resolve));
  readerLeft = error?.code === "EPIPE";
  if (error && !readerLeft) throw new Error(`the report could not be written (${error.message})`);
}

/** @returns {Promise<number>} The exit status. */
async function main() {
  const call = parseCall(process.argv.slice(2));
  if (call.help || call.version) {
    const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
    await print(call.help ? HELP : `fairdeal-verify ${version}`);
    return 0;
  }
  const trusted = { keys: await namedKeys("key", call.keys), witnesses: await namedKeys("witness", call.witnesses) };
  const receipts = call.receipts === undefined ? undefined : await readBounded(call.receipts);
  const statuses = new Set();
  for (const name of call.records) {
    const report = await check(name, trusted, receipts, call.only);
    const file = existsSync(name) ? name : withoutTokens(withoutSecrets(name), call.records);
    await print(call.json ? inAscii(JSON.stringify({ ...report, file })) : plainReport(file, report));
    statuses.add(STATUS[report.verdict]);
  }
  return WORST_FIRST.find((status) => statuses.has(status)) ?? 2;
}

// A failed write is handled in `print`. Without these listeners it would also end the process with a stack trace.
process.stdout.on("error", () => {});
process.stderr.on("error", () => {});

process.exitCode = await main().catch((error) => {
  process.stderr.write(`${error instanceof WrongCall ? `${USAGE}\n` : ""}fairdeal-verify: ${printable(withoutTokens(error.message, process.argv))}\n`);
  return 2;
});
