// Undoes what chat apps, mail programs and copy and paste do to text.
// This folder is the twin of fairdeal/inputs/, and conformance/inputs.jsonl tests both.
import { ENGLISH } from "../messages/formatter.js";

const LONGEST = 20_000;
/** Percent escapes. Those in the folders of a plain link belong to its address, and stay. */
const ESCAPES = /(https?:\/\/(?:(?!%2f|%3a)[^\s?#])*\/)|(?:%[0-9a-f]{2})+/gi;
/** An ASCII character as JSON or HTML spells it, in hex or in decimal. */
const CHARACTER_CODE = /(?:\\u00|&#x)([2-7][0-9a-f]);?|&#([3-9][0-9]);/gi;
/** A terminal's colour code. */
const COLOUR = /\x1b\[[0-9;]*m/g; // eslint-disable-line no-control-regex
/** Before punctuation, as Markdown, JSON and shells escape it. */
const BACKSLASH = /\\(?![A-Za-z0-9])/g;
/** Mail's quoting: any > but one that is inside a word. */
const QUOTING = /([^\s>]>(?!\s))|>/g;
/** The sides of a box in a terminal. */
const BOX = /[\u2500-\u257f]/g;
/** What raw mail adds: = where it wraps a line, and 3D after a real =. An id in capitals may start with 3D itself. */
const QUOTED_PRINTABLE = /=(?=\n)|(=)3D(?=[0-9=\n]*[a-f])/g;
/** The * that Proofpoint's wrapper puts for a link's #. */
const PROOFPOINT_HASH = /(\/join|\/verify)\*(?=game=|[0-9a-f]{8})/g;
const MOST_WRAPPERS = 3;

/** Text that does not say one clear thing. `reason` is a key of the catalogue's `inputs`. No message repeats the text. */
export class BadInput extends TypeError {
  /** @param {string} reason @param {Record<string, unknown>} [facts] */
  constructor(reason, facts = {}) {
    super(ENGLISH.say("inputs", reason, facts));
    this.reason = reason;
    this.facts = facts;
  }
}

/** Without direction marks, zero-width characters and variation selectors. @param {string} text */
function visible(text) {
  if (text.length > LONGEST) throw new BadInput("too_long");
  return text.replace(/\p{Cf}|[\ufe00-\ufe0f]/gu, "");
}

/** @param {string} escapes */
const decoded = (escapes) => new TextDecoder().decode(Uint8Array.from(escapes.split("%").slice(1), (byte) => parseInt(byte, 16)));

/** Without escapes, colour codes, invisible marks, full-width forms or margins. Lines stay lines. @param {string} text */
export function cleaned(text) {
  text = visible(text).replace(COLOUR, "");
  for (let i = 0; i < MOST_WRAPPERS; i++) {
    text = text.replaceAll("&amp;", "&").replace(ESCAPES, (escapes, link) => link ?? decoded(escapes));
  }
  text = text.replace(CHARACTER_CODE, (_, hex, decimal) => String.fromCharCode(hex ? parseInt(hex, 16) : Number(decimal)));
  text = visible(text.normalize("NFKC")).replaceAll("\r\n", "\n").replaceAll("\r", "\n");
  text = text.replace(BACKSLASH, "").replace(QUOTED_PRINTABLE, "$1");
  text = text.replace(QUOTING, (_, inWord) => inWord ?? " ").replace(BOX, " ").replace(PROOFPOINT_HASH, "$1#");
  return text.split("\n").map((line) => line.trim().replace(/\s+/g, " ")).join("\n");
}

/** @param {string} text */
export const asciiDigits = (text) => text.replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16));

/** @param {string} text */
export const unspaced = (text) => text.replace(/\s/g, "");
