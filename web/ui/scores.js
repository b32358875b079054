// How a round ended, each score as a sum, and the score sheet.
import { h } from "preact";

import { SEATS } from "../src/hand/cards.js";
import { totalsOf } from "../src/hand/round.js";
import { drawCards } from "./cards.js";
import { label } from "./dom.js";
import { ltr, t } from "./language.js";
import { nameOf, pointsText, who } from "./seats.js";

/** @import { Seats } from "./seats.js" */
/** @typedef {{finish: import("../src/hand/typedefs.js").Finish, winner: number | null, scores: import("../src/hand/round.js").SeatScore[]}} Ending */

/** @param {Seats} seats @param {{finish: string, winner: number | null}} ending */
export const finishText = (seats, { finish, winner }) => t(`finish.${finish}`, { who: winner === null ? "" : who(seats, winner) });

/** @param {Seats} seats @param {Ending} ending */
export const drawSums = (seats, { finish, winner, scores }) =>
  scores.map(({ opened, left, costs, doubled, points }, seat) => {
    const counted = seat !== winner && opened;
    const why = seat === winner ? `sum.${finish}` : opened ? "sum.left" : "sum.closed";
    const terms = counted ? costs.join(" + ") : "100";
    const working = doubled ? `(${terms}) × 2 = ` : counted && costs.length > 1 ? `${terms} = ` : "";
    const reasons = [t(why), doubled && t("sum.doubled")].filter(Boolean).join(t("comma"));
    return [label(who(seats, seat)), seat !== winner && drawCards(left), h("p", { class: "sum" }, `${reasons}: `, h("strong", {}, ltr(working + pointsText(points))))];
  });

/** "Total", or if rounds are missing, as of which round. @param {number} scored @param {number} rounds */
export const totalText = (scored, rounds) => (scored < rounds ? t("totalSoFar", { round: scored, rounds }) : t("total"));

/** @param {Seats} seats @param {{round: number, finish: string, points: number[]}[]} scored @param {number} rounds Of the whole game. */
export function drawSheet(seats, scored, rounds) {
  const cells = (/** @type {number[]} */ points) => points.map((each) => h("td", {}, pointsText(each)));
  const names = SEATS.map((seat) => h("th", { scope: "col" }, nameOf(seats, seat), h("small", {}, t("seat", { seat }))));
  const rows = scored.map(({ round, finish, points }) =>
    h("tr", {}, h("th", { scope: "row" }, String(round), finish === "blocked" && h("small", {}, t("blocked"))), cells(points)),
  );
  return h(
    "table",
    { class: "scores" },
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, h("small", {}, t("roundColumn"))), names)),
    h("tbody", {}, rows),
    h("tfoot", {}, h("tr", {}, h("th", { scope: "rowgroup", colSpan: 5 }, totalText(scored.length, rounds))), h("tr", {}, h("td", {}), cells(totalsOf(scored)))),
  );
}
