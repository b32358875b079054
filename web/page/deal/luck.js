// A seat's luck with any deck: how many cards of one kind its hands held, beside what chance gives.
import { arranged, cardName, isPlayingCard, rankName } from "../../ui/cards.js";
import { t } from "../../ui/language.js";
import { beside, convolve, handChances } from "../../ui/luck.js";

/** @typedef {{name: string, cards: Set<string>}} Kind */

/** What can be counted in a deck. The order depends on the deck alone, so the first is never picked for its result. @param {string[]} deck */
export function kindsIn(deck) {
  const names = arranged([...new Set(deck)]);
  const suited = names.filter((card) => isPlayingCard(card) && card !== "JK");
  const kind = (/** @type {string} */ name, /** @type {string[]} */ cards) => ({ name, cards: new Set(cards) });
  return [
    kind(t("joker"), names.filter((card) => card === "JK")),
    ...[..."AKQJT98765432"].map((rank) => kind(rankName(rank), suited.filter((card) => card[0] === rank))),
    ...[..."SHDC"].map((suit) => kind(t(`suit.${suit}`), suited.filter((card) => card[1] === suit))),
    ...names.filter((card) => !isPlayingCard(card)).map((card) => kind(cardName(card), [card])),
  ].filter(({ cards }) => cards.size > 0);
}

/** Each round is a fresh shuffle, so the total is a sum of hypergeometric counts. @param {import("./outcome.js").DealReport} report @param {Kind} kind */
export function luckWith({ deck, hand, seats, rounds }, { cards }) {
  const count = (/** @type {string[]} */ some) => some.filter((card) => cards.has(card)).length;
  const [size, inDeck] = [Number(hand), count(deck)];
  const once = handChances(deck.length, inDeck, size);
  const chances = rounds.reduce((sum) => convolve(sum, once), [1]);
  const expected = (rounds.length * size * inDeck) / deck.length;
  return { inDeck, seats: seats.map((_, seat) => beside(chances, count(rounds.flatMap(({ hands }) => hands[seat])), expected)) };
}
