// The four lines under a deal's verdict. A line is confirmed only if it was checked to the end, under a trusted key.
import { hasFinding } from "../../src/verification/report.js";

/** @import { Status } from "../lines.js" */
/** @import { DealOutcome, DealReport } from "./outcome.js" */
/** @typedef {[Status | "differs", string]} Judgement A status, and the word that says why. */

/** @type {(report: DealReport, code: string) => boolean} */
const hasNote = (report, code) => report.notes.some((note) => note.code === code);

/** Whether the notes leave out a round or a stock that the report has. @param {DealReport} report */
export const hasGaps = (report) => hasNote(report, "rounds_not_seen") || hasNote(report, "stocks_not_seen");

/** Whether the player's own notes were compared with some cards, and agree. @param {DealOutcome} outcome */
export const cardsAgree = ({ report, source }) => source !== "site" && hasNote(report, "seen_checked");

/** @param {DealOutcome} outcome @returns {Judgement} */
function shuffle({ report }) {
  if (report.verdict === "violation") return ["failed", "why.failed"];
  // A mismatch has no other finding, so it does not say whether the key was trusted or the deal is over.
  if (report.verdict === "mismatch") return ["unproved", "deal.why.disputed"];
  if (report.rounds.length === 0) return ["unchecked", "why.notYet"];
  if (hasFinding(report, "unpinned_key")) return ["unproved", "why.unproved"];
  if (hasFinding(report, "no_player_secret")) return ["unproved", "deal.why.noSecrets"];
  return report.verdict === "deal_verified" ? ["confirmed", "deal.why.shuffle"] : ["partial", "why.partial"];
}

/** What stops the notes from confirming anything, if something does. @param {DealOutcome} outcome @returns {Judgement | null} */
function obstacle({ report, source }) {
  if (report.verdict === "violation" || report.verdict === "mismatch") return ["unchecked", "why.stopped"];
  if (source === null) return ["unchecked", "deal.why.noNotes"];
  if (source === "site") return ["unchecked", "deal.source.site"];
  if (report.rounds.length === 0) return ["unchecked", "why.notYet"];
  return hasFinding(report, "unpinned_key") ? ["unproved", "why.unproved"] : null;
}

/** @param {DealOutcome} outcome @returns {Judgement} */
function cards(outcome) {
  const { report } = outcome;
  if (hasFinding(report, "other_cards")) return ["differs", "fault.other_cards"];
  const stopped = obstacle(outcome);
  if (stopped) return stopped;
  if (!cardsAgree(outcome)) return ["unchecked", "deal.why.nothingNoted"];
  const whole = !hasGaps(report) && !hasFinding(report, "in_progress") && !hasFinding(report, "aborted");
  return whole ? ["confirmed", "deal.why.cards"] : ["partial", "deal.why.someCards"];
}

/** @param {DealOutcome} outcome @returns {Judgement} */
function secret(outcome) {
  if (hasFinding(outcome.report, "other_secret")) return ["differs", "fault.other_secret"];
  return obstacle(outcome) ?? (outcome.seen?.secret ? ["confirmed", "deal.why.secret"] : ["unchecked", "deal.why.noSecret"]);
}

/** For a deal that is neither unreadable nor tampered. @param {DealOutcome} outcome */
export function dealLines(outcome) {
  /** @type {Record<string, Judgement>} */
  const topics = { shuffle: shuffle(outcome), cards: cards(outcome), secret: secret(outcome), play: ["unchecked", "deal.why.play"] };
  return Object.entries(topics).map(([topic, [status, why]]) => ({ topic, status, why }));
}
