// How long a client waits for what, and waits that can be aborted.

/** True in a page and in its workers, which share a few connections to a host and never need to exit. */
export const IN_BROWSER = "isSecureContext" in globalThis;

/** In milliseconds. Those that a turn waits for are well under the shortest turn, which is 10 seconds. */
export const TIMES = {
  /** For a whole answer, beyond the time for which the server may hold it. */
  attempt: 20_000,
  /** With no sign of an answer, before the request is also sent on another connection. */
  resend: 2500,
  /** For a stream's first view, before a view is held beside it. */
  opening: 1000,
  /** Without a whole message or comment, before a stream is given up. The server sends one every 4 seconds. */
  silence: 6000,
  /** For an answer, before the stream gives up its connection, which the request may be waiting for. */
  giveWay: 1000,
  /** With no call in progress, before the stream is closed. Until then it keeps Node from exiting. */
  idle: IN_BROWSER ? 120_000 : 3000,
  /** Before a stream that keeps failing is opened again, by the number of failures. */
  reopen: [0, 1000, 4000, 15_000, 60_000],
  /** Between looks at the ledger. A fair wait is all of them, three times what an entry may take, with every look answered. */
  ledger: [500, 500, 1000, 1000, 2000, 2000, 4000, 4000],
};

/** @type {WeakMap<AbortSignal, unknown>} Signals have no `reason` in Chrome 95 or React Native. */
const reasons = new WeakMap();

/**
 * Aborts with a reason that `throwIfAborted` finds on every engine.
 * @param {AbortController} controller
 * @param {unknown} reason
 */
export function abort(controller, reason) {
  if (!controller.signal.aborted) reasons.set(controller.signal, reason);
  controller.abort(reason);
}

/** @param {AbortSignal} signal One that is aborted. */
function reasonOf(signal) {
  return reasons.get(signal) ?? signal.reason ?? Object.assign(new Error("this call was aborted"), { name: "AbortError" });
}

/** @param {AbortSignal | undefined} signal */
export function throwIfAborted(signal) {
  if (signal?.aborted) throw reasonOf(signal);
}

/**
 * Waits, or rejects as soon as the signal is aborted.
 * @param {number} ms
 * @param {AbortSignal} signal
 * @param {AbortSignal} [wake] Ends the wait early.
 */
export async function pause(ms, signal, wake) {
  await following([signal, wake], (timed) => new Promise((resolve) => timed.addEventListener("abort", resolve)), ms);
  throwIfAborted(signal);
}

/**
 * Runs a task under a signal that follows all of these, and that may also time out. What the task leaves running is aborted.
 * @template T
 * @param {(AbortSignal | undefined)[]} signals
 * @param {(signal: AbortSignal) => Promise<T>} task
 * @param {number} [ms]
 * @returns {Promise<T>}
 */
export async function following(signals, task, ms) {
  const joint = new AbortController();
  const follow = () => abort(joint, reasonOf(/** @type {AbortSignal} */ (signals.find((signal) => signal?.aborted))));
  signals.forEach(throwIfAborted);
  for (const signal of signals) signal?.addEventListener("abort", follow);
  const timer = ms === undefined ? undefined : setTimeout(() => joint.abort(), ms);
  try {
    return await task(joint.signal);
  } finally {
    clearTimeout(timer);
    for (const signal of signals) signal?.removeEventListener("abort", follow);
    joint.abort();
  }
}
