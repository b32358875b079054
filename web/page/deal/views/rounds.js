// One round of a deal at a time, and one of its stocks at a time, so that a long deal draws no more than a short one.
import { h } from "preact";
import { useState } from "preact/hooks";

import { drawCard } from "../../../ui/cards.js";
import { chooser, Disclosure, hint, label, panel } from "../../../ui/dom.js";
import { t } from "../../../ui/language.js";
import { showRound } from "../../state.js";
import { TraceableCards } from "../../views/trace.js";
import { traceCard } from "../trace.js";

/** @import { NotedRound } from "../../../src/deal/events.js" */
/** @import { DealOutcome, Workings } from "../outcome.js" */
/** @typedef {{card: string, k: number, position: number}} Placed A card, and its place in the round's shuffle `k`. */

const MOST_DRAWS_SHOWN = 256;

/** The notes of a round, if they were compared with it and agree. @param {DealOutcome} outcome @param {number} round */
function agreedNotes({ report, seen, source }, round) {
  const agreed = report.verdict === "mismatch" ? round < report.findings[0].facts.round : report.verdict !== "violation";
  return (agreed && source !== "site" && seen?.rounds[round - 1]) || null;
}

/** @param {{outcome: DealOutcome, workings: Workings, round: number}} props The round's seed is revealed. */
function RoundView({ outcome, workings, round }) {
  const [stock, pickStock] = useState(0);
  const { report, seen } = outcome;
  const { hands, stocks } = workings.rounds[round - 1];
  const size = Number(report.hand);
  const inHands = size * hands.length;
  const noted = agreedNotes(outcome, round);
  /** @type {(cards: string[], k: number, first: number) => Placed[]} */
  const placed = (cards, k, first) => cards.map((card, i) => ({ card, k, position: first + i }));
  const handOf = (/** @type {number} */ seat) => placed(hands[seat], 0, seat * size);
  const stockOf = (/** @type {number} */ k) => placed(stocks[k], k, k === 0 ? inHands : 0);

  /** @param {Placed} place */
  async function trace({ k, position }) {
    const { card, start, moves } = await traceCard(report.deck, workings, { round, k, position });
    const end =
      k === 0 && position < inHands
        ? t("deal.trace.hand", { place: position, who: t("seat", { seat: Math.floor(position / size) }) })
        : t("deal.trace.stock", { place: position, draw: position - (k === 0 ? inHands : 0) + 1, k });
    const seeds = {
      "deal.trace.commit": workings.commitments[round - 1],
      [report.seats.some(Boolean) ? "deal.trace.players" : "deal.why.noSecrets"]: workings.entropy,
      "trace.seed": workings.seeds[round - 1],
    };
    return { card, seeds, start: t(k === 0 ? "trace.start" : "deal.trace.sorted", { place: start }), moves, end };
  }

  /** @param {string} name @param {Placed[]} cards @param {(string | null)[]} [draws] Those that were seen are picked out. */
  function traceable(name, cards, draws = []) {
    if (cards.length === 0) return hint(t("noCards"));
    const faces = cards.map(({ card }, i) => drawCard(card, Boolean(draws[i]), draws[i] ? t("deal.seenTag") : ""));
    return h(TraceableCards, { key: name, name, faces, trace: (i) => trace(cards[i]) });
  }

  /** @param {NotedRound} notes @param {number} seat */
  function ownView(notes, seat) {
    const drawn = notes.stocks.flatMap((draws, k) => stockOf(k).filter((_, i) => draws[i]));
    return h(
      "div",
      { id: "own", class: "own" },
      h("h3", {}, t("deal.ownTitle", { who: t("seat", { seat }) })),
      ...(size > 0 ? [hint(t("deal.ownHand")), traceable(t("deal.ownHand"), handOf(seat))] : []),
      ...(drawn.length > 0 ? [hint(t("deal.ownDraws")), traceable(t("deal.ownDraws"), drawn.slice(0, MOST_DRAWS_SHOWN))] : []),
      drawn.length > MOST_DRAWS_SHOWN && hint(t("deal.moreDraws", { count: drawn.length - MOST_DRAWS_SHOWN })),
      size === 0 && drawn.length === 0 && hint(t("noCards")),
    );
  }

  const stockName = (/** @type {number} */ k) => t(k === 0 ? "deal.firstStock" : "deal.stock", { k });

  /** @param {number} k */
  function stockView(k) {
    const draws = noted?.stocks[k] ?? [];
    const counted = draws.length > 0 ? t("deal.counted", { count: draws.length, cards: stocks[k].length }) : t("deal.notCounted");
    const hints = stocks[k].length > 0 ? [t("undrawnHint"), ...(noted ? [counted] : [])] : [];
    return [hints.length > 0 && hint(hints.join(" ")), traceable(stockName(k), stockOf(k), draws)];
  }

  const seats = hands.flatMap((_, seat) => {
    const who = t("seat", { seat });
    return [label(who, !report.seats[seat] && t("deal.noSecret")), traceable(who, handOf(seat))];
  });
  const deck = () => [traceable(t("deal.shuffledDeck"), placed([...hands.flat(), ...stocks[0]], 0, 0))];
  return [
    hint(t("handsHint")),
    seen && noted && ownView(noted, seen.seat),
    seen && !seen.rounds[round - 1] && hint(t("deal.roundNotNoted")),
    size > 0 && h("div", { id: "hands" }, h("h3", {}, t("handsTitle", { round })), ...seats),
    h("div", { id: "stocks" }, h("h3", {}, t("deal.stocksTitle")), chooser("stock", t("deal.stocksTitle"), stocks.map((_, k) => stockName(k)), stock, pickStock), stockView(stock)),
    h(Disclosure, { id: "shuffled", title: t("deal.shuffledDeck"), build: deck }),
  ];
}

/** @param {DealOutcome} outcome @param {Workings} workings @param {import("../../given.js").Place} place */
export function roundsView(outcome, workings, place) {
  const { report } = outcome;
  const names = workings.reshuffled.map((_, i) => t("atRound", { round: i + 1 }));
  const disputed = report.verdict === "mismatch" && report.findings[0].facts.round;
  const round = Math.min(place.round || disputed || 1, names.length);
  const unshown = t(report.verdict === "violation" ? "deal.roundCut" : "deal.roundSecret");
  return panel(
    "rounds",
    t("roundsTitle"),
    chooser("round", t("roundsTitle"), names, round - 1, (index) => showRound(index + 1)),
    round <= workings.rounds.length ? h(RoundView, { key: round, outcome, workings, round }) : h("p", {}, unshown),
  );
}
