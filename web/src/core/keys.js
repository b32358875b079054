// Ed25519 as libsodium checks it, and the operator's key: protocol.md section 3.
import { encode, fromHex, toHex } from "./encoding.js";

/** This browser or runtime cannot check Ed25519 signatures, so there is no verdict. */
export class Unsupported extends Error {
  name = "Unsupported";

  /** @param {ErrorOptions} [options] */
  constructor(options) {
    super("this browser or runtime has no working Ed25519 in WebCrypto, so it cannot check a game", options);
  }
}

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
 * @returns {Promise<CryptoKey | null>} Null for a key under which no signature is good.
 */
export async function importKey(hex) {
  const bytes = fromHex(hex);
  if (isWeak(bytes)) return null;
  try {
    return await crypto.subtle.importKey("raw", bytes, "Ed25519", false, ["verify"]);
  } catch (error) {
    if (error instanceof Error && error.name === "DataError") return null; // Not a point on the curve.
    throw new Unsupported({ cause: error });
  }
}

/**
 * @param {CryptoKey | null} key
 * @param {Uint8Array<ArrayBuffer>} message
 * @param {string} sig
 */
async function isGood(key, message, sig) {
  const bytes = fromHex(sig);
  if (!key || isWeak(bytes.subarray(0, 32)) || littleEndian(bytes.subarray(32)) >= GROUP_ORDER) return false;
  return crypto.subtle.verify("Ed25519", key, bytes, message);
}

/**
 * @param {CryptoKey | null} key From `importKey`.
 * @param {string} tag
 * @param {unknown} value
 * @param {string} sig 64 bytes in hex.
 */
export function isSigned(key, tag, value, sig) {
  return isGood(key, encode(tag, value), sig);
}

const PKCS8_ED25519 = "302e020100300506032b657004220420";

/** @type {(base64: string) => Uint8Array<ArrayBuffer>} */
export const fromBase64 = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/** @param {string} secret 32 bytes in hex. */
export const keyPair = (secret) => keyPairInPkcs8(fromHex(PKCS8_ED25519 + secret));

/** @param {Uint8Array<ArrayBuffer>} pkcs8 */
export async function keyPairInPkcs8(pkcs8) {
  const privateKey = await crypto.subtle.importKey("pkcs8", pkcs8, "Ed25519", true, ["sign"]);
  const { x = "" } = await crypto.subtle.exportKey("jwk", privateKey);
  return { privateKey, publicKey: toHex(fromBase64(x.replaceAll("-", "+").replaceAll("_", "/"))) };
}

/**
 * @param {CryptoKey} privateKey
 * @param {string} tag
 * @param {unknown} value
 */
export async function sign(privateKey, tag, value) {
  return toHex(await crypto.subtle.sign("Ed25519", privateKey, encode(tag, value)));
}

// RFC 8032 section 7.1, test 2: a signature of the one byte 0x72.
const KNOWN_KEY = "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c";
const KNOWN_SIG =
  "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da" +
  "085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00";

/** Throws `Unsupported` unless WebCrypto accepts a known good signature and refuses a known bad one. */
export async function requireEd25519() {
  let good, bad;
  try {
    const key = await importKey(KNOWN_KEY);
    [good, bad] = await Promise.all([0x72, 0x73].map((byte) => isGood(key, Uint8Array.of(byte), KNOWN_SIG)));
  } catch (cause) {
    throw new Unsupported({ cause });
  }
  if (!good || bad) throw new Unsupported();
}

const OPERATOR_KEY = /^([!-*,-~]{1,128})\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})$/;

/**
 * @param {unknown} text
 * @returns {Promise<string | null>} The public key in hex, or null unless `text` is an operator's key with the right id.
 */
export async function parseOperatorKey(text) {
  const match = typeof text === "string" && OPERATOR_KEY.exec(text);
  if (!match) return null;
  const publicKey = toHex(fromBase64(match[2]).subarray(1));
  return (await writeOperatorKey(match[1], publicKey)) === text ? publicKey : null;
}

/**
 * An operator's key as it is published.
 * @param {string} name
 * @param {string} publicKey 32 bytes in hex.
 */
export async function writeOperatorKey(name, publicKey) {
  const typed = String.fromCharCode(1, ...fromHex(publicKey));
  const hashed = Uint8Array.from(`${name}\n${typed}`, (letter) => letter.charCodeAt(0));
  return `${name}+${toHex(await crypto.subtle.digest("SHA-256", hashed)).slice(0, 8)}+${btoa(typed)}`;
}
