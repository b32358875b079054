// What values, events and receipts must look like: protocol.md sections 3, 4 and 6.
import { Fault } from "./fault.js";
import { excerpt, word } from "./wording.js";

/** @import { GameEvent, Receipt } from "./typedefs.js" */
/** @typedef {{fits: (value: any) => boolean, words: string}} Shape */

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

const LONE_SURROGATE = /\p{Cs}/u;
const NOT_ASCII = /[\u0080-\uffff]/;

/**
 * Whether parsed JSON, of bounded depth, is a value that can be hashed.
 * @param {unknown} value
 * @returns {boolean}
 */
export function isValue(value) {
  if (typeof value === "string") return !LONE_SURROGATE.test(value);
  if (typeof value === "number") return Number.isSafeInteger(value);
  if (Array.isArray(value)) return value.every(isValue);
  if (isObject(value)) return Object.keys(value).every((name) => !NOT_ASCII.test(name) && isValue(value[name]));
  return value === null || typeof value === "boolean";
}

/** @type {(words: string, fits: Shape["fits"]) => Shape} */
const shape = (words, fits) => ({ words, fits });

/** @type {(words: string, pattern: RegExp) => Shape} */
const matching = (words, pattern) => shape(words, (value) => typeof value === "string" && pattern.test(value));

/** @type {(bytes: number) => Shape} */
const hex = (bytes) => matching(`${bytes} bytes of lower-case hex`, new RegExp(`^[0-9a-f]{${2 * bytes}}$`));

/** @type {(least: number, most: number) => Shape} */
const text = (least, most) =>
  matching(`${least} to ${most} characters, none a control`, new RegExp(`^[^\\p{Cc}\\p{Cs}]{${least},${most}}$`, "u"));

/** @type {(least: number, most: number) => Shape} */
const integer = (least, most) =>
  shape(`an integer from ${least} to ${most}`, (value) => Number.isInteger(value) && value >= least && value <= most);

/** @type {(...choices: unknown[]) => Shape} */
const oneOf = (...choices) => shape(`one of ${choices.join(", ")}`, (value) => choices.includes(value));

/** @type {(...shapes: Shape[]) => Shape} */
const either = (...shapes) =>
  shape(shapes.map(({ words }) => words).join(", or "), (value) => shapes.some(({ fits }) => fits(value)));

/** @type {(item: Shape, least: number, most: number) => Shape} */
const list = (item, least, most) =>
  shape(
    `a list of ${least === most ? least : `${least} to ${most}`}, each ${item.words}`,
    (value) => Array.isArray(value) && value.length >= least && value.length <= most && value.every(item.fits),
  );

/** @type {(members: Record<string, Shape>) => Shape} */
function object(members) {
  const names = Object.keys(members);
  return shape(
    `an object with exactly ${names.join(", ")}, as the protocol defines them`,
    (value) =>
      isObject(value) &&
      Object.keys(value).length === names.length &&
      names.every((name) => members[name].fits(value[name])),
  );
}

const nothing = shape("null", (value) => value === null);
const boolean = shape("true or false", (value) => typeof value === "boolean");
const count = shape("an integer, 0 or more", (value) => Number.isSafeInteger(value) && value >= 0);
const bySeat = list(shape("an integer", Number.isSafeInteger), 4, 4);
const card = matching("a card", /^(?:[A2-9TJQK][SHDC]|JK)$/);
const cards = list(card, 0, 15);
const policy = matching("1 to 32 of a-z, 0-9 and -", /^[a-z0-9-]{1,32}$/);
const seat = integer(0, 3);
const round = integer(1, 7);
const meld = integer(0, 99);
const name = text(1, 32);
const phrase = text(0, 64);
const hash = hex(32);
const sig = hex(64);
const roundSeed = hex(96);
const operator = shape("an operator's key", (value) => typeof value === "string"); // The log checks the rest.

const step = shape(
  "a set, run, add or swap step",
  either(
    object({ do: oneOf("set", "run"), cards }),
    object({ do: oneOf("add", "swap"), meld, card }),
    object({ do: oneOf("add"), meld, card, end: oneOf("low", "high") }),
  ).fits,
);

const rules = object({
  game: oneOf("hand-saudi"),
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

/** The shapes that are of use on their own. Each has `fits(value)`, and `words` that describe it. */
export const SHAPES = { card, cards, count, hash, name, phrase, policy, receipt, rules, seat, sig, step };

/**
 * @param {unknown} value
 * @returns {value is Receipt}
 */
export const isReceipt = (value) => receipt.fits(value);

const common = { n: count, prev: either(hash, nothing), at: count, type: shape("a type", () => true) };
const SIG_IS_OPTIONAL = ["draw", "play", "away"];

/** @type {Record<string, Record<string, Shape>>} */
const EVENTS = {
  open: { ...common, operator, rules, commitments: list(hash, 0, 7), stand_in: policy },
  join: { ...common, seat, name, key: hash, commitment: hash, sig },
  bot: { ...common, seat, name, policy },
  reveal: { ...common, seat, seed: hash, phrase, sig },
  deal: { ...common, round, dealer: seat },
  draw: { ...common, seat, sig },
  play: { ...common, seat, take: boolean, steps: list(step, 0, 32), discard: card, sig },
  timeout: { ...common, seat, discard: card },
  away: { ...common, seat, sig },
  back: { ...common, seat, sig },
  score: {
    ...common,
    round,
    seed: roundSeed,
    finish: oneOf("out", "hand", "blocked"),
    winner: either(seat, nothing),
    points: bySeat,
    totals: bySeat,
  },
  end: { ...common, totals: bySeat, winners: list(seat, 1, 4) },
  abort: { ...common, reason: text(1, 200), seeds: list(roundSeed, 0, 7) },
};

/** @type {(member: string, words: string) => Fault} */
export const badMember = (member, words) =>
  new Fault("malformed_event", "bad_member", { member }, word("bad_member", { member, shape: words }));

/**
 * @param {Record<string, any>} event
 * @returns {GameEvent} The same object, or it throws `malformed_event`.
 */
export function checkShape(event) {
  const { type } = event;
  if (typeof type !== "string" || !Object.hasOwn(EVENTS, type)) throw new Fault("malformed_event", "unknown_type");
  const members = EVENTS[type];
  const extra = Object.keys(event).find((member) => !Object.hasOwn(members, member));
  if (extra !== undefined) throw new Fault("malformed_event", "extra_member", { type, member: excerpt(extra) });
  for (const member of Object.keys(members)) {
    if (Object.hasOwn(event, member)) {
      if (!members[member].fits(event[member])) throw badMember(member, members[member].words);
    } else if (member !== "sig" || !SIG_IS_OPTIONAL.includes(type)) {
      throw new Fault("malformed_event", "missing_member", { type, member });
    }
  }
  if (type === "open" && event.commitments.length !== event.rules.rounds) {
    throw badMember("commitments", "one for each round");
  }
  return /** @type {GameEvent} */ (event);
}
