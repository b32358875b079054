// The hash chain that makes one seal cover every event, and the commitments to seeds: protocol.md section 4.
import { digest } from "./encoding.js";
import { Fault } from "./faults.js";

/** @type {(events: object[]) => Promise<string[]>} */
export const hashEvents = (events) => Promise.all(events.map((event) => digest("event", event)));

/**
 * @param {Record<string, any>} event
 * @param {number} n Its position.
 * @param {string | null} prev The hash of the event before it.
 */
export function checkLink(event, n, prev) {
  if (event.n !== n) throw new Fault("broken_chain", "wrong_position", { event: n }).at(n);
  if (event.prev !== prev) throw new Fault("broken_chain", "wrong_prev", { event: n }).at(n);
}

/** @type {(round: number, seed: string) => Promise<string>} */
export const roundCommitment = (round, seed) => digest("round-seed", [round, seed]);

/**
 * @param {number} round
 * @param {string} seed
 * @param {string[]} commitments Event 0's.
 * @returns {Promise<Fault | null>} A fault, unless the seed is the one that was committed to.
 */
export async function openRoundSeed(round, seed, commitments) {
  if ((await roundCommitment(round, seed)) === commitments[round - 1]) return null;
  return new Fault("bad_commitment", "other_round_seed", { of_round: round });
}
