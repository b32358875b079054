// A fork file: two sealed histories of one game, which no honest operator signs. protocol.md section 8, "A fork file".
import { isObject } from "../core/encoding.js";
import { asFault, Fault } from "../core/faults.js";
import { authenticateRecord, notARecord, recordIn } from "./record.js";

/** @import { Kind, SealedRecord } from "./record.js" */
/** @import { Examination } from "./verifier.js" */
/** @typedef {{records: [SealedRecord, SealedRecord], event: number}} Fork `event` is the first position where they differ. */

/**
 * Pass 1.
 * @param {Record<string, any>} document
 * @param {Kind | null} [only]
 * @returns {Promise<Fork>}
 */
export async function readFork({ records }, only) {
  if (!Array.isArray(records) || records.length !== 2 || !records.every(isObject)) throw notARecord("not_two_records");
  const [first, second] = [await readBranch(records[0], 1, only), await readBranch(records[1], 2, only)];
  const event = first.hashes.findIndex((hash, n) => n < second.hashes.length && hash !== second.hashes[n]);
  if (event < 0) throw notARecord("one_history");
  return { records: [first, second], event };
}

/**
 * One of the two records, without the receipts or notes that it may hold.
 * @param {Record<string, any>} document
 * @param {number} record 1 or 2.
 * @param {Kind | null} [only]
 */
async function readBranch(document, record, only) {
  try {
    return { ...(await recordIn(document, only)), document: {} };
  } catch (error) {
    const fault = asFault(error);
    throw (fault.code === "not_a_record" ? notARecord("branch_not_a_record") : fault).at(null, { record });
  }
}

/**
 * Pass 2 for each record. After it, the fork itself is the fault.
 * @param {Examination} examination Of the first record.
 * @param {Fork} fork
 * @param {string[]} keys
 * @returns {Promise<never>}
 */
export async function examineFork(examination, { records, event }, keys) {
  for (const [index, record] of records.entries()) {
    await authenticateRecord(record, keys).catch((error) => {
      const fault = asFault(error);
      throw fault.at(fault.event, { record: index + 1 });
    });
  }
  if (event === 0) throw new Fault("wrong_game", "fork_of_two_games", { game: records[1].hashes[0] });
  examination.passed = 2;

  // Pass 3 decides nothing here. It only finds the table and the round, from the events that both records share.
  const unsound = await examination.checkProtocol(event).then(() => null, asFault);
  const round = unsound ? null : examination.roundInPlay();
  throw new Fault("fork", "fork", { last: event - 1 }).at(event, { round });
}
