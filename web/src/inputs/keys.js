// Finds operators' and witnesses' keys in pasted text and in key files. No message repeats the text: it may be a secret key.
import { parseOperatorKey, parseWitnessKey } from "../core/keys.js";
import { asciiDigits, BadInput, cleaned, unspaced } from "./text.js";

/** From a `#` that starts a word or a quotation, ends a word, or follows a key. One inside a name starts none. */
const COMMENT = /(?:^|[ "“]|([A-Za-z0-9+/]{44}))#.*|# .*/;
/** With its own kind's label, all that a key file may hold beside keys and comments. Other words could be saying not to trust a key. */
const ANY_LABEL = /[\s\0"'`<>()[\]*“”„‘’«».,:=•-]|public|keys?|our|the|(?:ال)?مفتاح|العام/.source;
const OPERATOR_LABEL = /operator(?:['’]s)?|المشغّ?ل/.source;
/** A witness's address is often published beside its key. */
const WITNESS_LABEL = /witness(?:es|['’]s)?|vkey|verifier|(?:ال)?شاهد|https?:\/\/[!-~]*(?![!-~])/.source;
/** White space, or the hyphen with which a PDF ends a line. */
const GAP = /(?:-\n)?\s*/.source;
/** A key's id and bytes, perhaps broken by such gaps. */
const AFTER_NAME = new RegExp(`\\+(?:${GAP}[0-9a-f]){8}${GAP}\\+(?:${GAP}[A-Za-z0-9+/]){44}(?![A-Za-z0-9+/])`, "g");
/** The link that mail, Markdown or Slack makes of a key's name. Slack's holds the name. */
const LINK_ON_NAME = /\]? ?[<(]https?:\/\/[^\s|>)]{1,140}(?:\|([^\s>]{1,140}))?[>)](?=\+)/g;
/** A key's id and bytes, after a form has turned each + into a space. */
const LOST_PLUSES = /([^\s+])( [0-9a-f]{8} (?:A[Q-Za-f]|B[A-P])[A-Za-z0-9/ ]{42})(?![A-Za-z0-9+/])/g;
/** The member of a record that holds its key. */
const IN_RECORD = /"operator\\?"\s*:/;
/** What a damaged key leaves behind. */
const PIECE_OF_KEY = /\+[0-9a-f]{8}\+|[^ +]\+[0-9a-f]{4}|\+[A-Za-z0-9+/]{20}/;
/** What cannot come straight before a key's name. */
const LETTER_OR_DIGIT = /[A-Za-z0-9]/;
/** 128 characters, and room for line breaks. */
const LONGEST_NAME = 140;
const FOUND = "\0";

/** The one key in the text. None, a damaged one, or two different ones reject with `BadInput`. @param {unknown} text */
export async function readKey(text) {
  if (typeof text !== "string") throw new BadInput("no_key");
  const [key, other] = new Set(await readKeys(text));
  if (other) throw new BadInput("two_keys");
  return key;
}

/** @param {string} word */
const isKey = async (word) => Boolean((await parseOperatorKey(word)) ?? (await parseWitnessKey(word)));

/** Every operator's key in the text, as `readEitherKeys` finds them. @param {string} text */
export async function readKeys(text, { file = false } = {}) {
  const { keys, witnesses } = await readEitherKeys(text, { file });
  if (witnesses.length > 0) throw new BadInput("witness_for_key");
  return keys;
}

/** Likewise for witnesses' keys. @param {unknown} text */
export async function readWitnesses(text, { file = false } = {}) {
  const found = await readEitherKeys(String(text), { file }).catch((error) => {
    if (error.reason === "bad_key_line") throw new BadInput("bad_witness_line", error.facts);
    throw ["no_key", "damaged_key"].includes(error.reason) ? new BadInput("no_witness_key") : error;
  });
  if (found.keys.length > 0) throw new BadInput("key_for_witness");
  return found.witnesses;
}

/** The operators' keys and the witnesses'. @param {string} text */
export async function readEitherKeys(text, { file = false } = {}) {
  const all = await findKeys(text, file);
  const areWitnesses = await Promise.all(all.map(parseWitnessKey));
  return { keys: all.filter((_, i) => !areWitnesses[i]), witnesses: all.filter((_, i) => areWitnesses[i]) };
}

/**
 * Every key in the text, in order: at least one. Keys may be quoted, labelled or wrapped, and `#` starts a comment.
 * A damaged key is never skipped. Nor are other words, in a `file` or among several keys: they may disown a key.
 * @param {string} text @param {boolean} file
 * @returns {Promise<string[]>}
 */
async function findKeys(text, file) {
  const words = text.trim().split(/\s+/);
  if (await areKeys(words)) return words;
  if (text.includes("PRIVATE KEY-----")) throw new BadInput("secret_key");
  if (IN_RECORD.test(text)) throw new BadInput("key_from_record");
  const lines = asciiDigits(cleaned(text)).replaceAll(FOUND, " ").split("\n");
  const uncommented = lines.map(async (line) => ((await isKey(line.trim())) ? line : line.replace(COMMENT, "$1")));
  text = (await Promise.all(uncommented)).join("\n").replace(LINK_ON_NAME, "$1");
  text = text.replace(LOST_PLUSES, (_, last, tail) => last + tail.replaceAll(" ", "+"));
  const { keys, rest } = await takeKeys(text);
  const labels = await Promise.all(keys.map(async (key) => ((await parseWitnessKey(key)) ? WITNESS_LABEL : OPERATOR_LABEL)));
  const label = new RegExp(`^(?:${[ANY_LABEL, ...new Set(keys.length > 0 ? labels : [OPERATOR_LABEL])].join("|")})*$`, "i");
  for (const [index, line] of rest.split("\n").entries()) {
    if (PIECE_OF_KEY.test(line) || (file && !label.test(line))) throw new BadInput(file ? "bad_key_line" : "damaged_key", { line: index + 1 });
  }
  if (new Set(keys).size > 1 && !label.test(rest)) throw new BadInput("two_keys");
  if (keys.length === 0) throw new BadInput(lines.some((line) => line.trim()) ? "no_key" : "empty");
  return keys;
}

/** @param {string[]} words */
async function areKeys(words) {
  for (const word of new Set(words)) if (!(await isKey(word))) return false;
  return true;
}

/** The keys, and the text with each blotted out. A key's id covers its name, and so tells where the name starts. @param {string} text */
async function takeKeys(text) {
  const keys = [];
  for (const { index, 0: tail } of text.matchAll(AFTER_NAME)) {
    const end = index + tail.length;
    for (let start = index - 1; start >= Math.max(0, index - LONGEST_NAME); start--) {
      const key = !LETTER_OR_DIGIT.test(text.charAt(start - 1)) && (await confirmed(text.slice(start, index), tail));
      if (!key) continue;
      if (text.slice(0, start).split(/\s/).at(-1)?.includes("://")) throw new BadInput("key_from_record");
      keys.push(key);
      text = text.slice(0, start) + text.slice(start, end).replace(/./g, FOUND) + text.slice(end);
      break;
    }
  }
  return { keys, rest: text };
}

/**
 * The reading that the key's id confirms: as it is, without a PDF's hyphens, or without a phone's capital.
 * @param {string} name @param {string} tail
 */
async function confirmed(name, tail) {
  for (const reading of new Set([name, name.replaceAll("-\n", ""), name[0].toLowerCase() + name.slice(1)])) {
    const key = unspaced(reading + tail.replaceAll("-", ""));
    if (await isKey(key)) return key;
  }
  return null;
}
