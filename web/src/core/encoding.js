// Values as bytes, and their hashes: protocol.md section 3.
import { sha256Hex } from "./primitives.js";

const utf8 = new TextEncoder();

/** @type {(value: unknown) => boolean} */
const isScalar = (value) => value === null || typeof value !== "object";

/**
 * RFC 8785, built as a string: an object would put integer-like names first.
 * A flat list is written in one call, which takes far less memory than a string for each item.
 * @param {any} value
 * @returns {string}
 */
export function canonical(value) {
  if (isScalar(value)) return JSON.stringify(value);
  if (Array.isArray(value)) return value.every(isScalar) ? JSON.stringify(value) : `[${value.map(canonical).join(",")}]`;
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`).join(",")}}`;
}

/** @type {(a: unknown, b: unknown) => boolean} */
export const same = (a, b) => canonical(a) === canonical(b);

/**
 * @param {string} tag
 * @param {unknown} value
 */
export function encode(tag, value) {
  return utf8.encode(`fairdeal/1 ${tag}\n${canonical(value)}`);
}

/**
 * @param {string} tag
 * @param {unknown} value
 */
export async function digest(tag, value) {
  return sha256Hex(encode(tag, value));
}

/**
 * A copy of an event or a receipt without some members.
 * @param {object} object
 * @param {string[]} names
 */
export function without(object, names) {
  return Object.fromEntries(Object.entries(object).filter(([name]) => !names.includes(name)));
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

const LONE_SURROGATE = /\p{Cs}/u;
const NOT_ASCII = /[\u0080-\uffff]/;

/**
 * Whether parsed JSON, of bounded depth, is a value that can be hashed.
 * @param {unknown} value
 * @returns {boolean}
 */
export function isValue(value) {
  if (typeof value === "string") return !LONE_SURROGATE.test(value);
  if (typeof value === "number") return Number.isSafeInteger(value);
  if (Array.isArray(value)) return value.every(isValue);
  if (isObject(value)) return Object.keys(value).every((name) => !NOT_ASCII.test(name) && isValue(value[name]));
  return value === null || typeof value === "boolean";
}
