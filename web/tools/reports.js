// Answers each line of standard input, a case, with the JavaScript verifier's report, or a view with its move.
import { createInterface } from "node:readline";

import { blind1, verify } from "../src/index.js";

/** @param {string} base64 */
const bytes = (base64) => new Uint8Array(Buffer.from(base64, "base64"));

for await (const line of createInterface({ input: process.stdin })) {
  const { record, keys, receipts, view } = JSON.parse(line);
  if (view) {
    console.log(JSON.stringify(blind1(view)));
    continue;
  }
  const report = await verify(bytes(record), { keys, receipts: receipts ? bytes(receipts) : undefined }).catch((error) => ({
    verdict: `raised ${error.stack}`,
  }));
  console.log(JSON.stringify(report));
}
