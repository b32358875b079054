// The score sheet, and each seat's jokers beside what chance gives.
import { SEATS } from "../../src/hand/cards.js";
import { h, hint, panel } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { jokerChances, luck, mean } from "../luck.js";
import { nameOf, pointsText, who } from "../wording.js";

/** @import { Report } from "../types.js" */

/** @param {Report} report */
export function scoresView(report) {
  const row = (/** @type {string} */ label, /** @type {number[]} */ points) =>
    h("tr", {}, h("th", { scope: "row" }, label), ...points.map((each) => h("td", {}, pointsText(each))));
  const names = SEATS.map((seat) => h("th", { scope: "col" }, nameOf(report, seat), h("small", {}, t("seat", { seat }))));
  const table = h(
    "table",
    {},
    h("thead", {}, h("tr", {}, h("td"), ...names)),
    h("tbody", {}, ...report.rounds.map(({ round, points }) => row(t("atRound", { round }), points))),
    h("tfoot", {}, row(t("total"), report.totals)),
  );
  const winners = report.winners.length > 0 && h("p", {}, t("winners", { who: who(report, ...report.winners) }));
  return panel("scores", t("scoresTitle"), table, winners);
}

/**
 * Two labelled bars: what was dealt, and what chance gives.
 * @param {string} dealtLabel @param {number} dealt @param {string} chanceLabel @param {number} expected @param {number} most Fills a bar.
 */
export function gauge(dealtLabel, dealt, chanceLabel, expected, most) {
  const bar = (/** @type {number} */ count, /** @type {string} */ kind) => {
    const element = h("div", { class: kind });
    element.style.width = `${(100 * count) / most}%`;
    return element;
  };
  return h("div", { class: "gauge" }, dealtLabel, bar(dealt, "dealt"), chanceLabel, bar(expected, "chance"));
}

/** @param {Report} report */
export function luckView(report) {
  const seats = SEATS.map((seat) => luck(report.rounds.map(({ hands }) => hands[seat])));
  const most = Math.max(...seats.flatMap(({ dealt, expected }) => [dealt, expected]));
  const figures = {
    hand: mean(jokerChances(14)).toFixed(3),
    dealer: mean(jokerChances(15)).toFixed(3),
    none: Math.round(100 * jokerChances(14)[0]),
  };
  const rows = seats.flatMap(({ dealt, expected, few, chance }, seat) => [
    h("p", { class: "seat" }, who(report, seat)),
    gauge(t("luckGot", { count: dealt }), dealt, t("luckChance", { count: expected.toFixed(1) }), expected, most),
    hint(t(few ? "luckFew" : "luckMany", { percent: (100 * chance).toLocaleString("en", { maximumSignificantDigits: 2 }) })),
  ]);
  return panel("luck", t("luckTitle"), h("p", {}, t("luckIntro", figures)), ...rows, h("p", {}, t("luckNote")));
}
