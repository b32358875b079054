// What a record's `ledger` member proves: "Verifying" in ledger.md. It is outside the seal, so it never accuses.
import { digest, encode } from "../core/encoding.js";
import { GAME as DEAL } from "../deal/events.js";
import { LOCK } from "../hand/log.js";
import { isIncluded, isSignedByOneOf, readProof } from "./proofs.js";

/** @typedef {"listed" | "witnessed" | "unproved"} LedgerStatus */
/** @typedef {Pick<import("../verification/record.js").SealedRecord, "events" | "hashes"> & {document: Record<string, any>}} Listed An authentic record. */

const CLOSINGS = new Map([["end", "ended"], ["abort", "aborted"]]);

/** The entries that a record should have, each with the name of its proof. @param {Listed} record @returns {Promise<[string, Uint8Array][]>} */
async function entriesOf({ events, hashes }) {
  const lock = events[0].rules?.game === DEAL ? 0 : LOCK;
  if (!["open", "join", "bot"].includes(events[lock]?.type)) return [];
  const game = await digest("ledger-game", hashes[0]);
  const entry = async (/** @type {string} */ kind, /** @type {number} */ n) => encode("ledger", { kind, game, head: await digest("ledger-head", hashes[n]), at: events[n].at ?? null });
  const closing = CLOSINGS.get(events[events.length - 1].type);
  return [["locked", await entry("locked", lock)], ...(closing ? [/** @type {[string, Uint8Array]} */ (["closed", await entry(closing, events.length - 1)])] : [])];
}

/** The ledger's name, as a proof claims it. @param {unknown} ledger A record's member. */
export const originOf = (ledger) => readProof(/** @type {any} */ (ledger)?.locked)?.origin ?? null;

/** @param {Listed} record @param {string[]} [keys] Trusted beside the record's own. @param {string[]} [witnesses] @returns {Promise<LedgerStatus>} */
export async function ledgerStatus(record, keys = [], witnesses = []) {
  const { ledger } = record.document;
  const { operator } = record.events[0];
  const origin = originOf(ledger);
  if (/^(.*)\/ledger\/[0-9a-f]{16}$/.exec(origin ?? "")?.[1] !== operator.split("+")[0]) return "unproved";
  const texts = new Set();
  const cosigned = [];
  for (const [name, leaf] of await entriesOf(record)) {
    const proof = readProof(ledger[name]);
    if (!proof || !(await isIncluded(leaf, proof)) || !(await isSignedByOneOf(proof, [operator, ...keys]))) return "unproved";
    texts.add(proof.text);
    cosigned.push(await isSignedByOneOf(proof, witnesses));
  }
  if (texts.size !== 1 || cosigned.includes(null)) return "unproved";
  return cosigned.every(Boolean) ? "witnessed" : "listed";
}
