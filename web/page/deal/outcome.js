// Of the examination of a deal, what the page shows. Nothing here holds a card of a round whose seed is still secret.

/**
 * @typedef {import("../../src/verification/report.js").DealReport} DealReport
 * @typedef {import("../../src/deal/events.js").Seen} Seen
 * @typedef {"link" | "file" | "record" | "site"} NotesSource The last is a record that the site sent with notes in it.
 *
 * @typedef {object} DealOutcome
 * @property {DealReport} report
 * @property {NotesSource | null} source Null if no notes were given.
 * @property {Seen | null} seen Without the rounds that are still in play.
 * @property {Workings | null} workings Null after a fault in passes 1 to 3.
 * @property {string | null} file The record with `seen` in it, if the operator signed it.
 *
 * @typedef {object} Workings What the shuffles are made from.
 * @property {string[]} commitments
 * @property {string[]} seeds
 * @property {(string | null)[]} secrets
 * @property {string} entropy
 * @property {string[][][]} reshuffled For each round that was dealt, the sorted cards of each reshuffle.
 * @property {string | null} abortReason
 */

/**
 * @param {import("../../src/verification/verifier.js").ExaminedDeal} examined
 * @param {NotesSource} source Where the notes came from, if there are any.
 * @returns {DealOutcome}
 */
export function dealOutcome({ report, examination }, source) {
  const nothing = { report, source, seen: null, workings: null, file: null };
  if (!examination || report.verdict === "tampered") return nothing;
  const { record, log } = examination;
  const { events, seal, document } = record;
  const all = examination.seen;
  const seen = all && { ...all, rounds: log.isOver ? all.rounds : all.rounds.slice(0, log.seeds.length) };
  const file = JSON.stringify({ format: document.format, events, seal, ...(seen && { seen }) });
  if (report.verdict === "violation") return { ...nothing, source: seen && source, seen, file };
  const { opening, seeds, secrets, entropy, reshuffled } = log;
  const abortReason = events.at(-1)?.reason ?? null;
  return { report, source: seen && source, seen, file, workings: { commitments: opening.commitments, seeds, secrets, entropy, reshuffled, abortReason } };
}
