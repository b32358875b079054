// The four seats round the table, and the clock of the one whose turn it is.
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";

import { t } from "../../ui/language.js";
import { isComputer, nameOf, pointsText } from "../../ui/seats.js";

/** Play passes counter-clockwise, from the player at the bottom. */
export const SIDES = ["own", "right", "across", "left"];
const HURRY_SECONDS = 10;

/** @param {{deadline: number}} props */
export function Clock({ deadline }) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((count) => count + 1), 500);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  return h("span", { class: `clock${seconds <= HURRY_SECONDS ? " hurry" : ""}`, role: "timer", dir: "ltr" }, `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
}

/**
 * @param {import("../../ui/seats.js").Seats} seats @param {import("../board.js").Board} board
 * @param {number} seat @param {number} own @param {number | null} deadline
 */
export function seatView(seats, { table, totals, away, round }, seat, own, deadline) {
  const isMoving = round > 0 && table.turn === seat && !table.finish;
  const machine = isComputer(seats, seat) ? t("computer") : away[seat] && t("standIn");
  return h(
    "div",
    { class: `seat at-${SIDES[(seat - own + 4) % 4]}${isMoving ? " moving" : ""}`, "data-seat": seat, role: "group", "aria-label": nameOf(seats, seat), "aria-current": isMoving },
    h("strong", {}, nameOf(seats, seat)),
    h(
      "span",
      { class: "figures" },
      seat !== own && round > 0 && h("span", { class: "count", role: "img", "aria-label": t("cardsHeld", { count: table.handSizes[seat] }) }, table.handSizes[seat]),
      h("span", {}, t("pointsShort", { points: pointsText(totals[seat]) })),
    ),
    h("span", { class: "marks" }, machine && h("span", { class: "machine" }, machine), table.opened[seat] && h("span", { class: "opened" }, t("opened")), isMoving && deadline !== null && h(Clock, { deadline })),
  );
}
