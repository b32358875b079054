// The score sheet, and each seat's jokers beside what chance gives.
import { h } from "preact";

import { SEATS } from "../../src/hand/cards.js";
import { hint, label, panel } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { drawSheet } from "../../ui/scores.js";
import { who } from "../../ui/seats.js";
import { gauge, jokerChances, luck, mean } from "../../ui/luck.js";

/** @import { Result } from "../types.js" */

/** @param {Result} result */
export function scoresView({ report: { seats, rules, winners }, scored }) {
  return panel("scores", t("scoresTitle"), drawSheet(seats, scored, rules?.rounds ?? 0), winners.length > 0 && h("p", {}, t("winners", { who: who(seats, ...winners) })));
}

/** Every deal whose seed is revealed counts, whether or not its round was finished. @param {Result} result */
export function luckView({ report, rounds }) {
  const deals = rounds.flatMap(({ deal }) => deal ?? []);
  if (deals.length === 0) return null;
  const seats = SEATS.map((seat) => luck(deals.map(({ hands }) => hands[seat].map(({ card }) => card))));
  const most = Math.max(...seats.flatMap(({ dealt, expected }) => [dealt, expected]));
  const figures = {
    hand: mean(jokerChances(14)).toFixed(3),
    dealer: mean(jokerChances(15)).toFixed(3),
    none: Math.round(100 * jokerChances(14)[0]),
  };
  const rows = seats.map(({ dealt, expected, few, chance }, seat) => [
    label(who(report.seats, seat)),
    gauge(t("luckGot", { count: dealt }), dealt, t("luckChance", { count: expected.toFixed(1) }), expected, most),
    hint(t(few ? "luckFew" : "luckMany", { percent: (100 * chance).toLocaleString("en", { maximumSignificantDigits: 2 }) })),
  ]);
  const counted = hint(t("luckCounted", { count: deals.length, rounds: report.rules?.rounds ?? 0 }));
  return panel("luck", t("luckTitle"), h("p", {}, t("luckIntro", figures)), counted, rows, h("p", {}, t("luckNote")));
}
