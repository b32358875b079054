// One check, from what the player gave to a result.
import { requireEd25519 } from "../src/core/keys.js";
import { readGame } from "../src/inputs/games.js";
import { readForVerifier } from "./files.js";
import { Problem } from "./problem.js";
import { SAMPLE_KEY, sample } from "./samples.js";
import { fetchRecord } from "./site.js";
import { sampleTrust, userTrust, usualTrust } from "./trust.js";

/** @typedef {(stage: "fetching" | "checking", fraction?: number) => void} OnProgress */

/**
 * @param {import("./outcome.js").Job} job @param {AbortSignal} signal @param {OnProgress} onProgress
 * @returns {Promise<import("./types.js").Outcome | import("./deal/outcome.js").DealOutcome>}
 */
async function inWorker(job, signal, onProgress) {
  signal.throwIfAborted();
  const source = /** @type {string} */ (document.getElementById("worker")?.textContent);
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(url);
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      worker.onerror = () => reject(new Problem("failed"));
      worker.onmessage = ({ data }) => {
        if ("outcome" in data) resolve(data.outcome);
        else if ("problem" in data) reject(new Problem(data.problem));
        else onProgress("checking", data.fraction);
      };
      worker.postMessage(job);
    });
  } finally {
    worker.terminate();
    URL.revokeObjectURL(url);
  }
}

/** Throws unless this browser can check signatures at all. */
export async function requireSupport() {
  if (!isSecureContext) throw new Problem("insecure");
  try {
    await requireEd25519();
  } catch {
    throw new Problem("unsupported");
  }
}

/**
 * @param {import("./types.js").Request} request @param {AbortSignal} signal @param {OnProgress} onProgress
 * @returns {Promise<import("./types.js").AnyResult>}
 */
export async function check({ subject, receipts, linked, key, remember }, signal, onProgress) {
  await requireSupport();
  const isSample = subject.kind === "sample";
  let game = null;
  let record;
  if (subject.kind === "id") {
    game = readGame(subject.typed);
    onProgress("fetching");
    record = await fetchRecord(game, subject.typed);
  } else {
    record = subject.kind === "file" ? subject.blob : sample(subject.name);
  }
  onProgress("checking");
  const data = await readForVerifier(record);
  const trust = isSample ? sampleTrust() : await (key === "" ? usualTrust() : userTrust(key, remember));
  const own = receipts && !isSample ? await readForVerifier(receipts) : undefined;
  const outcome = await inWorker({ data, keys: [...trust.sources.keys()], receipts: own, linked, game }, signal, onProgress);
  return { ...outcome, trust, sample: isSample || outcome.report.operator === SAMPLE_KEY, fetched: game ? record : null };
}
