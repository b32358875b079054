// The table's worker in Chromium with no screens: a Blob worker in a blank page, at an address that has no Web Locks.
import { setTimeout as sleep } from "node:timers/promises";

import { build } from "esbuild";

import { WEB } from "../../tools/bundle.js";
import { LAN_HOST, visit } from "../page/browser.js";

const HARNESS = `
import { createApi, troubleOf } from "./play/worker/api.js";
import { openStorage } from "./play/worker/storage.js";

const snapshots = [];
const changes = new EventTarget();
const api = createApi((snapshot) => (snapshots.push(snapshot), changes.dispatchEvent(new Event("change"))), "/", location.origin);

async function until(holds) {
  while (!snapshots.length || !holds(snapshots.at(-1))) {
    await new Promise((resolve, reject) => {
      changes.addEventListener("change", resolve, { once: true });
      setTimeout(() => {
        const { events, due, caught, connection } = snapshots.at(-1) ?? {};
        reject(new Error("still waiting for " + holds + " at " + JSON.stringify({ events: events?.map(({ type }) => type), due, caught, connection })));
      }, 60000);
    });
  }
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
postMessage("ready");
`;

const { outputFiles } = await build({ stdin: { contents: HARNESS, resolveDir: WEB }, bundle: true, format: "iife", target: "chrome95", write: false });

/** An address or a link as a phone on the LAN has it. */
export const onLan = (url) => url.replace("127.0.0.1", LAN_HOST);

/** So that a wait which never ends is named, and fails only its own test. */
const inTime = (what, promise) => Promise.race([promise, sleep(90_000, null, { ref: false }).then(() => Promise.reject(new Error(`${what} never ended`)))]);

/** Starts a worker in the page. `until` and `playUntil` take a condition on the latest snapshot, which runs in the worker. */
async function tabIn(page) {
  const start = (script) =>
    new Promise((resolve) => {
      globalThis.worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
      globalThis.worker.onmessage = () => resolve();
    });
  const [worker] = await inTime("the worker's start", Promise.all([page.waitForEvent("worker"), page.evaluate(start, outputFiles[0].text)]));
  return {
    run: (task, argument) => worker.evaluate(task, argument),
    /** Rejects with an error that has the members of the `Trouble`. */
    async call(name, ...args) {
      const call = ([name, args]) => globalThis.api[name](...args).then((result) => ({ result }), (error) => ({ trouble: globalThis.troubleOf(error), said: String(error) }));
      const { result, trouble, said } = await inTime(name, worker.evaluate(call, [name, args]));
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
