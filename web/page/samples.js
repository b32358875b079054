// Two short games, and the key that signed them, which vouches for these two and nothing else.
import cheat from "./samples/cheat.json" with { type: "json" };
import honest from "./samples/honest.json" with { type: "json" };

export const SAMPLE_KEY = /** @type {string} */ (honest.events[0].operator);

/** @typedef {"honest" | "cheat"} SampleName */

/** @param {SampleName} name @returns {import("./given.js").Thing} */
export function sample(name) {
  const record = { honest, cheat }[name];
  return { kind: "record", data: JSON.stringify(record), game: record.receipts[0].game, from: "sample", name, hasEvidence: true };
}
