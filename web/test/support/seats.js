// What the client's tests share.

import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { blind1 } from "../../src/index.js";
import { installed } from "./server.js";

export const run = promisify(execFile);

/** @param {Iterable<[string, string]>} [entries] */
export function memory(entries) {
  const map = new Map(entries);
  return {
    map,
    get: async (/** @type {string} */ key) => map.get(key),
    set: async (/** @type {string} */ key, /** @type {string} */ value) => void map.set(key, value),
  };
}

/** @param {import("node:test").TestContext} t */
export async function scratch(t) {
  const folder = await mkdtemp(join(tmpdir(), "fairdeal-client-"));
  t.after(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * Plays until the game is over, or `enough` says so, and returns the events.
 * @param {import("../../src/index.js").Client} client
 * @param {() => boolean} [enough]
 */
export async function play(client, enough = () => false) {
  const events = [];
  while (!client.finished && !enough()) {
    events.push(...(client.due === "move" ? await client.move(blind1(client.view())) : await client.wait()));
  }
  return events;
}

/**
 * The Python verifier's report on a file's text.
 * @param {import("node:test").TestContext} t
 * @param {string} text
 * @param {string} key
 */
export async function pythonReport(t, text, key) {
  const file = join(await scratch(t), "evidence.json");
  await writeFile(file, text);
  const { stdout } = await run(installed("fairdeal-verify"), [file, "--key", key, "--json"]).catch((failed) => failed);
  return JSON.parse(stdout);
}
