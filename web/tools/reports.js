// Answers each line of standard input, a case, with the JavaScript verifier's report, or a view with its move.
import { createInterface } from "node:readline";

import { blind1, verify, verifyDeal } from "../src/index.js";

/** @param {string} base64 */
const bytes = (base64) => new Uint8Array(Buffer.from(base64, "base64"));

for await (const line of createInterface({ input: process.stdin })) {
  const { record, keys, receipts, kind, view } = JSON.parse(line);
  if (view) {
    console.log(JSON.stringify(blind1(view)));
    continue;
  }
  const kept = receipts ? bytes(receipts) : undefined;
  const verifying = kind === "deal" ? verifyDeal(bytes(record), { keys, seen: kept }) : verify(bytes(record), { keys, receipts: kept });
  const report = await verifying.catch((error) => ({ verdict: `raised ${error.stack}` }));
  console.log(JSON.stringify(report));
}
