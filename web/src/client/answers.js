// Whether a view or a record is the operator's word. Anyone could have made one that fails here.

import { checkLink, hashEvents } from "../core/chain.js";
import { isObject, isValue } from "../core/encoding.js";
import { asFault } from "../core/faults.js";
import { isSigned } from "../core/keys.js";
import { count, sig } from "../core/shapes.js";
import { GAME, isReceiptSigned, isReceipt } from "../hand/events.js";
import { excerpt } from "../messages/escaping.js";
import { FORMAT } from "../verification/record.js";
import { Untrusted, untrusted } from "./errors.js";

/** @import { PublicKey } from "../core/keys.js" */
/** @import { Receipt } from "../hand/typedefs.js" */
/** @typedef {{game: string, seat: number, operator: string, key: PublicKey | null}} Seat `key` is `operator`, imported. */
/**
 * @typedef {object} Answer
 * @property {Record<string, any>[]} events A sealed chain, of any shapes and of any game.
 * @property {string[]} hashes
 * @property {number} start The position of the first of them.
 * @property {string} seal
 * @property {Receipt[]} receipts One for a view, and none for a record.
 */

const notAView = () => untrusted("not_a_record", "not_a_view");

/** @param {unknown} events */
function areEvents(events) {
  try {
    return Array.isArray(events) && events.length <= 10_000 && events.every(isObject) && isValue(events);
  } catch {
    return false; // Nested deeper than the stack.
  }
}

/** @param {unknown} receipt @param {Seat} expected */
export async function checkReceipt(receipt, { game, seat, key }) {
  if (!isReceipt(receipt)) throw notAView();
  if (receipt.game !== game) throw untrusted("wrong_game", "not_this_game");
  if (!(await isReceiptSigned(key, receipt))) throw untrusted("bad_receipt", "bad_receipt", { number: 1 });
  if (receipt.seat !== seat) throw untrusted("wrong_seat", "another_seats_view", { found: receipt.seat, expected: seat });
  return receipt;
}

/**
 * @param {Record<string, any>} answer
 * @param {Seat} seat
 * @returns {Promise<Answer>}
 */
export async function checkAnswer(answer, seat) {
  const { events, seal, receipt, format } = answer ?? {};
  if (typeof format === "string" && format !== FORMAT) throw untrusted("unsupported_format", "other_format", { format: excerpt(format) });
  const first = events?.[0];
  const kind = first?.n === 0 ? first.rules?.game : null;
  if (typeof kind === "string" && kind !== GAME) throw untrusted("unsupported_format", "not_hand_saudi", { game: excerpt(kind) });
  if (!areEvents(events) || !sig.fits(seal) || (!first && receipt === undefined)) throw notAView();
  const receipts = receipt === undefined ? [] : [await checkReceipt(receipt, seat)];
  if (!first) return { events, hashes: [], start: 0, seal, receipts };

  const start = count.fits(first.n) ? first.n : 0;
  const hashes = await hashEvents(events);
  const prevs = [start > 0 ? (first.prev ?? null) : null, ...hashes];
  try {
    for (let i = 0; i < events.length; i++) checkLink(events[i], start + i, prevs[i]);
  } catch (error) {
    throw new Untrusted(asFault(error));
  }
  if (start === 0 && hashes[0] !== seat.game) throw untrusted("wrong_game", "not_this_game");
  if (start === 0 && first.operator !== seat.operator) throw untrusted("wrong_operator", "wrong_operator");
  if (!(await isSigned(seat.key, "seal", hashes.at(-1), seal))) throw untrusted("bad_seal", "bad_seal");
  return { events, hashes, start, seal, receipts };
}
