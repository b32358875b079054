// The card table: the seats, the melds, the piles, the hand and what can be done, all on one screen.
import { h } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { SEATS } from "../../src/hand/cards.js";
import { cardsText, drawCard, drawCards, rankName } from "../../ui/cards.js";
import { button, Dialog } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { moveText } from "../../ui/moves.js";
import { nameOf } from "../../ui/seats.js";
import { call } from "../background.js";
import { returnsLeft, rulesOf, seatsOf } from "../board.js";
import { usePlaying } from "../playing.js";
import { troubleText } from "../trouble.js";
import { useTask } from "./frame.js";
import { HandView } from "./hand.js";
import { Menu, ScoresButton } from "./menu.js";
import { Lesson, RulesButton } from "./rules.js";
import { seatView, SIDES } from "./seats.js";

/** @import { Board } from "../board.js" */
/** @import { Playing } from "../playing.js" */
/** @import { Snapshot } from "../types.js" */

/** By the key's place, so that they work in any layout. @type {Record<string, (playing: Playing) => unknown>} */
const KEYS = {
  KeyD: ({ draw }) => draw(),
  KeyT: ({ take }) => take(),
  KeyL: ({ lay }) => lay(),
  KeyX: ({ discard }) => discard(),
  KeyU: ({ undo }) => undo(),
  KeyH: ({ hint }) => hint(),
  KeyS: ({ hand }) => hand.sort(),
};

