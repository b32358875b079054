// Both ends of the worker. No seed or key, and no other seat's hidden card, ever crosses to the screens.
import { folder } from "../ui/memory.js";
import { createApi, troubleOf } from "./worker/api.js";

/** @typedef {ReturnType<typeof createApi>} Api */
/** @typedef {import("./types.js").Snapshot} Snapshot */

/** In the worker. The first message says where the page is. */
export function serve() {
  /** @type {Record<string, (...args: any[]) => unknown>} */
  let api;
  addEventListener("message", async ({ data: { id, name, args } }) => {
    if (!api) return void (api = createApi((snapshot) => postMessage({ snapshot }), args[0], args[1]));
    try {
      postMessage({ id, result: await api[name](...args) });
    } catch (error) {
      const trouble = troubleOf(error);
      if (trouble.kind === "bug") console.error(error);
      postMessage({ id, trouble });
    }
  });
}

/** @type {Worker} */
let worker;
let calls = 0;
/** @type {Map<number, (answer: {result?: any, trouble?: import("./types.js").Trouble}) => void>} */
const waiting = new Map();
/** @type {(snapshot: Snapshot) => void} */
let watcher = () => {};

export function startWorker() {
  worker = new Worker(URL.createObjectURL(new Blob([document.getElementById("program")?.textContent ?? ""], { type: "text/javascript" })));
  worker.onmessage = ({ data }) => {
    if (data.snapshot) watcher(data.snapshot);
    waiting.get(data.id)?.(data);
    waiting.delete(data.id);
  };
  worker.postMessage({ args: [folder, location.origin] });
}

/**
 * Rejects with a `Trouble`.
 * @template {keyof Api} Name
 * @param {Name} name @param {Parameters<Api[Name]>} args @returns {Promise<Awaited<ReturnType<Api[Name]>>>}
 */
export function call(name, ...args) {
  return new Promise((resolve, reject) => {
    waiting.set(++calls, ({ result, trouble }) => (trouble ? reject(trouble) : resolve(result)));
    worker.postMessage({ id: calls, name, args });
  });
}

/** @param {import("./types.js").SeatId} id @param {(snapshot: Snapshot) => void} listener */
export function watch(id, listener) {
  watcher = (snapshot) => snapshot.game === id.game && snapshot.seat === id.seat && listener(snapshot);
  return call("watch", id);
}
