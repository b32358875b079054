// The table's worker in Chromium with no screens: a Blob worker in a blank page, at an address that has no Web Locks.
import { build } from "esbuild";

import { WEB } from "../../tools/bundle.js";
import { LAN_HOST, visit } from "../page/browser.js";

const HARNESS = `
import { createApi, troubleOf } from "./play/worker/api.js";
import { openStorage } from "./play/worker/storage.js";

const snapshots = [];
let changed = () => {};
const api = createApi((snapshot) => (snapshots.push(snapshot), changed()), "/", location.origin);

async function until(holds) {
  while (!snapshots.length || !holds(snapshots.at(-1))) await new Promise((resolve) => (changed = resolve));
  return snapshots.at(-1);
}

async function playUntil(isEnough) {
  for (;;) {
    const now = await until((snapshot) => snapshot.due || isEnough(snapshot));
    if (isEnough(now)) return now;
    await api.move(await api.hint(), now.events.length - 1).catch((error) => error.caught || Promise.reject(error));
  }
}

Object.assign(globalThis, { api, troubleOf, openStorage, storage: openStorage("/"), snapshots, until, playUntil });
`;

const { outputFiles } = await build({ stdin: { contents: HARNESS, resolveDir: WEB }, bundle: true, format: "iife", target: "chrome95", write: false });

/** An address or a link as a phone on the LAN has it. */
export const onLan = (url) => url.replace("127.0.0.1", LAN_HOST);

/** Starts a worker in the page. `until` and `playUntil` take a condition on the latest snapshot, which runs in the worker. */
async function tabIn(page) {
  const start = (script) => void (globalThis.worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" }))));
  const [worker] = await Promise.all([page.waitForEvent("worker"), page.evaluate(start, outputFiles[0].text)]);
  await worker.evaluate("(async () => { while (!globalThis.api) await new Promise((resolve) => setTimeout(resolve)); })()");
  return {
    run: (task, argument) => worker.evaluate(task, argument),
    /** Rejects with an error that has the members of the `Trouble`. */
    async call(name, ...args) {
      const call = ([name, args]) => globalThis.api[name](...args).then((result) => ({ result }), (error) => ({ trouble: globalThis.troubleOf(error), said: String(error) }));
      const { result, trouble, said } = await worker.evaluate(call, [name, args]);
      if (trouble) throw Object.assign(new Error(said), trouble);
      return result;
    },
    until: (holds) => worker.evaluate(`until(${holds})`),
    playUntil: (isEnough) => worker.evaluate(`playUntil(${isEnough})`),
    snapshots: () => worker.evaluate("snapshots"),
    entries: () => worker.evaluate("storage.keys().then((keys) => Promise.all(keys.map(async (key) => [key, await storage.get(key)]))).then(Object.fromEntries)"),
    store: (entries) => worker.evaluate((all) => Promise.all(Object.entries(all).map(([key, text]) => globalThis.storage.set(key, text))), entries),
    /** As a reload does, which needs the service worker if there is no network. */
    reload: () => page.evaluate(() => globalThis.worker.terminate()).then(() => tabIn(page)),
    async another() {
      const other = await page.context().newPage();
      await other.goto(page.url());
      return tabIn(other);
    },
  };
}

/** Runs `use` on a tab of a new device, whose page came from `origin`. */
export const device = (origin, use) => visit(`${origin}/healthz`, {}, async (page) => use(await tabIn(page)));