/** @param {Playing} playing */
function useKeys(playing) {
  const latest = useRef(playing);
  latest.current = playing;
  useEffect(() => {
    const onKey = (/** @type {KeyboardEvent} */ { code, ctrlKey, metaKey, altKey, repeat }) =>
      ctrlKey || metaKey || altKey || repeat || document.querySelector("dialog[open]") || KEYS[code]?.(latest.current);
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}

/** Cards laid since the player's last turn are picked out. @param {Board} board @param {Playing} playing */
function meldsView({ table, known }, { turn, takers, add }) {
  const melds = turn?.melds ?? table.melds;
  const count = melds.reduce((sum, { cards }) => sum + cards.length + 1, 0);
  const views = melds.map(({ cards }, i) => {
    const isDraft = String(cards) !== String(table.melds[i]?.cards);
    const attributes = { key: i, "data-meld": i, class: `meld${takers.includes(i) ? " takes" : ""}${isDraft ? " draft" : ""}`, tabIndex: takers.includes(i) ? 0 : -1 };
    return button(drawCards(cards, (isDraft ? table.melds : known)[i]?.cards ?? []), () => add(i), attributes);
  });
  return h("div", { id: "felt", class: count > 44 ? "packed" : count > 24 ? "busy" : "", tabIndex: 0, role: "group", "aria-label": t("melds") }, views);
}

/** @param {Board} board @param {Playing} playing @param {number} own */
function pilesView({ table, moves }, { stage, turn, sent, hand, draw, take, discard }, own) {
  const below = turn?.take ? table.discards.slice(0, -1) : table.discards;
  const top = sent?.type === "play" ? sent.discard : below.at(-1);
  // The latest discard flies in from the seat that made it.
  const thrown = moves.filter((event) => "discard" in event).at(-1);
  const from = sent?.type === "play" || !thrown || turn?.take ? "own" : SIDES[(thrown.seat - own + 4) % 4];
  const isTarget = stage === "draw" || (stage !== "wait" && hand.picked.length === 1);
  return h(
    "div",
    { class: "piles" },
    button([h("span", { class: "back" }, table.stock), h("small", {}, t("stockPile"))], draw, { id: "stock", class: stage === "draw" ? "target" : "" }),
    button(
      [h("span", { key: `${top} ${from}`, class: `thrown from-${from}` }, top ? drawCard(top) : h("span", { class: "space" })), h("small", {}, t("pile"))],
      () => (stage === "draw" ? take() : discard()),
      { id: "pile", class: isTarget ? "target" : "" },
    ),
  );
}

/** What the player is to do now. @param {Snapshot} snapshot @param {Board} board @param {Playing} playing */
function guidance({ events, seat }, { table, away, round }, { stage, view, turn, sent }) {
  if (away[seat]) return t("guide.away");
  if (sent) return t("guide.sending");
  if (stage === "wait") return round === 0 || table.finish || table.turn === seat ? "" : t("guide.wait", { name: nameOf(seatsOf(events), table.turn) });
  if (stage !== "lay" || !turn) return t(`guide.${stage}`);
  if (turn.owesDiscard) return t("guide.owes", { cards: cardsText(view.discards.slice(-1)) });
  if (view.opened[seat]) return t("guide.open");
  return t(turn.steps.length === 0 ? "guide.closed" : turn.openingPoints < view.bar ? "guide.short" : "guide.enough", { bar: view.bar });
}

/** The bar, and against it the opening's running total. @param {Board} board @param {Playing} playing @param {number} own */
function barView({ table: { bar, opened } }, { turn }, own) {
  const points = !opened[own] && turn?.steps.length ? turn.openingPoints : null;
  return h(
    "div",
    { id: "bar", class: opened.every(Boolean) ? "idle" : points === null ? "" : points < bar ? "short" : "enough" },
    h("small", {}, t("toOpen")),
    h("strong", { dir: "ltr" }, points === null ? bar : `${points} / ${bar}`),
    points !== null && h("progress", { max: bar, value: points, "aria-label": t("toOpen") }),
  );
}

/** Asks what a joker stands for, or whether to add or swap. @param {Playing} playing */
function choiceDialog({ choice, choose }) {
  const ways = choice?.ways.map((way) => {
    const jokers = way.standsFor.filter((_, i) => way.meld.cards[i] === "JK").map((card) => (card.length === 1 ? rankName(card) : cardsText([card])));
    const words = [way.swapped && t("way.swap"), jokers.length > 0 && t("way.joker", { cards: jokers.join(t("comma")) }), t("pointsShort", { points: way.points })];
    return button([drawCards(way.meld.cards), h("small", {}, words.filter(Boolean).join(t("comma")))], () => choose(way), { class: "way" });
  });
  return ways && h(Dialog, { id: "choice", title: t("whichWay"), onClose: () => choose(null) }, ways);
}

/** @param {Playing} playing */
function actionsView({ stage, hand, points, canUndo, lay, discard, undo, hint }) {
  const action = (/** @type {string} */ id, /** @type {() => unknown} */ act, /** @type {boolean} */ isReady, text = t(`act.${id}`)) =>
    button(text, () => act(), { id, class: isReady && (id === "lay" || id === "discard") ? "primary" : isReady ? "" : "idle" });
  return [
    action("sort", hand.sort, true),
    action("hint", hint, stage !== "wait"),
    action("undo", undo, canUndo),
    action("lay", lay, points !== null, points === null ? undefined : t("act.layPoints", { points })),
    action("discard", discard, (stage === "lay" || stage === "deal") && hand.picked.length === 1),
  ];
}

/** @param {{snapshot: Snapshot, board: Board, held: string[], isDue: boolean}} props */
export function CardTable({ snapshot, board, held, isDue }) {
  const { events, seat, connection, trouble } = snapshot;
  const playing = usePlaying(snapshot, board, held, isDue);
  const returning = useTask();
  const seats = seatsOf(events);
  useKeys(playing);
  useEffect(() => {
    document.title = t(isDue ? "yourTurn" : "game");
    if (isDue && !snapshot.local && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(60);
  }, [isDue]);

  const latest = board.moves.filter((event) => event.type !== "score" && !(event.type === "draw" && event.seat === seat)).at(-1);
  const deadline = board.moves.at(-1)?.n === events.length - 1 ? snapshot.deadline : null;
  const failure = trouble ?? (connection === "reconnecting" ? { code: "reconnecting" } : returning.trouble);
  const isAlarm = Boolean(failure || playing.message?.isRefusal);
  return h(
    "main",
    { id: "table", "data-stage": playing.stage, "data-round": board.round },
    h("h1", { class: "unseen" }, t("game")),
    h("nav", {}, h(Menu, { snapshot, board }), h(ScoresButton, { snapshot, board }), h(RulesButton, { label: t("rulesShort"), rules: rulesOf(events) })),
    SEATS.map((other) => seatView(seats, board, other, seat, deadline)),
    h("p", { id: "latest", "aria-live": "polite" }, latest && moveText(seats, latest)),
    meldsView(board, playing),
    h(Lesson, { playing }),
    barView(board, playing, seat),
    pilesView(board, playing, seat),
    h("p", { id: "guide", role: "status", class: isAlarm ? "alarm" : playing.stage === "wait" ? "" : "due" }, failure ? troubleText(failure) : (playing.message?.text() ?? guidance(snapshot, board, playing))),
    h(HandView, { playing }),
    h("div", { id: "actions" }, board.away[seat] ? returnsLeft(snapshot) > 0 && button(t("comeBack"), () => returning.run(() => call("comeBack")), { id: "come-back", class: "primary" }) : actionsView(playing)),
    choiceDialog(playing),
  );
}
