// Seats and their points, in words.
import { isolate, ltr, t } from "./language.js";

/** @typedef {{seat: number, name: string, policy: string | null, isUnique?: boolean}[]} Seats Those that are taken. */

/** @param {Seats} seats @param {number} seat */
export function nameOf(seats, seat) {
  const taken = seats.find((entry) => entry.seat === seat);
  return taken ? isolate(taken.name) : t("seat", { seat });
}

/** With the seat's number, since two players may share a name. @param {Seats} seats @param {number[]} numbers */
export const who = (seats, ...numbers) =>
  numbers.map((seat) => (seats.some((entry) => entry.seat === seat && !entry.isUnique) ? t("who", { name: nameOf(seats, seat), seat }) : nameOf(seats, seat))).join(t("comma"));

/** @param {Seats} seats @param {number} seat */
export const isComputer = (seats, seat) => seats.some((entry) => entry.seat === seat && entry.policy !== null);

/** A signed number, with its minus on the left in both languages. @param {number} points */
export const pointsText = (points) => ltr(String(points).replace("-", "−"));
