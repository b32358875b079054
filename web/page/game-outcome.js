// Of the examination of a game of Hand, what the page shows and passes on.
import { SEATS } from "../src/hand/cards.js";
import { faultOf } from "./faults.js";
import { evidenceToPass, forkFile } from "./proof.js";
import { storyOf } from "./story.js";

/** @import { HandExamination } from "../src/verification/hand.js" */
/** @import { Report } from "../src/verification/report.js" */
/**
 * @typedef {object} Coverage
 * @property {Report} report
 * @property {{seats: number[], everyRound: boolean}} own What the player's receipts cover.
 * @property {boolean} standIn Whether a computer ever stood in for a player.
 *
 * @typedef {Coverage & import("./story.js").Story & Omit<import("./proof.js").Proof, "file"> & {file: string | null}} GameOutcome
 *   There is no file unless the record is authentic.
 */

const NO_RECEIPTS = { seats: [], everyRound: false };

/** @param {HandExamination} examination */
function coverage({ log: { events }, receipts }) {
  const checked = receipts.filter(({ n }) => n < events.length);
  const seats = SEATS.filter((seat) => checked.some((receipt) => receipt.seat === seat));
  const [deals, scores] = ["deal", "score"].map((type) => events.filter((event) => event.type === type).map(({ n }) => n));
  const showsHand = (/** @type {number} */ seat, /** @type {number} */ i) =>
    checked.some((receipt) => receipt.seat === seat && receipt.hand.length > 0 && receipt.n >= deals[i] && receipt.n < scores[i]);
  return { seats, everyRound: seats.every((seat) => deals.every((_, i) => showsHand(seat, i))) };
}

/** @param {Report} report @returns {GameOutcome} */
export const reportAlone = (report) => ({ report, own: NO_RECEIPTS, standIn: false, rounds: [], scored: [], exhibit: null, file: null, receipt: null, showsLiveHand: false });

/**
 * @param {Report} report
 * @param {import("../src/verification/record.js").SealedRecord[]} records One authentic record, or the two of a fork.
 * @param {HandExamination} examination @param {import("./outcome.js").Source} source
 * @returns {Promise<GameOutcome>}
 */
export async function gameOutcome(report, records, examination, source) {
  const fault = faultOf(report);
  if (records.length > 1) return { ...reportAlone(report), ...(await storyOf(records, fault)), file: forkFile(records) };
  // Receipts that the site put in the record, or that came in someone's link, say nothing about the player's seat.
  const arePlayers = source === "file" || source === "record";
  return {
    report,
    own: examination.passed === 5 && arePlayers ? coverage(examination) : NO_RECEIPTS,
    standIn: examination.log.events.some((event) => event.type === "away"),
    ...(await storyOf(records, fault, examination.passed >= 3 ? examination : undefined)),
    ...evidenceToPass(records[0], examination.receipts, arePlayers, fault),
  };
}
