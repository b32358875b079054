// The catalogue's sentences for a page: in its language, with cards as symbols and a stranger's text isolated.
import { catalogue as en } from "../src/messages/en.js";
import { Formatter } from "../src/messages/formatter.js";
import { cardsText } from "./cards.js";
import { isolate, language, ltr, neutral } from "./language.js";
import { catalogue as ar } from "./words/messages-ar.js";

export class PageFormatter extends Formatter {
  /** @param {{seats?: {seat: number, name: string}[], keyNamed?: boolean}} [options] */
  constructor(options) {
    super({ ...options, catalogue: { en, ar }[language()] });
  }

  /** @param {string} text */
  code(text) {
    return language() === "ar" ? ltr(neutral(text)) : neutral(text);
  }

  /** @param {string[]} cards */
  cards(cards) {
    return cardsText(cards);
  }

  /** @param {string} text */
  name(text) {
    return isolate(text);
  }
}

/** @param {string} clause */
export const asSentence = (clause) => `${clause[0].toUpperCase()}${clause.slice(1)}.`;
