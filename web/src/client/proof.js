// What a seat keeps against an operator that it has caught: protocol.md section 7, "When to accuse".

import { inAscii } from "../messages/escaping.js";
import { FORK_FORMAT, FORMAT } from "../verification/record.js";
import { examine } from "../verification/verifier.js";
import { checkAnswer } from "./answers.js";

/** @import { Answer, Seat } from "./answers.js" */
/** @import { Why } from "./errors.js" */
/** @import { Held } from "./history.js" */
/** @typedef {{events: object[], seal: string}} Sealed */
/**
 * `complete` if `evidence` is a violation. Where no receipt tells two histories apart, only the `fork` of both is one.
 * @typedef {Why & {answer: Held, evidence: Held, complete: boolean, fork?: Sealed[]}} Proof
 */

/** @param {object} document */
const textOf = (document) => `${inAscii(JSON.stringify(document))}\n`;

/** The text of an evidence file, in ASCII. @param {Held} held @param {object} [more] Further members. */
export const fileOf = ({ events, seal, receipts }, more) => textOf({ format: FORMAT, events, seal, ...(receipts.length > 0 && { receipts }), ...more });

/** @param {Sealed[]} fork */
const forkFileOf = (fork) => textOf({ format: FORK_FORMAT, records: fork.map((record) => ({ format: FORMAT, ...record })) });

/** @param {string} file @param {string} operator */
const verdictOn = async (file, operator) => (await examine(file, { keys: [operator] })).report.verdict;

/** @param {Proof | null} proof */
export const convicts = (proof) => Boolean(proof?.complete || proof?.fork);

/** The text of the file that is a violation, or null. @param {Proof | null} proof */
export function convictingFile(proof) {
  if (proof?.complete) return fileOf(proof.evidence);
  return proof?.fork ? forkFileOf(proof.fork) : null;
}

/** The first two of these that are a violation together. @param {Sealed[]} histories @param {string} operator */
async function forkAmong(histories, operator) {
  const records = [...new Map(histories.map(({ events, seal }) => [seal, { events, seal }])).values()];
  for (const fork of records.flatMap((first, i) => records.slice(i + 1).map((second) => [first, second]))) {
    if ((await verdictOn(forkFileOf(fork), operator)) === "violation") return fork;
  }
}

/**
 * Its evidence is the first file that is a violation, or else the first that a verifier can read.
 * @param {Why} why
 * @param {Held[]} files Those that the history and the answer can make.
 * @param {Answer} answer
 * @param {string} operator
 * @returns {Promise<Proof>}
 */
export async function proofOf({ code, reason, facts, message }, files, { events, seal, receipts }, operator) {
  const verdicts = await Promise.all(files.map((file) => verdictOn(fileOf(file), operator)));
  const convicting = files[verdicts.indexOf("violation")];
  const evidence = convicting ?? files.find((_, i) => verdicts[i] !== "unreadable") ?? files[0];
  const fork = convicting ? undefined : await forkAmong(files, operator);
  return { code, reason, facts, message, answer: { events, seal, receipts }, evidence, complete: Boolean(convicting), ...(fork && { fork }) };
}

/**
 * A better proof if the operator's record makes one, and otherwise the same.
 * @param {Proof} proof
 * @param {Held} held The seat's history, which may be another than the proof's.
 * @param {Record<string, any>} record
 * @param {Seat} seat
 * @returns {Promise<Proof>}
 */
export async function completed(proof, held, record, seat) {
  if (proof.complete || !(await checkAnswer(record, seat).catch(() => null))) return proof;
  const evidence = { events: record.events, seal: record.seal, receipts: proof.evidence.receipts };
  if ((await verdictOn(fileOf(evidence), seat.operator)) === "violation") return { ...proof, evidence, complete: true };
  const fork = !proof.fork && (await forkAmong([proof.evidence, evidence, held], seat.operator));
  return fork ? { ...proof, fork } : proof;
}
