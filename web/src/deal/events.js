// What a deal's events, and an app's notes, must look like: deal.md sections 2 and 3.
import { isObject, same } from "../core/encoding.js";
import { COMMON, misshapenMember } from "../core/events.js";
import { Fault } from "../core/faults.js";
import { sha256Hex } from "../core/primitives.js";
import { anything, either, hash, integer, list, matching, object, oneOf, roundSeed, text } from "../core/shapes.js";

/** @import { Shape } from "../core/shapes.js" */
/**
 * A deal's event 0.
 * @typedef {object} Opening
 * @property {string} operator
 * @property {{game: "deal", title: string, deck: string[], hand: number}} rules
 * @property {string[]} commitments One for each round that may be dealt.
 * @property {(string | null)[]} seats Each seat's commitment, or null if it gave none.
 */
/** @typedef {{hand: string[], stocks: (string | null)[][]}} NotedRound */
/** @typedef {{format: string, game: string, seat: number, secret: string | null, rounds: (NotedRound | null)[]}} Seen */

export const GAME = "deal";
export const SEEN_FORMAT = "fairdeal/1 seen";
export const MOST_CARDS = 256;
export const MOST_ROUNDS = 100;
export const MOST_SEATS = 10;
export const MOST_STOCKS = 1000;

/** @type {(shape: Shape) => Shape} */
const orNull = (shape) => either(oneOf(null), shape);
/** @type {(shape: Shape) => Shape} */
const bySeat = (shape) => list(shape, 1, MOST_SEATS);

export const CARD = matching(/^[A-Za-z0-9]{1,8}$/);
export const CARDS = list(CARD, 1, MOST_CARDS);
export const ROUND = integer(1, MOST_ROUNDS);
export const SECRET = text(32, 160);
export const SEEDS = list(roundSeed, 0, MOST_ROUNDS);

/** @type {Record<string, Shape>} */
const RULES = { game: oneOf(GAME), title: text(1, 64), deck: list(CARD, 2, MOST_CARDS), hand: integer(0, MOST_CARDS) };

/** @type {Record<string, Record<string, Shape>>} */
const EVENTS = {
  // Pass 1 has checked the operator's key.
  open: { ...COMMON, operator: anything, rules: object(RULES), commitments: list(hash, 1, MOST_ROUNDS), seats: bySeat(orNull(hash)) },
  reveal: { ...COMMON, secrets: bySeat(orNull(SECRET)) },
  deal: { ...COMMON, round: ROUND },
  reshuffle: { ...COMMON, round: ROUND, cards: CARDS },
  close: { ...COMMON, round: ROUND, seed: roundSeed },
  end: { ...COMMON, seeds: SEEDS },
  abort: { ...COMMON, reason: text(1, 200), seeds: SEEDS },
};

const notedRound = object({ hand: list(CARD, 0, MOST_CARDS), stocks: list(list(orNull(CARD), 0, MOST_CARDS), 0, MOST_STOCKS) });
export const NOTED_ROUNDS = list(orNull(notedRound), 0, MOST_ROUNDS);
export const SEEN = object({
  format: oneOf(SEEN_FORMAT),
  game: hash,
  seat: integer(0, MOST_SEATS - 1),
  secret: orNull(SECRET),
  rounds: NOTED_ROUNDS,
});

/** @type {(member: string) => Fault} */
export const badMember = (member) => new Fault("malformed_event", "bad_deal_member", { member });

/** @type {(secret: string) => Promise<string>} Plain SHA-256, so that an app needs no canonical JSON. */
export const secretCommitment = (secret) => sha256Hex(new TextEncoder().encode(secret));

/**
 * Throws `malformed_event` unless this is one of a deal's events.
 * @param {Record<string, any>} event
 */
export function checkShape(event) {
  const member = misshapenMember(event, EVENTS);
  if (member) throw faultIn(member, event[member]);
  if (event.type === "open") checkTable(/** @type {Opening} */ (event));
}

/**
 * Names the very rule, card or seat that is wrong, where it can.
 * @param {string} member
 * @param {any} value
 * @returns {Fault}
 */
function faultIn(member, value) {
  const names = Object.keys(RULES);
  if (member === "rules" && isObject(value) && same(Object.keys(value).sort(), [...names].sort())) {
    const name = String(names.find((name) => !RULES[name].fits(value[name])));
    return faultIn(name, value[name]);
  }
  if ((member === "secrets" || member === "seats") && bySeat(anything).fits(value)) {
    const seat = value.findIndex((/** @type {unknown} */ given) => !orNull(member === "secrets" ? SECRET : hash).fits(given));
    return new Fault("malformed_event", member === "secrets" ? "not_a_secret" : "not_a_commitment", { seat });
  }
  if (member === "deck" && Array.isArray(value) && !value.every(CARD.fits)) {
    return new Fault("malformed_event", "not_a_card", { number: value.findIndex((card) => !CARD.fits(card)) + 1 });
  }
  return badMember(member);
}

/** @param {Opening} opening */
function checkTable({ rules: { hand, deck }, seats }) {
  if (hand * seats.length > deck.length) {
    throw new Fault("malformed_event", "hands_too_big", { seats: seats.length, hand, cards: deck.length });
  }
  seats.forEach((commitment, seat) => {
    const other = seats.indexOf(commitment);
    if (commitment !== null && other < seat) throw new Fault("malformed_event", "commitment_twice", { seat, other });
  });
}
