// The report that a verifier gives: "The command" in protocol.md section 8.
import { ENGLISH } from "../messages/formatter.js";

/** @import { Fault } from "../core/faults.js" */
/** @import { DealtRound } from "../deal/log.js" */
/** @import { RoundReport, Rules } from "../hand/typedefs.js" */
/** @import { LedgerStatus } from "../ledger/status.js" */
/** @import { Facts } from "../messages/formatter.js" */
/** @typedef {{code: string, event: number | null, message: string, reason: string, facts: Facts}} Finding */
/** @typedef {{code: string, message: string, facts: Facts}} Note */
/** @typedef {"verified" | "unconfirmed" | "violation" | "tampered" | "unreadable"} Verdict */
/**
 * @typedef {object} Report
 * @property {Verdict} verdict
 * @property {string | null} game
 * @property {string | null} operator
 * @property {Finding[]} findings The first is the fault, if there is one.
 * @property {Note[]} notes
 * @property {Rules | null} rules
 * @property {{seat: number, name: string, policy: string | null}[]} seats
 * @property {RoundReport[]} rounds
 * @property {number[]} totals
 * @property {number[]} winners
 * @property {LedgerStatus | null} ledger Null after a fault.
 */
/** @typedef {Exclude<Verdict, "verified"> | "deal_verified" | "mismatch"} DealVerdict */
/**
 * It covers no move or score. Show the `title`, `deck`, `hand` and `seats` with it, since nothing proves that they are
 * right for the game. They are empty unless event 0 is sound.
 * @typedef {object} DealReport
 * @property {DealVerdict} verdict
 * @property {"deal"} kind
 * @property {string | null} game
 * @property {string | null} operator
 * @property {Finding[]} findings The first is the fault, if there is one.
 * @property {Note[]} notes
 * @property {string | null} title A stranger's text: escape it to show it.
 * @property {string[]} deck
 * @property {string | null} deck_name
 * @property {number | null} hand
 * @property {(string | null)[]} seats Each seat's commitment, or null if it gave no secret.
 * @property {DealtRound[]} rounds
 * @property {never[]} totals
 * @property {never[]} winners
 * @property {LedgerStatus | null} ledger Null after a fault.
 */

/**
 * @param {Fault} fault
 * @returns {Finding}
 */
export function findingOf({ code, event, reason, facts }, formatter = ENGLISH) {
  return { code, event, message: formatter.finding({ code, event, reason, facts }), reason, facts };
}

/**
 * A report that says nothing of a game.
 * @param {Verdict} verdict
 * @param {Finding[]} findings
 * @returns {Report}
 */
export function blankReport(verdict, findings) {
  const nothing = { notes: [], rules: null, seats: [], rounds: [], totals: [0, 0, 0, 0], winners: [], ledger: null };
  return { verdict, game: null, operator: null, findings, ...nothing };
}

/**
 * The same, where a deal was expected.
 * @param {DealVerdict} verdict
 * @param {Finding[]} findings
 * @returns {DealReport}
 */
export function blankDealReport(verdict, findings) {
  const table = { title: null, deck: [], deck_name: null, hand: null, seats: [] };
  return { verdict, kind: "deal", game: null, operator: null, findings, notes: [], ...table, rounds: [], totals: [], winners: [], ledger: null };
}

/** @type {(report: Report | DealReport) => report is DealReport} */
export const isDeal = (report) => "kind" in report;

/** @type {(report: Report | DealReport, code: string) => boolean} */
export const hasFinding = (report, code) => report.findings.some((finding) => finding.code === code);

/** @type {(report: Report | DealReport) => Note | undefined} The note on a rule that is visibly broken in the round in play. */
export const brokenRule = (report) => report.notes.find(({ code }) => code === "rule_broken");

/** @type {(report: Report | DealReport) => {seats: Report["seats"], keyNamed: boolean}} What a `Formatter` needs to say who did what. */
export const partiesOf = (report) => ({ seats: isDeal(report) ? [] : report.seats, keyNamed: !hasFinding(report, "unpinned_key") });
