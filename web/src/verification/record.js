// Passes 1 and 2, as they are for every kind of record: protocol.md section 8.
import { checkLink, hashEvents } from "../core/chain.js";
import { isObject, isValue } from "../core/encoding.js";
import { Fault } from "../core/faults.js";
import { parseJson, toText } from "../core/json-parser.js";
import { importKey, isSigned, parseOperatorKey } from "../core/keys.js";
import { sig } from "../core/shapes.js";
import { GAME as DEAL, SEEN_FORMAT } from "../deal/events.js";
import { GAME as HAND_SAUDI } from "../hand/events.js";
import { excerpt } from "../messages/escaping.js";

/** @import { PublicKey } from "../core/keys.js" */
/** @import { Facts } from "../messages/formatter.js" */
/**
 * A record that can be authenticated. Nothing in it is trusted yet.
 * @typedef {object} SealedRecord
 * @property {Record<string, any>[]} events Objects, of any shape.
 * @property {string[]} hashes Of the events.
 * @property {string} seal
 * @property {string} operator The operator's key as event 0 writes it.
 * @property {PublicKey | null} key The same, imported.
 * @property {string | null} kind Event 0's `rules.game`, if that is a string.
 * @property {Record<string, any>} document The whole file, whose other members are unsigned.
 */

export const FORMAT = "fairdeal/1";
export const RECEIPTS_FORMAT = "fairdeal/1 receipts";
export const FORK_FORMAT = "fairdeal/1 fork";
const MAX_EVENTS = 10_000;

/** Each kind of record's `rules.game`, by the name that commands give it. */
export const KINDS = { hand: HAND_SAUDI, deal: DEAL };
/** @typedef {keyof typeof KINDS} Kind */

/** @type {(reason: string, facts?: Facts) => Fault} */
export const notARecord = (reason, facts) => new Fault("not_a_record", reason, facts);

/** @param {Uint8Array | string} data */
export function readObject(data) {
  const value = parseJson(toText(data));
  if (isObject(value)) return value;
  throw notARecord(typeof value === "string" && /^\s*\{/.test(value) ? "quoted_json" : "not_an_object");
}

/**
 * Pass 1.
 * @param {Uint8Array | string} data
 * @param {Kind | null} [only] The kind that was asked for, if not either.
 */
export const readRecord = async (data, only) => recordIn(readObject(data), only);

/**
 * The same, once the JSON is parsed.
 * @param {Record<string, any>} document
 * @param {Kind | null} [only]
 * @returns {Promise<SealedRecord>}
 */
export async function recordIn(document, only) {
  const { format, events, seal } = document;
  if (typeof format === "string" && format !== FORMAT && /^fairdeal\/[0-9]+$/.test(format)) {
    throw new Fault("unsupported_format", "other_format", { format: excerpt(format) });
  }
  if (format === FORK_FORMAT) throw notARecord("fork_for_record");
  if (format === SEEN_FORMAT) throw notARecord("seen_for_record");
  if (format !== FORMAT) throw notARecord(format === RECEIPTS_FORMAT ? "receipts_for_record" : "no_format");
  if (!Array.isArray(events) || events.length === 0) throw notARecord("no_events");
  if (events.length > MAX_EVENTS) throw new Fault("too_large", "too_many_events");
  const game = events[0]?.rules?.game;
  const kind = typeof game === "string" ? game : null;
  if (kind !== null) checkKind(kind, only);
  events.forEach((event, position) => {
    if (!isObject(event)) throw notARecord("event_not_an_object", { position });
    if (!isValue(event)) throw notARecord("not_a_value", { position });
  });
  if (!sig.fits(seal)) throw notARecord("no_seal");
  const { operator } = events[0];
  const publicKey = await parseOperatorKey(operator);
  if (!publicKey) throw notARecord("no_operator");
  return { events, hashes: await hashEvents(events), seal, operator, key: await importKey(publicKey), kind, document };
}

/**
 * @param {string} game
 * @param {Kind | null} [only]
 */
function checkKind(game, only) {
  if (!Object.values(KINDS).includes(game)) throw new Fault("unsupported_format", "other_game", { game: excerpt(game) });
  if (only === "hand" && game !== KINDS.hand) throw new Fault("unsupported_format", "deal_for_game");
  if (only === "deal" && game !== KINDS.deal) throw new Fault("unsupported_format", "game_for_deal");
}

/**
 * Pass 2: is this what the operator signed, and is that the operator who was named?
 * @param {SealedRecord} record
 * @param {string[]} keys Those that the user named.
 */
export async function authenticateRecord({ events, hashes, seal, operator, key }, keys) {
  events.forEach((event, n) => checkLink(event, n, hashes[n - 1] ?? null));
  if (!(await isSigned(key, "seal", hashes.at(-1), seal))) throw new Fault("bad_seal", "bad_seal");
  if (keys.length > 0 && !keys.includes(operator)) throw new Fault("wrong_operator", "wrong_operator");
}
