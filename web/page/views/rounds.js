// One round at a time: how it ended, its sums, its hands as dealt, and the cards that nobody drew.
import { h } from "preact";

import { SEATS } from "../../src/hand/cards.js";
import { drawCard, drawCards } from "../../ui/cards.js";
import { button, Disclosure, hint, label, panel, row } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { drawSums, finishText } from "../../ui/scores.js";
import { isComputer, who } from "../../ui/seats.js";
import { showRound } from "../state.js";
import { replayView } from "./replay.js";
import { TraceableCards } from "./trace.js";

/** @import { Seats } from "../../ui/seats.js" */
/** @import { Round } from "../story.js" */

/** @param {Seats} seats @param {NonNullable<Round["deal"]>} deal @param {number} seat */
function dealtHand(seats, deal, seat) {
  /** @param {number} index @returns {import("./trace.js").Trace} */
  function trace(index) {
    const { card, position, start, moves } = deal.hands[seat][index];
    const seeds = { "trace.commit": deal.commitment, "trace.players": deal.entropy, "trace.seed": deal.seed };
    return { card, seeds, start: t("trace.start", { place: start }), moves, end: t("trace.end", { place: position, who: who(seats, seat) }) };
  }
  return [
    label(who(seats, seat), isComputer(seats, seat) && t("computer"), seat === deal.dealer && t("dealer")),
    h(TraceableCards, { name: who(seats, seat), faces: deal.hands[seat].map(({ card }) => drawCard(card)), trace }),
  ];
}

/** @param {Seats} seats @param {Round} round */
function roundView(seats, { round, deal, frames, ending }) {
  const undrawn = frames.at(-1)?.cards?.stock;
  const wasStopped = frames.at(-1)?.event?.type === "abort" && !frames.at(-1)?.fault;
  const outcome = ending ? finishText(seats, ending) : round === 0 ? "" : t(!deal ? "roundSecret" : wasStopped ? "roundStopped" : "roundCut");
  return h(
    "div",
    { key: round },
    h("p", { id: "finish" }, outcome),
    frames.length > 0 && row(button(t("replay"), () => showRound(round, 0), { id: "open-replay", class: "primary" })),
    ending && h("div", { id: "sums" }, h("h3", {}, t("sumsTitle", { round })), drawSums(seats, ending)),
    deal && h("div", { id: "hands" }, h("h3", {}, t("handsTitle", { round })), hint(t("handsHint")), SEATS.map((seat) => dealtHand(seats, deal, seat))),
    ending && undrawn && h(Disclosure, { id: "undrawn", title: t("undrawnTitle"), build: () => [hint(t("undrawnHint")), drawCards(undrawn)] }),
  );
}

/** @param {import("../types.js").Result} result @param {import("../given.js").Place} place */
export function roundsView(result, place) {
  const { report, rounds, exhibit } = result;
  const shown = rounds.find(({ round }) => round === place.round) ?? rounds.find(({ round }) => round === exhibit?.place.round) ?? rounds[0];
  const nameOf = (/** @type {Round} */ { round }) => (round === 0 ? t("beforeDeal") : t("atRound", { round }));
  const tabs = rounds.map((each) =>
    button(nameOf(each), () => showRound(each.round), { "aria-pressed": each === shown, class: each.frames.some(({ fault }) => fault) ? "failed" : "" }),
  );
  return panel(
    "rounds",
    t("roundsTitle"),
    h("div", { class: "row tabs" }, tabs),
    roundView(report.seats, shown),
    place.step !== null && shown.round === place.round && shown.frames.length > 0 && replayView(result, shown, nameOf(shown), place.step),
  );
}
