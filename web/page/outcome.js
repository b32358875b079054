// Picks, from all that was given, the record and the evidence to hold against it. Then runs the verifier, and keeps what the page shows.
import { asFault, Fault } from "../src/core/faults.js";
import { ledgerStatus, originOf } from "../src/ledger/status.js";
import { excerpt } from "../src/messages/escaping.js";
import { authenticateRecord } from "../src/verification/record.js";
import { blankReport, findingOf, isDeal } from "../src/verification/report.js";
import { examineEither } from "../src/verification/verifier.js";
import { dealOutcome } from "./deal/outcome.js";
import { showsFault } from "./faults.js";
import { gameOutcome, reportAlone } from "./game-outcome.js";
import { Problem } from "./problem.js";
import { forkFile, recordFile } from "./proof.js";
import { recordsIn } from "./recognise.js";

/** @import { SealedRecord } from "../src/verification/record.js" */
/** @import { Thing } from "./given.js" */
/**
 * @typedef {{game: string | null, things: Thing[], keys: string[], witnesses: string[]}} Job Its things hold at least one record.
 * @typedef {"link" | "file" | "record" | "site"} Source Of receipts or notes. The last is a record that the site sent with them in it.
 *
 * @typedef {object} Subject What was judged.
 * @property {{game: string, at: number | null, names: string[]} | null} identity As the record gives it, authentic or not.
 * @property {number | null} suspect The position of the thing that a `tampered` or `unreadable` verdict is about.
 * @property {string | null} origin The ledger's name, if the game is proved to be in one.
 * @property {boolean} fromSite Whether the record is the site's copy, and that alone.
 */

/** A file's records if their own key signed them, whoever holds it. Otherwise none. @param {Thing} thing */
async function sealedIn({ data }) {
  try {
    const records = await recordsIn(data);
    for (const record of records) await authenticateRecord(record, []);
    return records;
  } catch (error) {
    asFault(error);
    return [];
  }
}

/**
 * A copy that is padded until no fork file can hold it has a malformed event, and so is a violation alone.
 * @param {{record: SealedRecord, file: Thing}[]} copies @returns {Promise<Thing>}
 */
async function forkOf(...copies) {
  /** @type {Thing} */
  const fork = { ...copies[0].file, from: "file", hasEvidence: false, data: forkFile(copies.map(({ record }) => record)) };
  if ((await sealedIn(fork)).length > 0) return fork;
  for (const { record, file } of copies) if (showsFault((await examineEither(recordFile(record, {}))).report)) return file;
  throw new Problem("forkTooLarge");
}

/**
 * The player's newest file if it is damaged, a fork if two copies make one, and otherwise the longest copy.
 * @param {Job} job @returns {Promise<Thing>}
 */
async function recordToJudge({ things, keys, witnesses }) {
  const rank = (/** @type {Thing} */ { from, game }) => (from === "site" ? 2 : game === null ? 0 : 1);
  const files = things.filter(({ kind }) => kind === "record").sort((a, b) => rank(a) - rank(b));
  if (files.length === 1) return files[0];
  const sealed = await Promise.all(files.map(sealedIn));
  if (sealed[0].length !== 1) return files[0];
  const copies = sealed.flatMap((records, i) => records.map((record) => ({ record, file: files[i] })));
  const longest = copies.reduce((best, copy) => (copy.record.events.length > best.record.events.length ? copy : best));
  const isItsStart = (/** @type {SealedRecord} */ { hashes }) => hashes.at(-1) === longest.record.hashes[hashes.length - 1];
  const other = copies.find(({ record }) => record.hashes[0] === longest.record.hashes[0] && !isItsStart(record));
  if (other) return forkOf(longest, other);
  // Of equal copies, the one with the best proofs of the ledger, and then the site's.
  const equals = copies.filter(({ record }) => record.hashes.at(-1) === longest.record.hashes.at(-1));
  const worth = async (/** @type {typeof longest} */ { record, file }) =>
    2 * ["unproved", "listed", "witnessed"].indexOf(await ledgerStatus(record, keys, witnesses)) + Number(file.from === "site");
  const worths = await Promise.all(equals.map(worth));
  return equals[worths.indexOf(Math.max(...worths))].file;
}

