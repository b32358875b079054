// Answers each line of standard input, a case, with the JavaScript verifier's report, or a view with its move.
import { createInterface } from "node:readline";

import { blind1, verify, verifyDeal } from "../../web/src/index.js";

const bytes = (base64) => new Uint8Array(Buffer.from(base64, "base64"));

for await (const line of createInterface({ input: process.stdin })) {
  const { record, receipts, kind, view, ...trusted } = JSON.parse(line);
  if (view) {
    console.log(JSON.stringify(blind1(view)));
    continue;
  }
  const [verifier, evidence] = kind === "deal" ? [verifyDeal, "seen"] : [verify, "receipts"];
  const verifying = verifier(bytes(record), { ...trusted, [evidence]: receipts ? bytes(receipts) : undefined });
  console.log(JSON.stringify(await verifying.catch((error) => ({ verdict: `raised ${error.stack}` }))));
}
