// The ledger's proofs that a seat keeps with its evidence.

import { LOCK } from "../hand/log.js";
import { readProof } from "../ledger/proofs.js";
import { ledgerStatus, originOf } from "../ledger/status.js";

/** @import { Log } from "../hand/log.js" */
/**
 * @typedef {object} Proofs Good ones, of a game's lock, or of its lock and its closing.
 * @property {Record<string, string>} texts A record's `ledger` member.
 * @property {number} count
 * @property {string | null} origin
 * @property {boolean} isCosigned A seat knows no witness's key, so this is only what the lines claim.
 */

/** In characters. An operator must not be able to make the evidence too large to verify. */
const LONGEST_PROOF = 20_000;

/** @type {Proofs} */
export const NO_PROOFS = { texts: {}, count: 0, origin: null, isCosigned: false };

/** How many entries the game should have in a ledger by now. @param {Log} log */
export const entriesDue = (log) => (log.lock ? 1 + Number(log.isOver) : 0);

/**
 * As much as `ledger`, which may be anything, proves of a seat's events under their own key or one of `keys`.
 * @param {any} ledger @param {Log} log @param {string[]} [keys]
 * @returns {Promise<Proofs>}
 */
export async function proofsIn(ledger, log, keys) {
  for (let count = entriesDue(log); ledger && count > 0; count--) {
    const texts = Object.fromEntries(["locked", "closed"].slice(0, count).map((name) => [name, ledger[name]]));
    const record = { events: count > 1 ? log.events : log.events.slice(0, LOCK + 1), hashes: log.hashes, document: { ledger: texts } };
    if (Object.values(texts).every((text) => text?.length <= LONGEST_PROOF) && (await ledgerStatus(record, keys)) !== "unproved") {
      const isCosigned = Object.values(texts).every((text) => readProof(text)?.signatures.some(({ name }) => !log.open.operator.startsWith(`${name}+`)));
      return { texts, count, origin: originOf(texts), isCosigned };
    }
  }
  return NO_PROOFS;
}

/** Those found, if they prove more entries, or the same ones in the same ledger with the first cosignatures. @param {Proofs} kept @param {Proofs} found */
export function better(kept, found) {
  const isNewlyCosigned = found.count === kept.count && found.origin === kept.origin && found.isCosigned && !kept.isCosigned;
  return found.count > kept.count || isNewlyCosigned ? found : kept;
}
