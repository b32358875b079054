// The site that served this page. Addresses are relative, so a path prefix works. From disk there is no site.
import { readBody } from "../src/client/transport.js";
import { Problem } from "./problem.js";

export const served = /^https?:$/.test(location.protocol);
export const pageAddress = location.origin + location.pathname;

const PATIENCE_MS = 30_000;

/** A refusal counts only in the server's own JSON: a proxy or a maintenance page may say 404 too. @param {Response} response */
function problemOf({ status, headers }) {
  const refusal = headers.get("Content-Type")?.includes("json") && { 404: "noGame", 410: "erased" }[status];
  return new Problem(refusal || "siteTrouble");
}

/** @param {string} path */
async function get(path) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), PATIENCE_MS);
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

/** @param {string} game */
export async function fetchRecord(game) {
  if (!served) throw new Problem("offlineId");
  const { body, headers } = await get(`v1/games/${game}`);
  return { data: new Uint8Array(await body.arrayBuffer()), frozen: headers.get("Fairdeal-Frozen") === "true" };
}

/** What the site lists as its keys, or null if it did not answer with a list. @returns {Promise<string[] | null>} */
export async function fetchKeys() {
  try {
    const { keys } = JSON.parse(await (await get("v1/operator")).body.text());
    return keys.map((/** @type {{key: unknown}} */ entry) => String(entry.key));
  } catch {
    return null;
  }
}
