// Playing cards, drawn as paths so that no font can turn a suit into an emoji.
import { h } from "preact";

import { copiesOf } from "../src/hand/cards.js";
import { hint } from "./dom.js";
import { ltr, t } from "./language.js";

/** Each suit's character, and its outline in a 20 by 20 box. @type {Record<string, [string, string]>} */
const SUITS = {
  S: ["♠", "M10 0C7 5 1 8 1 12.5a4.3 4.3 0 0 0 8 2.2C9 17 8 19 6.5 20h7C12 19 11 17 11 14.7a4.3 4.3 0 0 0 8-2.2C19 8 13 5 10 0z"],
  H: ["♥", "M10 20C7 15 0.5 11 0.5 6A5 5 0 0 1 10 4a5 5 0 0 1 9.5 2C19.5 11 13 15 10 20z"],
  D: ["♦", "M10 0Q13.5 5.5 18 10Q13.5 14.5 10 20Q6.5 14.5 2 10Q6.5 5.5 10 0z"],
  C: ["♣", "M7 8A4.5 4.5 0 1 1 13 8a4.5 4.5 0 1 1-2 6.5C11 17 12 19 13.5 20h-7C8 19 9 17 9 14.5A4.5 4.5 0 1 1 7 8z"],
};
const CROWN = "M1 16 0 4l5.5 5L10 1l4.5 8L20 4l-1 12zM1 17.5h18V20H1z";
const JESTERS_CAP = "M4 16C4 11 3 9 0 10 1 5 6 5 8 9 8 5 9 2 10 0c1 2 2 5 2 9 2-4 7-4 8 1-3-1-4 1-4 6zM3.5 17.5h13V20h-13z";

/** @param {string} card */
const rankOf = (card) => (card[0] === "T" ? "10" : card[0]);

/** Whether a card is named as in Hand. A deal's deck may have any other name, which is shown as it is. @param {string} card */
export const isPlayingCard = (card) => /^(?:[2-9TJQKA][SHDC]|JK)$/.test(card);

/** @param {string} rank */
export const rankName = (rank) => ("AJQK".includes(rank) ? t(`rank.${rank}`) : rankOf(rank));

/** What a screen reader says. @param {string} card */
export function cardName(card) {
  if (!isPlayingCard(card)) return card;
  return card === "JK" ? t("joker") : t("cardName", { rank: rankName(card[0]), suit: t(`suit.${card[1]}`) });
}

/** Cards inside a sentence, in their own order whichever way it runs. @param {string[]} cards */
export function cardsText(cards) {
  const short = (/** @type {string} */ card) =>
    card === "JK" ? `\u2068${t("joker")}\u2069` : `${rankOf(card)}${SUITS[card[1]][0]}\ufe0e`;
  return ltr(cards.map((card) => (isPlayingCard(card) ? short(card) : card)).join(" "));
}

/**
 * The rank and suit stand in the left corner, so that overlapping cards can be read.
 * @param {string} card @param {boolean} [marked] @param {string} [meaning] What the mark means, for a screen reader.
 */
export function drawCard(card, marked = false, meaning = "") {
  const attributes = (/** @type {string} */ kind) => ({
    class: `card ${kind}${marked ? " marked" : ""}`,
    role: /** @type {const} */ ("img"),
    "aria-label": meaning ? `${cardName(card)}${t("comma")}${meaning}` : cardName(card),
  });
  if (!isPlayingCard(card)) return h("span", attributes("named"), card);
  const shape = (/** @type {string} */ d, /** @type {string} */ transform) => h("path", { d, transform });
  const face =
    card === "JK"
      ? [shape(JESTERS_CAP, "translate(3 5) scale(1.1)"), h("text", { x: 14, y: 44 }, "JK")]
      : [
          h("text", { x: 13, y: 20 }, rankOf(card)),
          shape(SUITS[card[1]][1], "translate(5 24) scale(.8)"),
          shape("JQK".includes(card[0]) ? CROWN : SUITS[card[1]][1], "translate(28 45) scale(.55)"),
        ];
  const ink = card === "JK" ? "joker" : "HD".includes(card[1]) ? "red" : "black";
  return h("svg", { viewBox: "0 0 42 60", ...attributes(ink) }, ...face);
}

/** @param {string[]} cards @param {string[]} [others] The cards that these lack are picked out. */
export function drawCards(cards, others = cards) {
  if (cards.length === 0) return hint(t("noCards"));
  const isExtra = (/** @type {string} */ card, /** @type {number} */ i) => copiesOf(cards.slice(i), card) > copiesOf(others, card);
  return h("div", { class: "cards", dir: "ltr" }, ...cards.map((card, i) => drawCard(card, isExtra(card, i))));
}

/** Cards that lie face down. @param {number} count */
export const drawBacks = (count) =>
  h("div", { class: "cards", dir: "ltr", role: "img", "aria-label": t("faceDown", { count }) }, ...Array.from({ length: count }, () => h("span", { class: "back" })));

/** By suit and rank, as a player holds them, and then any other names. @param {string[]} cards */
export function arranged(cards) {
  const place = (/** @type {string} */ card) =>
    !isPlayingCard(card) ? 100 : card === "JK" ? 99 : "SHCD".indexOf(card[1]) * 13 + "23456789TJQKA".indexOf(card[0]);
  return [...cards].sort((a, b) => place(a) - place(b) || a.localeCompare(b, "en", { numeric: true }));
}
