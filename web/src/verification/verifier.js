// Runs the five passes in order, and gives the verdict: protocol.md section 8 and deal.md section 4.
import { asFault, Fault } from "../core/faults.js";
import { requireEd25519 } from "../core/keys.js";
import { ledgerStatus } from "../ledger/status.js";
import { Formatter } from "../messages/formatter.js";
import { DealExamination } from "./deal.js";
import { examineFork, readFork } from "./fork.js";
import { HandExamination } from "./hand.js";
import { authenticateRecord, FORK_FORMAT, KINDS, readObject, recordIn } from "./record.js";
import { blankDealReport, blankReport, findingOf } from "./report.js";

/** @import { Fork } from "./fork.js" */
/** @import { Kind } from "./record.js" */
/** @import { DealReport, DealVerdict, Report, Verdict } from "./report.js" */
/** @typedef {HandExamination | DealExamination} Examination Each kind of record has the same methods. */
/**
 * @typedef {object} Options
 * @property {string[]} [keys] The operator keys that the user trusts. With none, no game is `verified`.
 * @property {string[]} [witnesses] Witnesses' keys. With any, a game is `unconfirmed` unless one has cosigned its place in the ledger.
 * @property {Uint8Array | string} [receipts] A receipts or evidence file, used in place of the record's own receipts.
 * @property {(progress: {pass: number, passes: number}) => void} [onProgress] Called as each pass, from 1, begins.
 */
/** @typedef {{report: Report, examination: HandExamination | null, fork?: Fork | null}} ExaminedGame */
/** @typedef {{report: DealReport, examination: DealExamination | null, fork?: Fork | null}} ExaminedDeal */

/**
 * A game of Hand, and nothing else.
 * @param {Uint8Array | string} data
 * @param {Options} [options]
 */
export const examine = (data, options) => /** @type {Promise<ExaminedGame>} */ (examineEither(data, { ...options, only: "hand" }));

/**
 * A deal, and nothing else.
 * @param {Uint8Array | string} data
 * @param {Options} [options]
 */
export const examineDeal = (data, options) => /** @type {Promise<ExaminedDeal>} */ (examineEither(data, { ...options, only: "deal" }));

/**
 * The report on a record of either kind, or `only` one, and, unless it is unreadable, the examination behind it.
 * A fork file also gives its `fork`, and its examination is of the first record, as far as the second agrees.
 * @param {Uint8Array | string} data
 * @param {Options & {only?: Kind | null}} [options] Each key is written exactly as in a record. For a deal, `receipts` is the app's notes.
 * @returns {Promise<ExaminedGame | ExaminedDeal>}
 */
export async function examineEither(data, { keys = [], witnesses = [], receipts, only, onProgress } = {}) {
  await requireEd25519();
  const begin = (/** @type {number} */ pass) => onProgress?.({ pass, passes: 5 });
  let examination, fork;
  let isDeal = only === "deal";
  try {
    // A record that names no game is taken for Hand's unless a deal was asked for, and pass 3 refuses its event 0.
    begin(1);
    const document = readObject(data);
    fork = document.format === FORK_FORMAT ? await readFork(document, only) : null;
    const record = fork ? fork.records[0] : await recordIn(document, only);
    isDeal ||= record.kind === KINDS.deal;
    examination = new (isDeal ? DealExamination : HandExamination)(record, fork ? null : (receipts ?? null));
  } catch (error) {
    const findings = [findingOf(asFault(error))];
    if (isDeal) return { report: blankDealReport("unreadable", findings), examination: null };
    return { report: blankReport("unreadable", findings), examination: null };
  }
  begin(2);
  examination.fault = await (fork ? examineFork(examination, fork, keys) : runPasses(examination, keys, begin)).then(() => null, asFault);
  const keyNamed = keys.length > 0;
  const ledger = examination.fault ? null : await ledgerStatus(examination.record, keys, witnesses);
  const isUnwitnessed = witnesses.length > 0 && ledger !== "witnessed";
  if (examination instanceof DealExamination) {
    const [verdict, faults] = judgeDeal(examination, keyNamed, isUnwitnessed);
    return { report: { verdict, kind: "deal", ...worded(examination, faults, keyNamed), ...examination.figures(), ledger }, examination, fork };
  }
  const [verdict, faults] = judge(examination, keyNamed, isUnwitnessed);
  return { report: { verdict, ...worded(examination, faults, keyNamed), ...examination.figures(), ledger }, examination, fork };
}

/**
 * Passes 2 to 5. The first fault stops them.
 * @param {Examination} examination
 * @param {string[]} keys
 * @param {(pass: number) => void} begin
 */
async function runPasses(examination, keys, begin) {
  await authenticateRecord(examination.record, keys);
  await examination.authenticateEvidence();
  examination.passed = 2;

  begin(3);
  await examination.checkProtocol();
  examination.passed = 3;

  begin(4);
  await examination.checkReplay();
  examination.passed = 4;

  begin(5);
  await examination.compareEvidence();
  examination.passed = 5;
}

/**
 * The verdict and its findings. Only a fault in what the operator has signed is held against it.
 * @param {Examination} examination
 * @param {boolean} keyNamed
 * @param {boolean} isUnwitnessed
 * @returns {[Verdict, Fault[]]}
 */
function judge(examination, keyNamed, isUnwitnessed) {
  const { fault, passed } = examination;
  const unpinned = keyNamed ? [] : [new Fault("unpinned_key", "unpinned_key")];
  if (fault && passed < 2) return ["tampered", [fault]];
  if (fault) return ["violation", [fault, ...unpinned]];
  const doubts = [...examination.doubts(), ...unpinned, ...(isUnwitnessed ? [new Fault("unwitnessed", "unwitnessed")] : [])];
  return [doubts.length > 0 ? "unconfirmed" : "verified", doubts];
}

/**
 * A deal is never `verified`, which promises moves and scores. Its notes are unsigned, so they prove no violation.
 * @param {DealExamination} examination
 * @param {boolean} keyNamed
 * @param {boolean} isUnwitnessed
 * @returns {[DealVerdict, Fault[]]}
 */
function judgeDeal(examination, keyNamed, isUnwitnessed) {
  if (examination.fault && examination.passed === 4) return ["mismatch", [examination.fault]];
  const [verdict, faults] = judge(examination, keyNamed, isUnwitnessed);
  return [verdict === "verified" ? "deal_verified" : verdict, faults];
}

/**
 * What the reports of both kinds say alike.
 * @param {Examination} examination
 * @param {Fault[]} faults
 * @param {boolean} keyNamed
 */
function worded(examination, faults, keyNamed) {
  const formatter = new Formatter({ keyNamed });
  return {
    game: examination.record.hashes[0],
    operator: examination.record.operator,
    findings: faults.map((fault) => findingOf(fault, formatter)),
    notes: examination.notes().map(({ code, facts }) => ({ code, message: formatter.note({ code, facts }), facts })),
  };
}
