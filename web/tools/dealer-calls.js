// Answers each line of standard input, a saved dealer or a table and some calls, with what the JavaScript `Dealer` makes of them.
import { createInterface } from "node:readline";

import { Dealer, OperatorKey, Refused } from "../src/index.js";

/** @param {unknown} error */
function refusal(error) {
  if (error instanceof Refused) return { refused: [error.code, error.reason, error.facts, error.message] };
  throw error;
}

for await (const line of createInterface({ input: process.stdin })) {
  const { key: [secretFile, publicFile], saved, table, calls } = JSON.parse(line);
  const key = await OperatorKey.load(secretFile, publicFile);
  const dealer = await (saved ? Dealer.load(key, saved) : Dealer.open(key, table)).catch(refusal);
  if (dealer instanceof Dealer) {
    // All at once, since calls that overlap must come out as if each had waited.
    const results = await Promise.all(calls.map((/** @type {any[]} */ [name, ...args]) => Reflect.get(dealer, name).apply(dealer, args).catch(refusal)));
    console.log(JSON.stringify({ results, saved: dealer.save() }));
  } else {
    console.log(JSON.stringify(dealer));
  }
}
