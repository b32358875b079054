// The site that served this page. Addresses are relative, so a path prefix works. From disk there is no site.
import { readBody } from "../src/client/transport.js";
import { Problem } from "./problem.js";

export const served = /^https?:$/.test(location.protocol);
export const pageAddress = location.origin + location.pathname;

/** Less where the check can go on without the answer. */
const PATIENCE_MS = { needed: 30_000, wanted: 5_000 };

/** A refusal counts only in the server's own JSON: a proxy or a maintenance page may say 404 too. @param {Response} response */
function problemOf({ status, headers }) {
  const refusal = headers.get("Content-Type")?.includes("json") && { 404: "noGame", 410: "erased" }[status];
  return new Problem(refusal || "siteTrouble");
}

/** @param {string} path @param {boolean} isNeeded */
async function get(path, isNeeded) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), isNeeded ? PATIENCE_MS.needed : PATIENCE_MS.wanted);
  try {
    const response = await fetch(path, { cache: "no-store", signal: controller.signal });
    if (!response.ok) throw problemOf(response);
    const body = await readBody(response);
    if (!body) throw new Problem("siteTrouble");
    return { body, headers: response.headers };
  } catch (error) {
    throw error instanceof Problem ? error : new Problem("unreachable");
  } finally {
    clearTimeout(timer);
  }
}

/** @param {string} game @param {boolean} isNeeded */
export async function fetchRecord(game, isNeeded) {
  if (!served) throw new Problem("offlineId");
  const { body, headers } = await get(`v1/games/${game}`, isNeeded);
  return { data: new Uint8Array(await body.arrayBuffer()), frozen: headers.get("Fairdeal-Frozen") === "true" };
}

/** What the site lists as its keys, or null if it did not answer with a list. @param {boolean} isNeeded @returns {Promise<string[] | null>} */
export async function fetchKeys(isNeeded) {
  try {
    const { keys } = JSON.parse(await (await get("v1/operator", isNeeded)).body.text());
    return keys.map((/** @type {{key: unknown}} */ entry) => String(entry.key));
  } catch {
    return null;
  }
}
