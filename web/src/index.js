import { isObject } from "./core/encoding.js";
import { requireEd25519 } from "./core/keys.js";
import { readKey, readWitnesses } from "./inputs/keys.js";
import { examine, examineDeal } from "./verification/verifier.js";

export * from "./app/index.js";
export { blind1 } from "./hand/blind1/move.js";
export { Client } from "./client/client.js";
export { Refused, ServiceError, Untrusted } from "./client/errors.js";
export { Invite } from "./client/invite.js";
export { shuffle } from "./core/shuffle.js";
export { Unsupported } from "./core/keys.js";
export { Dealer } from "./dealer.js";
export { OperatorKey } from "./operator-key.js";

/** @typedef {import("./verification/verifier.js").Options} Options */
/** @typedef {import("./verification/report.js").Report} Report */
/** @typedef {import("./verification/report.js").DealReport} DealReport */
/** @typedef {import("./deal/log.js").Deal} Deal */
/** @typedef {import("./deal/log.js").DealtRound} DealtRound */
/** @typedef {import("./hand/typedefs.js").GameEvent} GameEvent */
/** @typedef {import("./hand/typedefs.js").Rules} Rules */
/** @typedef {import("./hand/typedefs.js").Step} Step */
/** @typedef {import("./hand/typedefs.js").View} View */
/** @typedef {import("./client/player.js").Move} Move */
/** @typedef {import("./client/store.js").Storage} Storage */
/**
 * @typedef {object} DealOptions
 * @property {string[]} [keys] The operator keys that the user trusts. With none, no deal is `deal_verified`.
 * @property {Options["witnesses"]} [witnesses]
 * @property {Uint8Array | string} [seen] An app's notes as JSON, used in place of the record's own.
 * @property {Options["onProgress"]} [onProgress]
 */

/** @type {(data: unknown) => boolean} */
const isFile = (data) => typeof data === "string" || ArrayBuffer.isView(data);

/**
 * Checks a record, or a player's evidence file. Whatever is wrong with a file is a verdict. It rejects only with
 * `Unsupported`, where no cryptography works, and with `TypeError` for a wrong call, such as a malformed key.
 * A deal is `unreadable`: see `verifyDeal`.
 * @param {Uint8Array | string} data UTF-8, or text.
 * @param {Options} [options]
 * @returns {Promise<Report>}
 */
export async function verify(data, options = {}) {
  const trusted = await checkedCall(data, options);
  const { receipts, onProgress } = options;
  if (!isFile(receipts ?? "")) throw new TypeError("receipts must be a Uint8Array or a string");
  return (await examine(data, { ...trusted, receipts, onProgress })).report;
}

/**
 * Checks a deal's record and, if given, an app's notes. It says nothing of moves or scores, and a whole game is
 * `unreadable`. It rejects only where `verify` does.
 * @param {Uint8Array | string} data UTF-8, or text.
 * @param {DealOptions} [options]
 * @returns {Promise<DealReport>}
 */
export async function verifyDeal(data, options = {}) {
  const trusted = await checkedCall(data, options);
  const { seen, onProgress } = options;
  // Notes under another name would go unchecked, and the verdict would not say so.
  const unknown = Object.keys(options).find((name) => !["keys", "witnesses", "seen", "onProgress"].includes(name));
  if (unknown !== undefined) throw new TypeError(`verifyDeal has no option '${unknown}': it takes keys, witnesses, seen (an app's notes) and onProgress`);
  if (!isFile(seen ?? "")) throw new TypeError("seen must be a Uint8Array or a string, such as JSON.stringify(notes)");
  return (await examineDeal(data, { ...trusted, receipts: seen, onProgress })).report;
}

/**
 * The operators' keys and the witnesses', read.
 * @param {unknown} data
 * @param {unknown} options
 */
async function checkedCall(data, options) {
  await requireEd25519();
  if (!isObject(options)) throw new TypeError("the options must be an object, such as { keys: [key] }");
  const { keys = [], witnesses = [] } = options;
  // Under another name they would go unchecked, and the verdict would not say so.
  if ("witness" in options) throw new TypeError("the option is witnesses, an array");
  if (!isFile(data)) throw new TypeError("the record must be a Uint8Array or a string");
  if (!Array.isArray(keys)) throw new TypeError("keys must be an array of operators' keys");
  if (!Array.isArray(witnesses)) throw new TypeError("witnesses must be an array of witnesses' keys");
  return { keys: await Promise.all([...keys].map(readKey)), witnesses: (await Promise.all([...witnesses].map((text) => readWitnesses(text)))).flat() };
}
