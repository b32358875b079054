// A link to a result, and what it carries beside its game: protocol.md section 8. The twin of fairdeal/inputs/links.py.
import { fromBase64 } from "../core/keys.js";
import { BadInput, cleaned, unspaced } from "./text.js";

/** Each of these, even where an app has escaped it. */
const EQUALS = /(?:=|%(?:25)*3d|&#61;|\\u003d)/.source;
const AND = /(?:&amp;|&|%(?:25)*26(?:amp;|amp%3b)?|\\u0026)/.source;
const FIRST_PARAMETER = new RegExp(`saw${EQUALS}fault${AND}`, "gi");
/** In cleaned text with no white space. Cleaning takes an = at the end of a line for mail's. */
const SAW_FAULT = /saw=fault|[#?&*]sawfault/i;

/**
 * Text as the reader of a game's id sees it, on one line. What is too long for that reader names no game.
 * @param {string} text
 */
function joined(text) {
  try {
    return unspaced(cleaned(text));
  } catch (error) {
    if (error instanceof BadInput) return "";
    throw error;
  }
}

/** @param {string} encoded */
function decoded(encoded) {
  try {
    return fromBase64(encoded.replaceAll("-", "+").replaceAll("_", "/"));
  } catch {
    return new Uint8Array();
  }
}

/** @param {object} value */
function encoded(value) {
  const bytes = new TextEncoder().encode(JSON.stringify(value));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * Takes one parameter out of a text. A link that was cut inside its name, and two values that differ, leave no bytes.
 * @param {string} text @param {string} name
 * @returns {[rest: string, value: Uint8Array | null]}
 */
function take(text, name) {
  const starts = [...name].map((_, index) => name.slice(0, index + 1)).join("|");
  const parameter = new RegExp(`(^|[^a-z])${name}${EQUALS}([\\w-]*)${EQUALS}*|${AND}(?:${starts})(?![\\w%-]|${EQUALS})`, "gi");
  const [value, other] = new Set([...text.matchAll(parameter)].map((found) => found[2] ?? ""));
  return [text.replace(parameter, "$1 "), value === undefined ? null : decoded(other === undefined ? value : "")];
}

/**
 * Whether the parameter is still there, in a form that could not be taken out. JSON in base64 starts `ey`.
 * @type {(line: string, name: string) => boolean}
 */
const isMangled = (line, name) => new RegExp(`&${name}(?:=|ey)`, "i").test(line);

/** @param {Uint8Array} receipt */
function receiptsFile(receipt) {
  const [before, after] = ['{"format":"fairdeal/1 receipts","receipts":[', "]}"].map((text) => new TextEncoder().encode(text));
  return Uint8Array.from([...before, ...receipt, ...after]);
}

/**
 * Parts a text into what its link carries, and the `rest`, which is for `readGame`.
 * Damaged notes or receipts are never dropped: they become bytes that the verifier cannot read.
 * @param {string} typed
 * @returns {{rest: string, notes: Uint8Array | null, receipts: Uint8Array | null, sawFault: boolean}}
 */
export function readLink(typed) {
  const plain = typed.replace(/\p{Cf}/gu, "");
  const [withoutNotes, seen] = take(plain, "seen");
  const [text, given] = take(withoutNotes, "receipt");
  const [line, rest] = [joined(text), text.replace(FIRST_PARAMETER, "")];
  const [notes, receipt] = [isMangled(line, "seen") ? new Uint8Array() : seen, isMangled(line, "receipt") ? new Uint8Array() : given];
  return { rest: rest === plain ? typed : rest, notes, receipts: receipt && receiptsFile(receipt), sawFault: SAW_FAULT.test(line) };
}

/**
 * @param {string} page Its address, with no `#`.
 * @param {{game: string, sawFault?: boolean, receipt?: object | null, seen?: object | null}} result
 */
export function writeLink(page, { game, sawFault, receipt, seen }) {
  const parts = [sawFault && "saw=fault", `game=${game}`, receipt && `receipt=${encoded(receipt)}`, seen && `seen=${encoded(seen)}`];
  return `${page}#${parts.filter(Boolean).join("&")}`;
}
