// Copies of plain data. Chrome 95 and React Native have neither `structuredClone` nor the array methods that copy.
import { isObject } from "./encoding.js";

const DEEPEST = 64;

/**
 * A copy of a list with another item at one place.
 * @template Item
 * @param {readonly Item[]} list
 * @param {number} index From 0, and within the list.
 * @param {Item} item
 */
export function withItem(list, index, item) {
  const copy = [...list];
  copy[index] = item;
  return copy;
}

/**
 * A copy that shares no array or object with the original.
 * @template Data
 * @param {Data} data
 * @returns {Data}
 */
export function deepCopy(data, depth = 0) {
  if (depth > DEEPEST) throw new TypeError("this value holds itself, or is nested too deeply");
  /** @type {any} */
  let copy = data;
  if (Array.isArray(data)) copy = Array.from(data, (item) => deepCopy(item, depth + 1));
  if (isObject(data)) copy = Object.fromEntries(Object.entries(data).map(([name, member]) => [name, deepCopy(member, depth + 1)]));
  return copy;
}
