// Ed25519 as libsodium checks it, and the operator's key: protocol.md section 3.
import { fromBase64, fromHex, toHex } from "./bytes.js";
import { encode } from "./encoding.js";
import { hashing, sha256Hex, signing, verifying } from "./primitives.js";

export { fromBase64 };
export { Unsupported } from "./primitives.js";

/** @typedef {import("./primitives.js").Verify} PublicKey */
/** @typedef {import("./primitives.js").Sign} PrivateKey */

const P = 2n ** 255n - 19n;
const GROUP_ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;
const ORDER_8_Y = 0x7a03ac9277fdc74ec6cc392cfa53202a0f67100d760b3cba4fd84d3d706a17c7n;
const SMALL_ORDER_YS = [0n, 1n, P - 1n, ORDER_8_Y, P - ORDER_8_Y];

/** @param {Uint8Array} bytes */
const littleEndian = (bytes) => BigInt(`0x${toHex(bytes.slice().reverse())}`);

/** @param {Uint8Array} point A key, or the R of a signature. */
function isWeak(point) {
  const y = BigInt.asUintN(255, littleEndian(point));
  return y >= P || SMALL_ORDER_YS.includes(y);
}

/**
 * @param {string} hex A public key of 32 bytes.
 * @returns {Promise<PublicKey | null>} Null for a key under which no signature is good.
 */
export async function importKey(hex) {
  const bytes = fromHex(hex);
  return isWeak(bytes) ? null : (await verifying()).verifier(bytes);
}

/**
 * @param {PublicKey | null} key From `importKey`.
 * @param {string} tag
 * @param {unknown} value
 * @param {string} sig 64 bytes in hex.
 */
export const isSigned = (key, tag, value, sig) => isSignature(key, encode(tag, value), sig);

/** The same, of any message. @param {PublicKey | null} key @param {Uint8Array<ArrayBuffer>} message @param {string} sig */
export async function isSignature(key, message, sig) {
  const bytes = fromHex(sig);
  if (!key || isWeak(bytes.subarray(0, 32)) || littleEndian(bytes.subarray(32)) >= GROUP_ORDER) return false;
  return key(message, bytes);
}

/** @param {string} secret 32 bytes in hex. */
export async function keyPair(secret) {
  const { sign: privateKey, publicKey } = await (await signing()).signer(fromHex(secret));
  return { privateKey, publicKey: toHex(publicKey) };
}

/**
 * @param {PrivateKey} privateKey
 * @param {string} tag
 * @param {unknown} value
 */
export async function sign(privateKey, tag, value) {
  return toHex(await privateKey(encode(tag, value)));
}

/** Throws `Unsupported` unless hashes and signatures can be checked here. */
export async function requireEd25519() {
  await Promise.all([hashing(), verifying()]);
}

/** The name in the key of a game that a player's own device ran. */
export const LOCAL_OPERATOR = "this-device";

/** A signed note's signature types. */
const TYPES = { operator: 0x01, witness: 0x04 };
const VERIFIER_KEY = /^([!-*,-~]{1,128})\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})$/;

/**
 * @param {unknown} text @param {number} type
 * @returns {Promise<string | null>} The public key in hex, or null unless `text` is a key of that type with the right id.
 */
async function parseKey(text, type) {
  const match = typeof text === "string" && VERIFIER_KEY.exec(text);
  if (!match) return null;
  const publicKey = toHex(fromBase64(match[2]).subarray(1));
  return (await writeOperatorKey(match[1], publicKey, type)) === text ? publicKey : null;
}

/** @param {unknown} text */
export const parseOperatorKey = (text) => parseKey(text, TYPES.operator);

/** @param {unknown} text */
export const parseWitnessKey = (text) => parseKey(text, TYPES.witness);

/**
 * An operator's key as it is published.
 * @param {string} name
 * @param {string} publicKey 32 bytes in hex.
 */
export async function writeOperatorKey(name, publicKey, type = TYPES.operator) {
  const typed = String.fromCharCode(type, ...fromHex(publicKey));
  const hashed = Uint8Array.from(`${name}\n${typed}`, (letter) => letter.charCodeAt(0));
  return `${name}+${(await sha256Hex(hashed)).slice(0, 8)}+${btoa(typed)}`;
}
