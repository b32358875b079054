// For each key on standard input, verifies the records named in the arguments and prints their verdicts.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { verify } from "../src/index.js";

const paths = process.argv.slice(2);
const records = paths.map((path) => new Uint8Array(readFileSync(path)));

for await (const key of createInterface({ input: process.stdin })) {
  const verdicts = new Set();
  for (const record of records) verdicts.add((await verify(record, { keys: [key] })).verdict);
  console.log([...verdicts].join());
}
