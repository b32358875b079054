// The parts from which each kind of record says what its events must look like.
import { isObject } from "./encoding.js";

/** @typedef {{fits: (value: any) => boolean}} Shape */

/** @type {(pattern: RegExp) => Shape} */
export const matching = (pattern) => ({ fits: (value) => typeof value === "string" && pattern.test(value) });

/** @type {(bytes: number) => Shape} */
export const hex = (bytes) => matching(new RegExp(`^[0-9a-f]{${2 * bytes}}$`));

/** @type {(least: number, most: number) => Shape} So many characters, none a control. */
export function text(least, most) {
  const length = matching(new RegExp(`^[^]{${least},${most}}$`, "u"));
  // In a literal, which React Native's compiler can rewrite for an engine that has no \p.
  return { fits: (value) => length.fits(value) && !/[\p{Cc}\p{Cs}]/u.test(value) };
}

/** @type {(least: number, most?: number) => Shape} */
export const integer = (least, most = Infinity) => ({
  fits: (value) => Number.isSafeInteger(value) && value >= least && value <= most,
});

/** @type {(...choices: unknown[]) => Shape} */
export const oneOf = (...choices) => ({ fits: (value) => choices.includes(value) });

/** @type {(...shapes: Shape[]) => Shape} */
export const either = (...shapes) => ({ fits: (value) => shapes.some(({ fits }) => fits(value)) });

/** @type {(item: Shape, least: number, most: number) => Shape} */
export const list = (item, least, most) => ({
  fits: (value) => Array.isArray(value) && value.length >= least && value.length <= most && value.every(item.fits),
});

/** @type {(members: Record<string, Shape>) => Shape} An object with exactly these members. */
export function object(members) {
  const names = Object.keys(members);
  return {
    fits: (value) =>
      isObject(value) && Object.keys(value).length === names.length && names.every((name) => members[name].fits(value[name])),
  };
}

export const anything = { fits: () => true };
export const boolean = oneOf(true, false);
export const count = integer(0);
export const hash = hex(32);
export const sig = hex(64);
export const roundSeed = hex(96);
