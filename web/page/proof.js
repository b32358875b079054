// The file that gives its receiver the same result.
import { same } from "../src/core/encoding.js";
import { MAX_BYTES } from "../src/core/json-parser.js";
import { readProof } from "../src/ledger/proofs.js";
import { inAscii } from "../src/messages/escaping.js";
import { FORK_FORMAT, FORMAT } from "../src/verification/record.js";

/** @import { Receipt } from "../src/hand/typedefs.js" */
/** @import { SealedRecord } from "../src/verification/record.js" */
/**
 * @typedef {object} Proof
 * @property {string} file
 * @property {Receipt | null} receipt The one that shows the fault, if a link may carry it.
 * @property {boolean} showsLiveHand Whether the file needs a receipt of a round that is still in play.
 */

/** @param {SealedRecord} record */
const signedPart = ({ events, seal }) => ({ format: FORMAT, events, seal });

/** Only what is a proof, so that junk cannot make the file unreadable. @param {SealedRecord} record */
function proofsIn({ document: { ledger } }) {
  const proofs = ["locked", "closed"].flatMap((name) => (readProof(ledger?.[name]) ? [[name, ledger[name]]] : []));
  return proofs.length > 0 ? Object.fromEntries(proofs) : undefined;
}

/** In ASCII, which no editor re-encodes, unless that would make it too large to open. @param {object} document */
function fileOf(document) {
  const text = JSON.stringify(document);
  const ascii = inAscii(text);
  return ascii.length > MAX_BYTES ? text : ascii;
}

/** @param {SealedRecord} record @param {object} evidence Its `receipts` or `seen`, if any. */
export const recordFile = (record, evidence) => fileOf({ ...signedPart(record), ...evidence, ledger: proofsIn(record) });

/** @param {SealedRecord[]} records */
export const forkFile = (records) => fileOf({ format: FORK_FORMAT, records: records.map(signedPart) });

/** The position from which a receipt may show cards that are still secret. @param {SealedRecord} record */
function liveFrom({ events }) {
  const last = events.filter(({ type }) => ["deal", "score", "end", "abort"].includes(type)).at(-1);
  if (last?.type === "end" || last?.type === "abort") return Infinity;
  return last?.type === "deal" ? last.n : events.length;
}

/**
 * The record with its receipts, but for those of a round in play that the fault does not need.
 * @param {SealedRecord} record @param {Receipt[]} all
 * @param {boolean} arePlayers If not, only those at fault are kept.
 * @param {import("./faults.js").ShownFault | undefined} fault
 * @returns {Proof}
 */
export function evidenceToPass(record, all, arePlayers, fault) {
  const from = liveFrom(record);
  const isLive = (/** @type {Receipt} */ { n, hand }) => n >= from && hand.length > 0;
  const atFault = all.filter(
    ({ n, seat, hand }) =>
      fault?.code === "receipt_conflict" && n === fault.event && seat === fault.facts.seat && (fault.reason !== "other_hand" || same(hand, fault.facts.found)),
  );
  const receipts = all.filter((receipt) => atFault.includes(receipt) || (arePlayers && !isLive(receipt)));
  const showsLiveHand = atFault.some(isLive);
  const isOne = atFault.length > 0 && atFault.every((receipt) => same(receipt, atFault[0]));
  return { file: recordFile(record, receipts.length > 0 ? { receipts } : {}), receipt: isOne && !showsLiveHand ? atFault[0] : null, showsLiveHand };
}
