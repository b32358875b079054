import { readFileSync } from "node:fs";

import { linesOf, pathOf } from "./conformance.js";

export const DEAL_CASES = linesOf("conformance/deal/cases.jsonl");

export const dealCase = (name) => DEAL_CASES.find((other) => other.name === name);

/** A deal case's record, and the options that `verifyDeal` takes for it. */
export function dealInputsOf(name) {
  const { record, keys, receipts } = dealCase(name);
  const read = (file) => readFileSync(pathOf(`conformance/deal/${file}`));
  return [read(record), { keys, seen: receipts ? read(receipts) : undefined }];
}
