import { examine } from "./examine.js";

export { blind1 } from "./blind1/move.js";
export { Client } from "./client/client.js";
export { Refused, ServiceError, Untrusted } from "./client/errors.js";
export { Invite } from "./client/invite.js";
export { shuffle } from "./shuffle.js";
export { Unsupported } from "./signatures.js";

/** @typedef {import("./typedefs.js").Options} Options */
/** @typedef {import("./typedefs.js").Report} Report */
/** @typedef {import("./typedefs.js").GameEvent} GameEvent */
/** @typedef {import("./typedefs.js").Rules} Rules */
/** @typedef {import("./typedefs.js").Step} Step */
/** @typedef {import("./typedefs.js").View} View */
/** @typedef {import("./client/player.js").Move} Move */
/** @typedef {import("./client/store.js").Storage} Storage */

/**
 * Checks a record, or a player's evidence file. Whatever is wrong with a file is a verdict. It rejects only with
 * `Unsupported`, where WebCrypto lacks Ed25519, and with `TypeError` for a wrong call, such as a malformed key.
 * @param {Uint8Array | string} data UTF-8, or text.
 * @param {Options} [options]
 * @returns {Promise<Report>}
 */
export async function verify(data, options) {
  return (await examine(data, options)).report;
}
