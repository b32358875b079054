// What Hand's events and receipts must look like: protocol.md sections 4 and 6.
import { without } from "../core/encoding.js";
import { COMMON, misshapenMember } from "../core/events.js";
import { Fault } from "../core/faults.js";
import { isSigned } from "../core/keys.js";
import { boolean, count, either, hash, integer, list, matching, object, oneOf, roundSeed, sig, text } from "../core/shapes.js";

/** @import { PublicKey } from "../core/keys.js" */
/** @import { Shape } from "../core/shapes.js" */
/** @import { GameEvent, Receipt } from "./typedefs.js" */

export const GAME = "hand-saudi";

const nothing = oneOf(null);
const bySeat = list(integer(-Infinity), 4, 4);
const card = matching(/^(?:[A2-9TJQK][SHDC]|JK)$/);
const cards = list(card, 0, 15);
const policy = matching(/^[a-z0-9-]{1,32}$/);
const seat = integer(0, 3);
const round = integer(1, 7);
const meld = integer(0, 99);
const name = text(1, 32);
const phrase = text(0, 64);
const operator = matching(/^/); // The log checks the rest.

const step = either(
  object({ do: oneOf("set", "run"), cards }),
  object({ do: oneOf("add", "swap"), meld, card }),
  object({ do: oneOf("add"), meld, card, end: oneOf("low", "high") }),
);

const rules = object({
  game: oneOf(GAME),
  rounds: oneOf(3, 5, 7),
  opening: oneOf(51, 71, 91),
  rising: boolean,
  joker_points: oneOf(15, 30),
  hand_doubles: boolean,
  joker_swap: boolean,
  hand_needs_bar: boolean,
  turn_seconds: either(oneOf(0), integer(10, 86400)),
});

const receipt = object({ game: hash, seat, key: hash, n: count, head: hash, hand: cards, sig });

/** The shapes that are of use on their own. */
export const SHAPES = { card, cards, hash, name, phrase, seat };

/**
 * @param {unknown} value
 * @returns {value is Receipt}
 */
export const isReceipt = (value) => receipt.fits(value);

const SIG_IS_OPTIONAL = ["draw", "play", "away"];

/** @type {Record<string, Record<string, Shape>>} */
const EVENTS = {
  open: { ...COMMON, operator, rules, commitments: list(hash, 0, 7), stand_in: policy },
  join: { ...COMMON, seat, name, key: hash, commitment: hash, sig },
  bot: { ...COMMON, seat, name, policy },
  reveal: { ...COMMON, seat, seed: hash, phrase, sig },
  deal: { ...COMMON, round, dealer: seat },
  draw: { ...COMMON, seat, sig },
  play: { ...COMMON, seat, take: boolean, steps: list(step, 0, 32), discard: card, sig },
  timeout: { ...COMMON, seat, discard: card },
  away: { ...COMMON, seat, sig },
  back: { ...COMMON, seat, sig },
  score: {
    ...COMMON,
    round,
    seed: roundSeed,
    finish: oneOf("out", "hand", "blocked"),
    winner: either(seat, nothing),
    points: bySeat,
    totals: bySeat,
  },
  end: { ...COMMON, totals: bySeat, winners: list(seat, 1, 4) },
  abort: { ...COMMON, reason: text(1, 200), seeds: list(roundSeed, 0, 7) },
};

/** @type {(member: string) => Fault} */
export const badMember = (member) => new Fault("malformed_event", "bad_member", { member });

/**
 * @param {Record<string, any>} event
 * @returns {GameEvent} The same object, or it throws `malformed_event`.
 */
export function checkShape(event) {
  const member = misshapenMember(event, EVENTS, SIG_IS_OPTIONAL.includes(event.type) ? ["sig"] : []);
  if (member) throw badMember(member);
  if (event.type === "open" && event.commitments.length !== event.rules.rounds) throw badMember("commitments");
  return /** @type {GameEvent} */ (event);
}

/** @type {(event: object) => object} What a seat signs of an event. */
export const bodyOf = (event) => without(event, ["n", "prev", "at", "sig"]);

/**
 * @param {PublicKey | null} operatorKey
 * @param {Receipt} receipt
 */
export function isReceiptSigned(operatorKey, receipt) {
  return isSigned(operatorKey, "receipt", without(receipt, ["sig"]), receipt.sig);
}
