// A round that is over, with everyone's cards and each score as a sum; and the score sheet.
import { h } from "preact";

import { SEATS } from "../../src/hand/cards.js";
import { scoreSeats } from "../../src/hand/round.js";
import { arranged, drawCards } from "../../ui/cards.js";
import { Disclosure, label } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { drawSheet, drawSums, finishText } from "../../ui/scores.js";
import { who } from "../../ui/seats.js";
import { rulesOf, seatsOf } from "../board.js";

/** @import { Snapshot } from "../types.js" */

/** Every figure is from this device's own replay, and none from the operator's word. @param {Snapshot} snapshot @param {number} round */
export function roundView({ events, report, caught }, round) {
  const replayed = report?.rounds[round - 1];
  if (!replayed) return h("p", { class: "warning" }, t("roundUnchecked"));
  const { finish, winner, opened, left, hands } = replayed;
  const seats = seatsOf(events);
  const scores = scoreSeats(/** @type {any} */ ({ rules: rulesOf(events), finish, winner, opened }), left);
  const dealt = () => SEATS.map((seat) => [label(who(seats, seat)), drawCards(arranged(hands[seat]))]);
  return h(
    "div",
    { class: "round" },
    h("p", { class: "finish theirs" }, finishText(seats, replayed)),
    !caught && report?.verdict !== "violation" && h("p", { class: "checked confirmed" }, t("roundChecked")),
    drawSums(seats, { finish, winner, scores }),
    h(Disclosure, { id: `dealt-${round}`, title: t("handsTitle", { round }), build: dealt }),
  );
}

/** @param {Snapshot} snapshot @param {number} [rounds] How many to count, if not all that are scored. */
export function scoresView({ events, report }, rounds) {
  const scored = report?.rounds.slice(0, rounds) ?? [];
  return scored.length > 0 && drawSheet(seatsOf(events), scored, rulesOf(events).rounds);
}

/** @param {Snapshot} snapshot @param {number} [rounds] */
export const pastRoundsView = (snapshot, rounds) =>
  snapshot.report?.rounds.slice(0, rounds).map(({ round }) => h(Disclosure, { id: `round-${round}`, title: t("atRound", { round }), build: () => roundView(snapshot, round) }));
