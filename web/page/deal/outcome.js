// Of the examination of a deal, what the page shows. Nothing here holds a card of a round whose seed is still secret.
import { asFault } from "../../src/core/faults.js";
import { checkShape } from "../../src/deal/events.js";
import { DealLog } from "../../src/deal/log.js";
import { wellFormed } from "../faults.js";
import { forkFile, recordFile } from "../proof.js";

/**
 * @typedef {import("../../src/verification/report.js").DealReport} DealReport
 * @typedef {import("../../src/verification/record.js").SealedRecord} SealedRecord
 * @typedef {import("../../src/deal/events.js").Seen} Seen
 *
 * @typedef {object} DealOutcome
 * @property {DealReport} report
 * @property {import("../outcome.js").Source | null} source Null if no notes were given.
 * @property {Seen | null} seen Without the rounds that are still in play.
 * @property {Workings | null} workings Null unless the record is authentic.
 * @property {(Record<string, any> | null)[]} atFault The event of a violation, or the two of a fork. Null if malformed.
 * @property {string | null} file The record with `seen` in it, or the fork, if the operator signed it.
 *
 * @typedef {object} Workings The shuffles and what they are made from, as far as the record is sound.
 * @property {import("../../src/deal/log.js").DealtRound[]} rounds
 * @property {string[]} commitments
 * @property {string[]} seeds
 * @property {(string | null)[]} secrets
 * @property {string} entropy
 * @property {string[][][]} reshuffled For each round that was dealt, the sorted cards of each reshuffle.
 * @property {string | null} abortReason
 */

/** The log of the events before position `n`, or before an earlier fault. @param {SealedRecord} record @param {number} n */
async function logBefore({ events, hashes }, n) {
  let log = new DealLog();
  try {
    for (const event of events.slice(0, n)) log = await log.extended(event, hashes[log.length]);
  } catch (error) {
    asFault(error);
  }
  return log;
}

/**
 * @param {DealReport} report
 * @param {SealedRecord[]} records One authentic record, the two of a fork, or none.
 * @param {import("../../src/verification/deal.js").DealExamination} examination
 * @param {import("../outcome.js").Source} source Where the notes came from, if there are any.
 * @returns {Promise<DealOutcome>}
 */
export async function dealOutcome(report, records, examination, source) {
  if (records.length === 0) return { report, source, seen: null, workings: null, atFault: [], file: null };
  const [record] = records;
  const n = report.verdict === "violation" ? Number(report.findings[0].event) : null;
  const log = n === null ? examination.log : await logBefore(record, n);
  const all = records.length === 1 ? examination.seen : null;
  const seen = all && { ...all, rounds: log.isOver ? all.rounds : all.rounds.slice(0, log.seeds.length) };
  const { opening, seeds, secrets, entropy, reshuffled } = log;
  const rounds = n === null ? report.rounds : await log.revealedRounds();
  const abortReason = (n === null && record.events[log.length - 1].reason) || null;
  return {
    report,
    source: seen && source,
    seen,
    workings: { rounds, commitments: opening.commitments, seeds, secrets, entropy, reshuffled, abortReason },
    atFault: n === null ? [] : records.map(({ events }) => wellFormed(events[n], checkShape)),
    file: records.length > 1 ? forkFile(records) : recordFile(record, seen ? { seen } : {}),
  };
}
