// Pass 2: is this what the operator signed?
import { without } from "./bytes.js";
import { Fault } from "./fault.js";
import { importKey, isSigned } from "./signatures.js";

/** @import { Evidence } from "./read.js" */
/** @import { Receipt } from "./typedefs.js" */

/**
 * @param {Record<string, any>} event
 * @param {number} n Its position.
 * @param {string | null} prev The hash of the event before it.
 */
export function checkLink(event, n, prev) {
  if (event.n !== n) throw new Fault("broken_chain", "wrong_position", { event: n }).at(n);
  if (event.prev !== prev) throw new Fault("broken_chain", "wrong_prev", { event: n }).at(n);
}

/**
 * @param {CryptoKey | null} operatorKey
 * @param {Receipt} receipt
 */
export function isReceiptSigned(operatorKey, receipt) {
  return isSigned(operatorKey, "receipt", without(receipt, ["sig"]), receipt.sig);
}

/**
 * @param {Evidence} evidence
 * @param {string[]} hashes Of its events.
 * @param {string[]} keys Those that the user named.
 */
export async function authenticate({ events, seal, operator, publicKey, receipts }, hashes, keys) {
  events.forEach((event, n) => checkLink(event, n, hashes[n - 1] ?? null));
  const key = await importKey(publicKey);
  if (!(await isSigned(key, "seal", hashes.at(-1), seal))) throw new Fault("bad_seal", "bad_seal");
  if (keys.length > 0 && !keys.includes(operator)) throw new Fault("wrong_operator", "wrong_operator");
  receipts.forEach(({ game }, index) => {
    if (game !== hashes[0]) throw new Fault("wrong_game", "wrong_game", { number: index + 1, game });
  });
  const signed = await Promise.all(receipts.map((receipt) => isReceiptSigned(key, receipt)));
  if (signed.includes(false)) throw new Fault("bad_receipt", "bad_receipt", { number: signed.indexOf(false) + 1 });
}
