// Runs the verifier, and keeps of its work only what the page shows.
import { Fault } from "../src/core/faults.js";
import { blankReport, findingOf, isDeal } from "../src/verification/report.js";
import { examineEither } from "../src/verification/verifier.js";
import { dealOutcome } from "./deal/outcome.js";
import { roundOf } from "./inspect.js";
import { Problem } from "./problem.js";

/** @import { Report } from "../src/verification/report.js" */
/** @import { HandExamination } from "../src/verification/hand.js" */
/** @import { ExaminedDeal, ExaminedGame } from "../src/verification/verifier.js" */
/**
 * @typedef {object} Job
 * @property {Uint8Array | string} data
 * @property {string[]} keys
 * @property {Uint8Array | string | undefined} receipts
 * @property {import("./types.js").LinkedNotes | null} [linked]
 * @property {string | null} game The id that the record was fetched by, if it was.
 *
 * @typedef {object} Outcome
 * @property {Report} report
 * @property {import("./inspect.js").Round[]} rounds
 * @property {{seats: number[], everyRound: boolean}} own What the player's receipts cover.
 * @property {boolean} standIn Whether a computer ever stood in for a player.
 */

const NO_RECEIPTS = { seats: [], everyRound: false };

/** @param {HandExamination} examination */
function coverage({ log: { events }, receipts }) {
  const checked = receipts.filter(({ n }) => n < events.length);
  const seats = [0, 1, 2, 3].filter((seat) => checked.some((receipt) => receipt.seat === seat));
  const [deals, scores] = ["deal", "score"].map((type) => events.filter((event) => event.type === type).map(({ n }) => n));
  const showsHand = (/** @type {number} */ seat, /** @type {number} */ i) =>
    checked.some((receipt) => receipt.seat === seat && receipt.hand.length > 0 && receipt.n >= deals[i] && receipt.n < scores[i]);
  return { seats, everyRound: seats.every((seat) => deals.every((_, i) => showsHand(seat, i))) };
}

/** @param {Report} report @returns {Outcome} */
const reportAlone = (report) => ({ report, rounds: [], own: NO_RECEIPTS, standIn: false });

/** Nothing about the other game survives, however honest it was. @param {Pick<Report, "game" | "operator">} report */
function otherGame({ game, operator }) {
  const finding = findingOf(new Fault("wrong_game", "not_this_game"));
  return reportAlone({ ...blankReport("tampered", [finding]), game, operator });
}

/**
 * @param {Job} job @param {(fraction: number) => void} onProgress
 * @returns {Promise<Outcome | import("./deal/outcome.js").DealOutcome>}
 */
export async function outcomeOf(job, onProgress) {
  const { data, keys, receipts, linked, game } = job;
  const examine = (/** @type {Job["receipts"]} */ receipts) =>
    examineEither(data, { keys, receipts, onProgress: ({ pass, passes }) => onProgress(pass / (passes + 1)) });
  const isLinked = (/** @type {string | null} */ id) => linked?.game === id;
  const fromLink = receipts === undefined && isLinked(game);
  const examined = await examine(fromLink ? linked?.notes : receipts);
  const { report, examination } = examined;
  if (examination && game !== null && report.game !== game) return otherGame(report);
  if (!isDeal(report)) {
    // Or a studio could give its app the id of an honest game of Hand, and the link would open as "Verified".
    if (isLinked(report.game) || (fromLink && report.findings[0]?.facts.file)) throw new Problem("notesForGame");
    return gameOutcome(/** @type {ExaminedGame} */ (examined), job);
  }
  const deal = /** @type {ExaminedDeal} */ (examined);
  if (fromLink || receipts !== undefined) return dealOutcome(deal, fromLink ? "link" : "file");
  // A link's notes also go with its game's file, unless that has notes of its own.
  if (isLinked(report.game) && !deal.examination?.seen) return dealOutcome(/** @type {ExaminedDeal} */ (await examine(linked?.notes)), "link");
  return dealOutcome(deal, game === null ? "record" : "site");
}

/** @param {ExaminedGame} examined @param {Job} job @returns {Promise<Outcome>} */
async function gameOutcome({ report, examination }, { receipts, game }) {
  if (!examination) return reportAlone(report);
  const { passed, log } = examination;
  const deals = log.events.filter((event) => event.type === "deal");
  // Receipts that the site put in the record say nothing about the player's seat.
  const playersOwn = game === null || receipts !== undefined;
  return {
    report,
    rounds: await Promise.all(deals.map(({ round }) => roundOf(examination, round))),
    own: passed === 5 && playersOwn ? coverage(examination) : NO_RECEIPTS,
    standIn: log.events.some((event) => event.type === "away"),
  };
}
