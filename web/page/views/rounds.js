// One round at a time: its hands, its replay, its sums and the cards that nobody drew.
import { SEATS } from "../../src/hand/cards.js";
import { drawCard, drawCards } from "../../ui/cards.js";
import { button, h, hint, panel } from "../../ui/dom.js";
import { ltr, t } from "../../ui/language.js";
import { pointsText, who } from "../wording.js";
import { replayView } from "./replay.js";
import { cardToolbar, traceDialog } from "./trace.js";

/** @import { Deal, Ending } from "../inspect.js" */
/** @import { Report, Result } from "../types.js" */

/**
 * How the seeds put one dealt card where it is.
 * @param {Report} report @param {Deal} deal @param {number} seat @param {number} index The card's place in the hand as dealt.
 */
function showTrace(report, deal, seat, index) {
  const { card, position, start, moves } = deal.hands[seat][index];
  /** @type {[string, string][]} */
  const seeds = [[t("trace.commit"), deal.commitment], [t("trace.players"), deal.entropy], [t("trace.seed"), deal.seed]];
  traceDialog(card, seeds, t("trace.start", { place: start }), moves, t("trace.end", { place: position, who: who(report, seat) }));
}

/** @param {Report} report @param {Deal} deal @param {number} seat */
function dealtHand(report, deal, seat) {
  const faces = deal.hands[seat].map(({ card }) => drawCard(card));
  const hand = cardToolbar(who(report, seat), faces, (index) => showTrace(report, deal, seat, index));
  const computer = report.seats.some((entry) => entry.seat === seat && entry.policy !== null);
  const tags = [computer && "computer", seat === deal.dealer && "dealer"].map((tag) => tag && h("span", { class: "tag" }, t(tag)));
  return [h("p", { class: "seat" }, who(report, seat), ...tags), hand];
}

/** @param {Report} report @param {Ending} ending @param {number} seat */
function sum(report, { finish, winner, scores }, seat) {
  const { opened, left, costs, doubled, points } = scores[seat];
  const counted = seat !== winner && opened;
  const why = seat === winner ? `sum.${finish}` : opened ? "sum.left" : "sum.closed";
  const terms = counted ? costs.join(" + ") : "100";
  const working = doubled ? `(${terms}) × 2 = ` : counted && costs.length > 1 ? `${terms} = ` : "";
  const label = [t(why), doubled && t("sum.doubled")].filter(Boolean).join(t("comma"));
  return [
    h("p", { class: "seat" }, who(report, seat)),
    counted && drawCards(left),
    h("p", { class: "sum" }, `${label}: `, h("strong", {}, ltr(working + pointsText(points)))),
  ];
}

/** @param {Result} result */
export function roundsView({ report, rounds }) {
  const body = h("div");
  const tabs = rounds.map(({ round }, i) => button(t("atRound", { round }), () => open(i)));
  const faulty = rounds.findIndex(({ frames }) => frames.some((frame) => frame.fault));

  /** @param {number} index */
  function open(index) {
    tabs.forEach((tab, i) => tab.setAttribute("aria-pressed", String(i === index)));
    const { deal, frames, secret } = rounds[index];
    if (!deal) {
      body.replaceChildren(h("p", {}, t(secret ? "roundSecret" : "roundUnchecked")));
      return null;
    }
    const replay = replayView(report, frames);
    const { ending, stock } = frames[frames.length - 1];
    body.replaceChildren(
      h("div", { id: "hands" }, h("h3", {}, t("handsTitle")), hint(t("handsHint")), ...SEATS.flatMap((seat) => dealtHand(report, deal, seat))),
      replay.element,
    );
    if (ending) {
      body.append(
        h("div", { id: "sums" }, h("h3", {}, t("sumsTitle")), ...SEATS.flatMap((seat) => sum(report, ending, seat))),
        h("div", { id: "undrawn" }, h("h3", {}, t("undrawnTitle")), hint(t("undrawnHint")), drawCards(stock)),
      );
    }
    return replay;
  }

  open(Math.max(0, faulty));
  return {
    element: panel("rounds", t("roundsTitle"), h("div", { class: "row steps" }, ...tabs), body),
    showFault: faulty < 0 ? null : () => open(faulty)?.showFault(),
  };
}
