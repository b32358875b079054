// Works out what a player gave: a game's file, receipts or notes, a key, or text that names a game.
import { asFault } from "../src/core/faults.js";
import { hash } from "../src/core/shapes.js";
import { SEEN_FORMAT } from "../src/deal/events.js";
import { readGame } from "../src/inputs/games.js";
import { readEitherKeys } from "../src/inputs/keys.js";
import { readLink } from "../src/inputs/links.js";
import { BadInput } from "../src/inputs/text.js";
import { readFork } from "../src/verification/fork.js";
import { FORK_FORMAT, KINDS, readObject, RECEIPTS_FORMAT, recordIn } from "../src/verification/record.js";

/** @import { Found, Thing } from "./given.js" */
/** @typedef {{data: Uint8Array | string, name: string, from: "file" | "typed" | "address" | "site"}} Input */

/** What any part of a record, of receipts or of notes has, and no key or link does. */
const JSON_TEXT = /[{,]\s*\\?["“”]\w+\\?["“”]\s*:/;
const KEY_FILE = /\.(pub|key|pem)$/i;

/** The records in a file: one, or the two of a fork. Throws pass 1's `Fault`. @param {Uint8Array | string} data */
export async function recordsIn(data) {
  const document = readObject(data);
  return document.format === FORK_FORMAT ? (await readFork(document)).records : [await recordIn(document)];
}

/** A file that cannot be read belongs to no game, and the verifier will say why. @param {Input} input @returns {Promise<Thing>} */
async function fileOf({ data, name, from }) {
  const thing = { data, name, from: /** @type {Thing["from"]} */ (from === "site" ? "site" : "file") };
  const named = (/** @type {any} */ game) => (hash.fits(game) ? game : null);
  try {
    const { format, game, receipts } = readObject(data);
    if (format === SEEN_FORMAT) return { ...thing, kind: "notes", game: named(game) };
    if (format === RECEIPTS_FORMAT) return { ...thing, kind: "receipts", game: named(receipts?.[0]?.game) };
    const [{ hashes, kind, operator, document }] = await recordsIn(data);
    const hasEvidence = (kind === KINDS.deal ? "seen" : "receipts") in document;
    return { ...thing, kind: "record", game: hashes[0], operator, hasEvidence };
  } catch (error) {
    return { ...thing, kind: "record", game: null, fault: asFault(error).code };
  }
}

/** Where a link opens the page. It counts steps from 1. @param {string} text @returns {import("./given.js").Place} */
export function placeIn(text) {
  const [round, step] = [/[#&]round=(\d{1,3})\b/, /[#&]step=([1-9]\d{0,4})\b/].map((pattern) => pattern.exec(text)?.[1]);
  return { round: round ? Number(round) : null, step: step ? Number(step) - 1 : null };
}

/** @param {Uint8Array} data */
function jsonFault(data) {
  try {
    return void readObject(data);
  } catch (error) {
    return asFault(error).code;
  }
}

/** The game that a text names, with what its link carries. @param {string} text @returns {Found[]} */
function linkIn(text) {
  const { rest, notes, receipts, sawFault } = readLink(text);
  const game = readGame(rest);
  /** @type {(kind: "notes" | "receipts", data: Uint8Array | null) => Thing[]} */
  const carried = (kind, data) => (data ? [{ kind, data, game, name: "", from: "link", fault: jsonFault(data) }] : []);
  return [{ kind: "link", game, sawFault, place: placeIn(text) }, ...carried("notes", notes), ...carried("receipts", receipts)];
}

/** What `read` finds, or else why the text has none. @param {() => Found[] | Promise<Found[]>} read */
async function attempt(read) {
  try {
    return await read();
  } catch (error) {
    if (error instanceof BadInput) return error;
    throw error;
  }
}

/**
 * Throws `BadInput` for a damaged key, and for text that is nothing known.
 * @param {Input} input @returns {Promise<Found[]>}
 */
export async function recognise(input) {
  const { data, name, from } = input;
  const text = typeof data === "string" ? data : new TextDecoder().decode(data);
  if (from === "address") return linkIn(text);
  if (from === "site" || JSON_TEXT.test(text)) return [await fileOf(input)];

  const keys = await attempt(async () => [{ kind: "keys", ...(await readEitherKeys(text, { file: from === "file" })) }]);
  const link = await attempt(() => linkIn(text));
  // A key file's comments may name games, and a message may hold both a key and a link.
  if (Array.isArray(keys)) return from === "typed" && Array.isArray(link) ? [...keys, ...link] : keys;
  const asText = await attempt(async () => [{ kind: "keys", ...(await readEitherKeys(text)) }]);
  const meantAsKey = Array.isArray(asText) || !["no_key", "empty", "too_long", "key_from_record"].includes(asText.reason);
  if (meantAsKey || KEY_FILE.test(name)) throw keys;
  if (Array.isArray(link)) return link;
  if (from === "file") return [await fileOf(input)];
  throw keys.reason === "key_from_record" ? keys : link;
}
