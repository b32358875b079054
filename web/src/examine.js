// The five passes of protocol.md section 8, in order.
import { authenticate } from "./authenticate.js";
import { digest } from "./bytes.js";
import { asFault } from "./fault.js";
import { Log } from "./log.js";
import { read } from "./read.js";
import { checkReceipts } from "./receipts.js";
import { Replay } from "./replay.js";
import { reportOf } from "./report.js";
import { parseOperatorKey, requireEd25519 } from "./signatures.js";

/** @import { Options, Receipt, Report } from "./typedefs.js" */
/**
 * @typedef {object} Progress
 * @property {number} passed The last pass that succeeded, from 0 to 5.
 * @property {Record<string, any>[]} events As parsed. Their shapes are right only if `passed` is 3 or more.
 * @property {string[]} hashes
 * @property {Receipt[]} receipts
 * @property {string | null} operator
 * @property {Log | null} log Once pass 3 has succeeded.
 * @property {Replay | null} replay Once pass 3 has succeeded. It stops at a fault.
 */
/** @typedef {Progress & {report: Report}} Examination */

/** @returns {Progress} */
export const noProgress = () => ({ passed: 0, events: [], hashes: [], receipts: [], operator: null, log: null, replay: null });

/**
 * @param {Progress} progress Kept up to date, so that it is of use after a fault.
 * @param {Uint8Array | string} data
 * @param {Options} options
 */
async function runPasses(progress, data, { keys = [], receipts, onProgress }) {
  const begin = (/** @type {number} */ pass) => {
    progress.passed = pass - 1;
    onProgress?.({ pass, passes: 5 });
  };

  begin(1);
  const evidence = await read(data, receipts);
  const { events } = evidence;

  begin(2);
  const hashes = await Promise.all(events.map((event) => digest("event", event)));
  Object.assign(progress, { events, hashes, receipts: evidence.receipts, operator: evidence.operator });
  await authenticate(evidence, hashes, keys);

  begin(3);
  const log = await new Log().extended(events, hashes);
  progress.log = log;

  begin(4);
  const replay = await Replay.of(log);
  progress.replay = replay;
  if (replay.fault) throw replay.fault;

  begin(5);
  checkReceipts(evidence.receipts, log, replay);
  progress.passed = 5;
}

/**
 * Verifies, and keeps what was learnt on the way.
 * @param {Uint8Array | string} data
 * @param {Options} [options]
 * @returns {Promise<Examination>}
 */
export async function examine(data, options = {}) {
  await requireEd25519();
  const { keys = [] } = options;
  if (!Array.isArray(keys) || (await Promise.all(keys.map(parseOperatorKey))).includes(null)) {
    throw new TypeError("keys must be an array of operators' keys, each written name+id+base64");
  }
  const progress = noProgress();
  const fault = await runPasses(progress, data, options).then(() => null, asFault);
  return { ...progress, report: reportOf(progress, fault, keys.length > 0) };
}