/** What can be held against a record, the player's own first. @param {Thing[]} things */
const evidenceIn = (things) => [
  ...things.filter(({ kind, from }) => kind !== "record" && from === "file"),
  ...things.filter(({ hasEvidence, from }) => hasEvidence && from !== "site"),
  ...things.filter(({ from }) => from === "link"),
];

/** @param {SealedRecord} record */
function identityOf({ events, hashes }) {
  const { at, rules } = events[0];
  const seated = events.slice(1, 5).filter(({ type }) => type === "join" || type === "bot");
  const names = [rules?.title, ...seated.sort((a, b) => a.seat - b.seat).map(({ name }) => name)];
  const isTime = Number.isSafeInteger(at) && !Number.isNaN(new Date(at).getTime());
  return { game: hashes[0], at: isTime ? at : null, names: names.filter((name) => typeof name === "string").map(excerpt) };
}

/**
 * @param {Job} job @param {(fraction: number) => void} onProgress
 * @returns {Promise<import("./types.js").AnyOutcome>}
 */
export async function outcomeOf({ game, things, keys, witnesses }, onProgress) {
  const record = await recordToJudge({ game, things, keys, witnesses });
  const fromSite = record.from === "site";
  if (fromSite && record.game !== null && record.game !== game) {
    // Nothing about the other game survives, however honest it was.
    const report = blankReport("tampered", [findingOf(new Fault("wrong_game", "not_this_game"))]);
    return { ...reportAlone(report), identity: null, origin: null, suspect: things.indexOf(record), fromSite };
  }

  /** @param {Thing} evidence The record itself, for whatever it has inside. */
  async function against(evidence) {
    const receipts = evidence === record ? undefined : evidence.data;
    return { evidence, ...(await examineEither(record.data, { keys, witnesses, receipts, onProgress: ({ pass, passes }) => onProgress(pass / (passes + 1)) })) };
  }
  // One file that is spoiled, or that agrees with the record, must not hide a fault that another shows.
  const [first = record, ...others] = evidenceIn(things);
  let judged = await against(first);
  const isSpoiled = () => judged.report.verdict === "tampered" || judged.report.verdict === "unreadable";
  for (const evidence of isSpoiled() && first !== record ? [...others, record] : others) {
    if (showsFault(judged.report)) break;
    const next = await against(evidence);
    if (showsFault(next.report)) judged = next;
  }

  const { report, examination, evidence } = judged;
  const [finding] = report.findings;
  const blamesEvidence = Boolean(finding?.facts.file) || ["wrong_game", "seen_other_game", "bad_receipt"].includes(finding?.reason);
  // Or a studio could give its app the id of an honest game of Hand, and the link would open as "Verified".
  if (!isDeal(report) && evidence.kind === "notes" && blamesEvidence && evidence.game === game) throw new Problem("notesForGame");

  const records = record.game === null ? [] : await recordsIn(record.data);
  const subject = {
    identity: records.length > 0 ? identityOf(records[0]) : null,
    origin: report.ledger && report.ledger !== "unproved" ? originOf(records[0].document.ledger) : null,
    suspect: isSpoiled() ? things.indexOf(blamesEvidence ? evidence : record) : null,
    fromSite,
  };
  /** @type {Source} */
  const source = evidence.from === "site" || evidence.from === "link" ? evidence.from : evidence.kind === "record" ? "record" : "file";
  const behind = /** @type {any} */ (examination);
  if (isDeal(report)) return { ...subject, ...(await dealOutcome(report, isSpoiled() ? [] : records, behind, source)) };
  return { ...subject, ...(isSpoiled() ? reportAlone(report) : await gameOutcome(report, records, behind, source)) };
}
