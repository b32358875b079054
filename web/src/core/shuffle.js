// From the seeds to the order of the cards: protocol.md section 5.
import { fromHex } from "./bytes.js";
import { encode } from "./encoding.js";
import { hashing } from "./primitives.js";
import { count, hash, integer, roundSeed } from "./shapes.js";

/**
 * @typedef {object} Source
 * @property {string} seed The round's seed, 96 bytes in hex.
 * @property {string} entropy 32 bytes in hex.
 * @property {number} [round] From 1, the default.
 * @property {number} [k] 0, the default, for the deal, and 1 to 5 for the rebuilt stocks.
 */
/**
 * The cards at `i` and `j` change places, where `j` is `byte` modulo `i + 1`.
 * @typedef {{i: number, j: number, byte: number, thrownAway: number[]}} ShuffleSwap
 */

/** @param {string} seed */
export async function hmacUnder(seed) {
  const hmac = await (await hashing()).hmacSha512(fromHex(seed));
  return (/** @type {string} */ tag, /** @type {unknown} */ value) => hmac(encode(tag, value));
}

/**
 * @template Card
 * @param {Iterable<Card>} cards
 * @param {Source} source
 * @returns {Promise<{cards: Card[], swaps: ShuffleSwap[]}>}
 */
export async function traceShuffle(cards, { seed, entropy, round = 1, k = 0 }) {
  if (!roundSeed.fits(seed)) throw new TypeError("seed must be 96 bytes in lower-case hex");
  if (!hash.fits(entropy)) throw new TypeError("entropy must be 32 bytes in lower-case hex");
  if (!integer(1).fits(round)) throw new TypeError("round must be a whole number from 1");
  if (!count.fits(k)) throw new TypeError("k must be a whole number from 0");
  const shuffled = [...cards];
  if (shuffled.length > 256) throw new RangeError("one byte picks among at most 256 cards");
  const hmac = await hmacUnder(seed);
  const swaps = [];
  /** @type {number[]} */
  const bytes = [];
  let block = 0;
  for (let i = shuffled.length - 1; i > 0; i--) {
    const thrownAway = [];
    let byte;
    for (;;) {
      if (bytes.length === 0) bytes.push(...(await hmac("shuffle", [entropy, round, k, block++])));
      byte = /** @type {number} */ (bytes.shift());
      if (byte < 256 - (256 % (i + 1))) break;
      thrownAway.push(byte);
    }
    const j = byte % (i + 1);
    [shuffled[i], shuffled[j]] = [shuffled[j], shuffled[i]];
    swaps.push({ i, j, byte, thrownAway });
  }
  return { cards: shuffled, swaps };
}

/**
 * @template Card
 * @param {Iterable<Card>} cards At most 256, which are not changed.
 * @param {Source} source
 * @returns {Promise<Card[]>}
 */
export async function shuffle(cards, source) {
  return (await traceShuffle(cards, source)).cards;
}
