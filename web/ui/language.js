// The page's current language, and text that is safe to set among other text.
import { fill } from "../src/messages/formatter.js";
import { ar } from "./words/ar.js";
import { en } from "./words/en.js";

/** @typedef {"en" | "ar"} Language */

/** @type {Record<Language, Record<string, string>>} */
const WORDS = { en, ar };
/** @type {Language} */
let current = "en";

export const language = () => current;
export const direction = () => (current === "ar" ? "rtl" : "ltr");

/** @param {Language} chosen */
export function setLanguage(chosen) {
  current = chosen;
}

/** The first of the browser's languages that the page speaks. @param {readonly string[]} tags @returns {Language} */
export function preferred(tags) {
  const known = tags.map((tag) => tag.toLowerCase().split("-")[0]).find((tag) => tag === "ar" || tag === "en");
  return known === "ar" ? "ar" : "en";
}

/** @param {string} key @param {Record<string, string | number>} [values] */
export const t = (key, values = {}) => fill(WORDS[current][key], values);

/** Replaces whatever could reorder, break or hide text. Joiners stay: Arabic and emoji need them. @param {string} text */
export const neutral = (text) => text.replace(/(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, "\ufffd");

/** Someone else's text, in a Unicode isolate, which works on a canvas as it does in the document. @param {string} text */
export const isolate = (text) => `\u2068${neutral(text)}\u2069`;

/** Cards, sums and signed numbers, which read left to right in both languages. @param {string | number} text */
export const ltr = (text) => `\u2066${text}\u2069`;

/** By this device's clock, in the calendar and digits that the rest of the page has. @param {number} milliseconds */
export const dateText = (milliseconds) =>
  isolate(new Date(milliseconds).toLocaleString(current === "ar" ? "ar-u-ca-gregory-nu-latn" : "en-GB", { dateStyle: "long", timeStyle: "short" }).replace(/\p{Cf}/gu, ""));

/** For a page with words of its own. @param {typeof WORDS} more */
export function addWords(more) {
  Object.assign(en, more.en);
  Object.assign(ar, more.ar);
}
