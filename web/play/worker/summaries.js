// The list of stored games. Each has a small summary, so that listing them verifies nothing.
import { storeOf } from "../../src/client/keeper.js";
import { checkOf, NO_NOTES, NOTES } from "../../src/client/ledger-notes.js";
import { Store } from "../../src/client/store.js";
import { boolean, count, either, hash, integer, list, matching, object, oneOf } from "../../src/core/shapes.js";
import { SEATS } from "../../src/hand/cards.js";
import { SHAPES } from "../../src/hand/events.js";
import { check } from "./evidence.js";
import { isTaken, nameOf, openSeat, seatsIn } from "./seats.js";

/** @import { SeatId, Summary } from "../types.js" */
/** @import { Checked } from "./evidence.js" */
/** @import { Device, Opened } from "./seats.js" */
/** @import { TableStorage } from "./storage.js" */
/** @typedef {Omit<Summary, "ledger">} Stored The client stores what it knows of the ledger. */

const KEY = /^fairdeal-([0-9a-f]{64})-([0-3])\.seat$/;
const word = either(oneOf(null), matching(/^[a-z0-9-]+$/));
const SUMMARY = object({
  game: hash,
  seat: SHAPES.seat,
  local: boolean,
  at: count,
  seats: list(object({ seat: SHAPES.seat, name: SHAPES.name, policy: word }), 0, 4),
  state: oneOf("playing", "ended", "aborted", "lost", "caught"),
  round: count,
  rounds: count,
  totals: list(integer(-Infinity), 4, 4),
  winners: list(SHAPES.seat, 0, 4),
  verdict: word,
  dealt: list(SHAPES.cards, 0, 7),
});

/** @param {TableStorage} storage @param {SeatId} id */
const notesOn = (storage, id) => new Store(storage, nameOf(id), "fairdeal-table-notes/1");

/** @type {(storage: TableStorage, id: SeatId, lobby: string) => Promise<void>} */
export const noteLobby = (storage, id, lobby) => notesOn(storage, id).write("lobby", lobby);

/** @type {(storage: TableStorage, id: SeatId) => Promise<string | null>} */
export const lobbyOf = (storage, id) => notesOn(storage, id).readUnlessBad("lobby");

/** @type {(storage: TableStorage, summary: Stored) => Promise<void>} */
export const saveSummary = (storage, summary) => notesOn(storage, summary).write("summary", summary);

/**
 * @param {Opened} opened
 * @param {import("../types.js").GameEvent[]} events
 * @param {Checked | null} checked As of the latest `score`, `end` or `abort` among them.
 * @param {boolean} isLost
 * @returns {Stored}
 */
export function summaryOf({ client, server }, events, checked, isLost) {
  const last = events[events.length - 1];
  const closed = last.type === "end" ? "ended" : last.type === "abort" ? "aborted" : null;
  const taken = isTaken({ client, server });
  const state = client.caught ? "caught" : taken ? "lost" : (closed ?? (isLost ? "lost" : "playing"));
  return {
    game: client.game,
    seat: client.seat,
    local: server === null,
    at: events[0].at,
    seats: seatsIn(events),
    state,
    round: events.filter(({ type }) => type === "deal").length,
    rounds: client.rules.rounds,
    totals: events.filter((event) => event.type === "score").at(-1)?.totals ?? [0, 0, 0, 0],
    winners: last.type === "end" ? last.winners : [],
    verdict: state === "playing" || state === "lost" ? null : (checked?.report.verdict ?? null),
    dealt: taken ? [] : (checked?.dealt ?? []),
  };
}

/** A summary that is missing or damaged is made again from the game. @param {Device} device @param {SeatId} id */
async function summaryFor(device, id) {
  const stored = await notesOn(device.storage, id).readUnlessBad("summary");
  if (SUMMARY.fits(stored) && nameOf(stored) === nameOf(id)) return /** @type {Stored} */ (stored);
  const opened = await openSeat(device, id);
  const summary = summaryOf(opened, opened.client.events(), await check(opened.client), false);
  opened.client.close();
  await saveSummary(device.storage, summary).catch(() => {}); // A full storage must still list what can be forgotten.
  return summary;
}

/** What the game's client has stored of the ledger. It checked the proofs first. @param {TableStorage} storage @param {Stored} summary */
export async function storedLedger(storage, { game, seat, seats, state }) {
  const stored = await storeOf(storage, game, seat).readUnlessBad("ledger");
  const isOver = state === "ended" || state === "aborted";
  const due = seats.length === SEATS.length ? 1 + Number(isOver) : 0;
  // Nobody is waiting to hear of a game that was over before there were notes.
  const notes = NOTES.fits(stored?.notes) ? stored.notes : { ...NO_NOTES, asked: isOver ? due : -1 };
  return { notes, due, proved: Object.keys(stored?.proofs ?? {}).length, isOver };
}

/** The screens have their own words. @param {import("../../src/client/ledger-notes.js").LedgerCheck} [check] @returns {Summary["ledger"]} */
export const shownLedger = ({ state, origin, earlierOrigin } = checkOf(NO_NOTES, 0, 0)) => ({ state, origin, earlierOrigin });

/** @param {Device} device @param {SeatId} id @returns {Promise<Summary>} */
async function listed(device, id) {
  const summary = await summaryFor(device, id);
  const { notes, due, proved } = await storedLedger(device.storage, summary);
  return { ...summary, ledger: shownLedger(checkOf(notes, due, proved)) };
}

/** Newest first, without those that cannot be opened. @param {Device} device */
export async function listGames(device) {
  const matches = (await device.storage.keys()).map((key) => KEY.exec(key));
  const ids = matches.flatMap((match) => (match ? [{ game: match[1], seat: Number(match[2]) }] : []));
  const results = await Promise.allSettled(ids.map((id) => listed(device, id)));
  return results.flatMap((result) => (result.status === "fulfilled" ? [result.value] : [])).sort((a, b) => b.at - a.at);
}
