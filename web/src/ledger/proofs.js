// A proof that a leaf is in a signed tree: C2SP's tlog-proof, tlog-checkpoint, signed-note and tlog-cosignature.
// Each value has one spelling, so that all verifiers read alike.
import { fromBase64, fromHex, toHex } from "../core/bytes.js";
import { importKey, isSignature } from "../core/keys.js";
import { sha256Hex } from "../core/primitives.js";

/**
 * @typedef {object} Proof Hashes are in hex.
 * @property {number} index
 * @property {string[]} path
 * @property {string} text The checkpoint's three lines.
 * @property {string} origin
 * @property {number} size
 * @property {string} root
 * @property {{name: string, hex: string}[]} signatures Each starts with its key's id.
 */

const MOST_CHARACTERS = 1_000_000;
const PROOF = /^c2sp\.org\/tlog-proof@v1\n(?:extra ([^\n]*)\n)?index (0|[1-9]\d{0,15})\n((?:[^\n]{44}\n)*)\n(([^\n]+)\n(0|[1-9]\d{0,15})\n([^\n]{44})\n)\n((?:[^\n]+\n){1,100})$/;
const SIGNATURE_LINE = /^— ([^+\p{White_Space}]+) (.{8,})$/u;
const NOT_IN_A_NOTE = /[^\n -\ud7ff\ue000-\u{10ffff}]/u;

const utf8 = new TextEncoder();

/** Null unless it is base64 as an encoder writes it. @param {string} text */
function hexOf(text) {
  return text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text) && btoa(atob(text)) === text ? toHex(fromBase64(text)) : null;
}

/** Null if it is malformed. Nothing is checked yet. @param {unknown} proof @returns {Proof | null} */
export function readProof(proof) {
  const parts = typeof proof === "string" && proof.length <= MOST_CHARACTERS && !NOT_IN_A_NOTE.test(proof) && PROOF.exec(proof);
  if (!parts) return null;
  const [, extra = "", index, pathLines, text, origin, size, rootLine, signatureLines] = parts;
  const [root, ...path] = [rootLine, ...pathLines.split("\n").slice(0, -1)].map((line) => hexOf(line) ?? "");
  const signatures = signatureLines.split("\n").slice(0, -1).map((line) => {
    const [, name, data = "?"] = SIGNATURE_LINE.exec(line) ?? [];
    return { name, hex: hexOf(data) ?? "" };
  });
  const isSound = hexOf(extra) !== null && [root, ...path].every((hash) => hash.length === 64) && signatures.every(({ hex }) => hex.length > 8);
  return isSound && Number.isSafeInteger(Number(size)) ? { index: Number(index), path, text, origin, size: Number(size), root, signatures } : null;
}

/** RFC 9162 section 2.1.3.2. @param {Uint8Array} leaf @param {Proof} proof */
export async function isIncluded(leaf, { index, path, size, root }) {
  let [node, last] = [index, size - 1];
  const climb = () => ([node, last] = [Math.floor(node / 2), Math.floor(last / 2)]);
  let hash = await sha256Hex(Uint8Array.of(0, ...leaf));
  for (const sibling of path) {
    if (last === 0) return false;
    const isRight = node % 2 === 1 || node === last;
    hash = await sha256Hex(fromHex(isRight ? `01${sibling}${hash}` : `01${hash}${sibling}`));
    while (isRight && node % 2 === 0 && node > 0) climb();
    climb();
  }
  return index < size && last === 0 && hash === root;
}

/** @param {string} key An operator's or a witness's. @param {string} text @param {string} hex After the key's id. */
async function isGood(key, text, hex) {
  const typed = toHex(fromBase64(key.slice(-44)));
  const isWitness = typed.startsWith("04");
  if (isWitness ? !/^[0-7].{143}$/.test(hex) : hex.length !== 128) return false;
  const message = isWitness ? `cosignature/v1\ntime ${BigInt(`0x${hex.slice(0, 16)}`)}\n${text}` : text;
  return isSignature(await importKey(typed.slice(2)), utf8.encode(message), hex.slice(-128));
}

/** Whether one of these keys signed the checkpoint. Null if a line in the name of one is bad. @param {Proof} proof @param {string[]} keys */
export async function isSignedByOneOf({ text, signatures }, keys) {
  let isSigned = false;
  for (const { name, hex } of signatures) {
    const claimed = keys.filter((key) => key.startsWith(`${name}+${hex.slice(0, 8)}+`));
    if (claimed.length === 0) continue;
    isSigned = (await Promise.all(claimed.map((key) => isGood(key, text, hex.slice(8))))).includes(true);
    if (!isSigned) return null;
  }
  return isSigned;
}
