import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A path in the checkout. */
export const pathOf = (name) => fileURLToPath(new URL(`../../../${name}`, import.meta.url));

export const textOf = (name) => readFileSync(pathOf(name), "utf8");

export const linesOf = (name) => textOf(name).trim().split("\n").map((line) => JSON.parse(line));

export const CASES = linesOf("conformance/cases.jsonl");

/** A case's record, and the options that verify it. */
export function inputsOf(name) {
  const { record, keys, receipts } = CASES.find((other) => other.name === name);
  const read = (file) => readFileSync(pathOf(`conformance/${file}`));
  return [read(record), { keys, receipts: receipts ? read(receipts) : undefined }];
}

/** `got` without the members that `expected` lacks, since a report may gain members. */
export function narrowed(got, expected) {
  if (Array.isArray(got) && Array.isArray(expected)) return got.map((item, i) => narrowed(item, expected[i]));
  if (!got || !expected || typeof expected !== "object") return got;
  return Object.fromEntries(Object.keys(expected).map((name) => [name, narrowed(got[name], expected[name])]));
}

/** A turn that was timed out after 1 ms, in a round whose seed is withheld. */
export const EARLY_TIMEOUT = { record: textOf("web/test/data/early-timeout.json"), key: textOf("web/test/data/early-timeout.pub").trim() };

/** By name, each with its files read. */
export const LEDGER_CASES = Object.fromEntries(
  linesOf("conformance/ledger/cases.jsonl").map(({ name, record, receipts, witnesses = [], ...rest }) => {
    const path = pathOf(`conformance/ledger/${record}`);
    return [name, { ...rest, witnesses, path, data: readFileSync(path), receipts: receipts ? readFileSync(pathOf(`conformance/ledger/${receipts}`)) : undefined }];
  }),
);
