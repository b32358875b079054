// What lies face up after any event of a game, worked out from its events alone.
import { MAX_RETURNS } from "../src/hand/log.js";
import { Table } from "../src/hand/table.js";
import { isolate, t } from "../ui/language.js";

/** @import { GameEvent, Rules } from "./types.js" */

/** @param {GameEvent[]} events @returns {Rules} */
export const rulesOf = (events) => /** @type {any} */ (events[0]).rules;

/**
 * Those that are taken. Computers and namesakes are numbered, so that no seat needs its number beside its name.
 * @param {import("../ui/seats.js").Seats} seats
 */
export const named = (seats) =>
  seats.map((entry) => {
    const alike = seats.filter(({ name, policy }) => (entry.policy ? policy : !policy && name === entry.name));
    const number = alike.indexOf(entry) + 1;
    return { ...entry, isUnique: true, name: entry.policy ? t("computerName", { number }) : alike.length > 1 ? `${entry.name} ${number}` : entry.name };
  });

/** @param {GameEvent[]} events */
export const seatsOf = (events) =>
  named(
    events
      .flatMap((event) => (event.type === "join" || event.type === "bot" ? { seat: event.seat, name: event.name, policy: event.type === "bot" ? event.policy : null } : []))
      .sort((a, b) => a.seat - b.seat),
  );

/** @param {import("./types.js").Snapshot} snapshot */
export const returnsLeft = ({ events, seat }) => MAX_RETURNS - events.filter((event) => event.type === "back" && event.seat === seat).length;

/** @param {{name: string}[]} seats */
export const namesOf = (seats) => seats.map(({ name }) => isolate(name)).join(t("comma"));

/**
 * @param {GameEvent[]} events @param {number} n
 * @param {number} own The seat for which `known` is the melds as its last turn left them.
 */
export function boardAt(events, n, own) {
  const past = events.slice(0, n + 1);
  const away = [false, false, false, false];
  let [round, totals, start] = [0, [0, 0, 0, 0], -1];
  for (const event of past) {
    if (event.type === "away" || event.type === "back") away[event.seat] = event.type === "away";
    else if (event.type === "score") totals = event.totals;
    else if (event.type === "deal") [round, start] = [event.round, event.n];
  }
  const moves = start < 0 ? [] : past.slice(start);
  const table = new Table(rulesOf(events), /** @type {any} */ (moves[0])?.dealer ?? 0);
  let known = table.melds;
  for (const event of moves) {
    table.follow(event);
    if (event.type === "play" && event.seat === own) known = table.melds;
  }
  /** The event that the point of play is named by: a seat that leaves or comes back does not move it. */
  const position = past.filter(({ type }) => type !== "away" && type !== "back").at(-1)?.n ?? 0;
  return { round, totals, away, table, known, moves, position };
}

/** @typedef {ReturnType<typeof boardAt>} Board */
