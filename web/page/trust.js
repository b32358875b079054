// Which keys a check trusts, and where each came from. Neither a record nor a link is ever a source.
import { parseOperatorKey } from "../src/core/keys.js";
import { keep, recall } from "../ui/memory.js";
import { SAMPLE_KEY } from "./samples.js";
import { fetchKeys, served } from "./site.js";

/**
 * @typedef {"site" | "siteAgain" | "earlier" | "user" | "userEarlier" | "sample"} Source
 * @typedef {object} Trust
 * @property {Map<string, Source>} sources The trusted keys.
 * @property {string[] | null} site The keys that this site lists or has listed. Null where there is no site.
 * @property {string[] | null} familiar Those keys or, where there is no site, any that are remembered. Null if there is nothing to compare with.
 * @property {string[]} dropped Keys that the site gave on an earlier visit and no longer lists.
 * @property {boolean} siteDown Whether the site's keys could not be fetched.
 */

// Read once, so that this visit's own checks never count as an earlier visit.
let earlier = recall("site-keys");
/** What the site last listed, kept for when the network drops. @type {string[] | null} */
let listed = null;

/** @param {string[]} keys */
async function wellFormed(keys) {
  const good = await Promise.all(keys.map(parseOperatorKey));
  return keys.filter((_, i) => good[i]);
}

/** @type {Trust} */
export const SAMPLE_TRUST = { sources: new Map([[SAMPLE_KEY, "sample"]]), site: null, familiar: null, dropped: [], siteDown: false };

/**
 * The keys that the player entered, if any. Otherwise the site's, and those of earlier visits.
 * @param {string[]} entered @param {boolean} afresh Whether to ask the site even if it has answered before.
 * @returns {Promise<Trust>}
 */
export async function trustIn(entered, afresh) {
  const fetched = served && (afresh || !listed) && (await fetchKeys(entered.length === 0 && !listed));
  if (fetched) {
    listed = await wellFormed([...new Set(fetched)]);
    keep("site-keys", [...recall("site-keys"), ...listed]);
  }
  const [now, before, remembered] = [listed ?? [], await wellFormed(earlier), await wellFormed(recall("user-keys"))];
  /** @type {(keys: string[], source: Source) => [string, Source][]} */
  const from = (keys, source) => keys.map((key) => [key, source]);
  // Of two sources for one key, the later is named.
  const usual = [
    ...from(remembered, "userEarlier"),
    ...from(before, "earlier"),
    ...from(now, "site"),
    ...from(now.filter((key) => before.includes(key)), "siteAgain"),
  ];
  return {
    sources: new Map(entered.length > 0 ? from(entered, "user") : usual),
    site: served ? [...now, ...before] : null,
    familiar: served ? [...now, ...before] : remembered.length > 0 ? remembered : null,
    dropped: listed && entered.length === 0 ? before.filter((key) => !now.includes(key)) : [],
    siteDown: served && !listed,
  };
}

/** @param {string[]} keys */
export const areRemembered = (keys) => keys.every((key) => recall("user-keys").includes(key));

/** @param {string[]} keys That the player entered. @param {boolean} forGood */
export function remember(keys, forGood) {
  const others = recall("user-keys").filter((key) => !keys.includes(key));
  keep("user-keys", forGood ? [...others, ...keys.filter((key) => key !== SAMPLE_KEY)] : others);
}

export const remembersKeys = () => recall("site-keys").length + recall("user-keys").length > 0;

export function forgetKeys() {
  earlier = [];
  keep("site-keys", []);
  keep("user-keys", []);
}
