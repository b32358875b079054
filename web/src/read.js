// Pass 1: from files to a record and receipts that can be hashed.
import { asFault, Fault } from "./fault.js";
import { parseJson } from "./json.js";
import { isObject, isReceipt, isValue, SHAPES } from "./shapes.js";
import { parseOperatorKey } from "./signatures.js";
import { toText } from "./text.js";
import { excerpt } from "./wording.js";

/** @import { Facts, Receipt } from "./typedefs.js" */
/**
 * @typedef {object} Evidence
 * @property {Record<string, any>[]} events Objects, of any shape.
 * @property {string} seal
 * @property {string} operator The operator's key as event 0 writes it.
 * @property {string} publicKey The same in hex.
 * @property {Receipt[]} receipts
 */

const FORMAT = "fairdeal/1";
const RECEIPTS_FORMAT = "fairdeal/1 receipts";
const MAX_ITEMS = 10_000;

/** @type {(reason: string, facts?: Facts) => Fault} */
const notARecord = (reason, facts) => new Fault("not_a_record", reason, facts);

/** @param {Uint8Array | string} data */
function readObject(data) {
  const value = parseJson(toText(data));
  if (isObject(value)) return value;
  throw notARecord(typeof value === "string" && /^\s*\{/.test(value) ? "quoted_json" : "not_an_object");
}

/** @param {unknown} format */
function checkFormat(format) {
  if (format === FORMAT) return;
  if (typeof format === "string" && /^fairdeal\/[0-9]+$/.test(format)) {
    throw new Fault("unsupported_format", "other_format", { format: excerpt(format) });
  }
  throw notARecord(format === RECEIPTS_FORMAT ? "receipts_for_record" : "no_format");
}

/**
 * @param {unknown} events
 * @returns {Record<string, any>[]}
 */
function checkEvents(events) {
  if (!Array.isArray(events) || events.length === 0) throw notARecord("no_events");
  if (events.length > MAX_ITEMS) throw new Fault("too_large", "too_many_events");
  const game = events[0]?.rules?.game;
  if (typeof game === "string" && game !== "hand-saudi") {
    throw new Fault("unsupported_format", "other_game", { game: excerpt(game) });
  }
  events.forEach((event, position) => {
    if (!isObject(event)) throw notARecord("event_not_an_object", { position });
    if (!isValue(event)) throw notARecord("not_a_value", { position });
  });
  return events;
}

/**
 * @param {unknown} receipts
 * @returns {Receipt[]}
 */
function checkReceipts(receipts) {
  if (!Array.isArray(receipts) || receipts.length === 0) throw notARecord("no_receipts");
  if (receipts.length > MAX_ITEMS) throw new Fault("too_large", "too_many_receipts");
  const index = receipts.findIndex((receipt) => !isReceipt(receipt));
  if (index >= 0) throw notARecord("not_a_receipt", { number: index + 1 });
  return receipts;
}

/** @param {Uint8Array | string} data */
function readReceipts(data) {
  try {
    const { format, receipts } = readObject(data);
    if (format !== FORMAT && format !== RECEIPTS_FORMAT) throw notARecord("not_receipts");
    return checkReceipts(receipts);
  } catch (error) {
    throw asFault(error).at(null, { file: "receipts" });
  }
}

/**
 * @param {Uint8Array | string} data
 * @param {Uint8Array | string | null} receiptsFile
 * @returns {Promise<Evidence>}
 */
export async function read(data, receiptsFile = null) {
  const record = readObject(data);
  checkFormat(record.format);
  const events = checkEvents(record.events);
  if (!SHAPES.sig.fits(record.seal)) throw notARecord("no_seal");
  const { operator } = events[0];
  const publicKey = await parseOperatorKey(operator);
  if (!publicKey) throw notARecord("no_operator");
  const ownReceipts = () => (Object.hasOwn(record, "receipts") ? checkReceipts(record.receipts) : []);
  const receipts = receiptsFile === null ? ownReceipts() : readReceipts(receiptsFile);
  return { events, seal: record.seal, operator, publicKey, receipts };
}
