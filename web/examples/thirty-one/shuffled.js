import { randomInt } from "node:crypto";

/** The studio's own shuffle, which nobody else can check. @param {string[]} cards */
export function shuffled(cards) {
  const left = [...cards];
  return cards.map(() => left.splice(randomInt(left.length), 1)[0]);
}
