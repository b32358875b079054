// An app's notes in a link, as `&seen=NOTES`: deal.md section 3.
import { fromBase64 } from "../core/keys.js";

/** The notes, even where an app has escaped what surrounds them; or a link that was cut inside the word `seen`. */
const SEEN = /(?<![a-z])seen(?:=|%(?:25)*3d|&#61;|\\u003d)([\w-]*)(?:=|%(?:25)*3d)*|(?:&|&amp;|%(?:25)*26)(?:seen|see|se|s)(?![\w=%-])/gi;

/** @param {string} encoded */
function decoded(encoded) {
  try {
    return fromBase64(encoded.replaceAll("-", "+").replaceAll("_", "/"));
  } catch {
    return new Uint8Array();
  }
}

/**
 * Parts a text into its notes and the rest. Damaged notes are still notes, which the verifier then cannot read.
 * @param {string} typed
 * @returns {{rest: string, notes: Uint8Array | null}}
 */
export function splitNotes(typed) {
  const text = typed.replace(/\p{Cf}/gu, "");
  const [encoded, other] = new Set([...text.matchAll(SEEN)].map((found) => found[1] ?? ""));
  if (encoded === undefined) return { rest: typed, notes: null };
  return { rest: text.replace(SEEN, " "), notes: decoded(other === undefined ? encoded : "") };
}

/** @param {string} link To a game. @param {object} seen */
export function withNotes(link, seen) {
  const bytes = new TextEncoder().encode(JSON.stringify(seen));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${link}&seen=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}
