// What a seat concludes from its server's answers about the ledger. fairdeal/client/ledger_notes.py does the same.

import { count, either, integer, matching, object, oneOf } from "../core/shapes.js";
import { ENGLISH } from "../messages/formatter.js";

/**
 * @typedef {object} Notes What a seat stores. Entries are counted: 0 before the lock, 1 from then on, and 2 once the game is closed.
 * @property {string | null} origin
 * @property {string | null} earlier
 * @property {number} asked The entries that were due when the server last answered.
 * @property {number} missing The entry that had not come after a fair wait.
 * @property {number} grace The Unix milliseconds before which no entry counts as missing.
 *
 * @typedef {object} Sight One look at the server.
 * @property {string | null} named The origin that it names.
 * @property {string | null} signed The origin in its good proofs.
 * @property {"there" | "gone" | "erased" | "other_key"} game `gone` if it lacks the game or the events that are due.
 *   `other_key` if only a newer key signed the proofs.
 *
 * @typedef {object} LedgerCheck What is known of a game in its operator's ledger.
 * @property {"none" | "waiting" | "listed" | "left_out"} state
 * @property {string | null} origin
 * @property {string | null} earlierOrigin
 * @property {string[]} warnings English sentences, and never a verdict.
 */

export const ALL_ENTRIES = 2;
/** For a ledger that was started after the game, and has all the older games to enter. */
const GRACE_MS = 3_600_000;

export const ORIGIN = matching(/^[!-*,-~]{1,128}\/ledger\/[0-9a-f]{16}$/);
const known = either(oneOf(null), ORIGIN);
export const NOTES = object({ origin: known, earlier: known, asked: integer(-1, ALL_ENTRIES), missing: integer(0, ALL_ENTRIES), grace: count });

/** @type {Notes} */
export const NO_NOTES = { origin: null, earlier: null, asked: -1, missing: 0, grace: 0 };

/** Whether there is nothing more to ask. A game in a ledger is followed until its closing is proved. @type {(notes: Notes, due: number, proved: number) => boolean} */
export const areSettled = ({ asked, origin, earlier }, due, proved) => asked >= due && (proved === ALL_ENTRIES || !(origin || earlier));

/** @param {Notes} notes @param {number} due @param {number} proved @returns {LedgerCheck} */
export function checkOf(notes, due, proved) {
  const { origin, earlier, missing } = notes;
  const state = missing > proved ? "left_out" : due && proved >= due ? "listed" : due && origin ? "waiting" : "none";
  const reasons = state === "left_out" ? ["ledger_left_out"] : [];
  if (earlier) reasons.push(origin ? "ledger_changed" : "ledger_denied");
  return { state, origin, earlierOrigin: earlier, warnings: reasons.map((reason) => ENGLISH.reason(reason, notes)) };
}

/**
 * The notes after a look, and whether to wait and look again. It `isLate` once the wait has been fair.
 * @param {Notes} notes
 * @param {Sight} sight
 * @param {{remembered: string | null, due: number, proved: number, isLate: boolean, now: number}} context
 * @returns {[Notes, boolean]}
 */
export function notesAfter(notes, { named, signed, game }, { remembered, due, proved, isLate, now }) {
  const own = notes.origin ?? notes.earlier;
  const [before, origin] = [own ?? remembered, signed ?? named];
  if (!origin) {
    if (before && !isLate && (notes.origin || !notes.earlier)) return [notes, true];
    return [{ ...notes, origin, earlier: before, asked: due }, false];
  }
  // Perhaps it was lost in a restore, before this origin began.
  if (game === "gone" && !before) return [isLate ? { ...notes, asked: due } : notes, !isLate];
  const earlier = [before, named, notes.origin && notes.earlier].find((other) => other && other !== origin) ?? null;
  const grace = notes.asked >= 0 && !own ? now + GRACE_MS : notes.grace;
  const isOwed = proved < due && (game === "there" || (game === "gone" && !earlier));
  const missing = isOwed && isLate && now >= grace ? proved + 1 : game === "other_key" ? 0 : notes.missing;
  return [{ origin, earlier, asked: due, missing, grace }, isOwed && !isLate && missing <= proved];
}
