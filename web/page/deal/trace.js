// How one card of a revealed round got to its place. It shuffles again when asked, so a long deal costs nothing until then.
import { traceShuffle } from "../../src/core/shuffle.js";
import { journey } from "../journey.js";

/**
 * @param {string[]} deck @param {import("./outcome.js").Workings} workings
 * @param {{round: number, k: number, position: number}} place In the round's shuffle `k`.
 */
export async function traceCard(deck, { seeds, entropy, reshuffled }, { round, k, position }) {
  const before = k === 0 ? deck : reshuffled[round - 1][k - 1];
  const { cards: starts, swaps } = await traceShuffle(before.keys(), { seed: seeds[round - 1], entropy, round, k });
  const start = starts[position];
  return { card: before[start], start, moves: journey(swaps, start) };
}
