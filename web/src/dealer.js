// Deals for a studio's own game server, inside its process and with no I/O: deal.md section 5 says what each call does.
import { Refused } from "./client/errors.js";
import { roundCommitment } from "./core/chain.js";
import { isObject, isValue, same } from "./core/encoding.js";
import { randomHex } from "./core/primitives.js";
import { asFault } from "./core/faults.js";
import { parseJson, toText } from "./core/json-parser.js";
import { integer } from "./core/shapes.js";
import { DECKS } from "./deal/decks.js";
import { badMember, CARDS, GAME, ROUND, SEEDS } from "./deal/events.js";
import { DealLog, outOfOrder } from "./deal/log.js";
import { sorted } from "./hand/cards.js";
import { inAscii } from "./messages/escaping.js";
import { ENGLISH } from "./messages/formatter.js";
import { sealerOf } from "./operator-key.js";
import { FORMAT } from "./verification/record.js";

/** @import { Deal } from "./deal/log.js" */
/** @import { OperatorKey } from "./operator-key.js" */
/**
 * @typedef {object} Table
 * @property {string} title
 * @property {string | readonly string[]} deck Its cards, or `hand-108`, `standard-52` or `baloot-32`.
 * @property {number} hand How many cards each seat is dealt.
 * @property {number} rounds The most that may be dealt.
 * @property {readonly (string | null)[]} seats Each app's commitment, or null for a computer.
 */

const SAVED_FORMAT = "fairdeal-dealer/1";
const SEED_BYTES = 96;
/** In one deal, which keeps its record within the limits of pass 1. */
const MAX_RESHUFFLES = 999;
const INSIDE = Symbol();

/**
 * One deal. Make it with `open` or `load`. Calls that overlap take effect in the order in which they were made.
 *
 * After each call, store `save()` durably before its cards or a record leave the process. A call that is repeated
 * gives the same result, and one that rejects with `Refused` has changed nothing.
 */
export class Dealer {
  #seal;
  #seeds;
  #log = new DealLog();
  /** @type {Record<string, any>[]} */
  #events = [];
  /** @type {Promise<unknown>} */
  #lastCall = Promise.resolve();

  /**
   * @private
   * @param {symbol} inside
   * @param {OperatorKey} key
   * @param {string[]} seeds
   */
  constructor(inside, key, seeds) {
    if (inside !== INSIDE) throw new TypeError("make a Dealer with Dealer.open or Dealer.load");
    this.#seal = sealerOf(key);
    this.#seeds = seeds;
  }

  /**
   * Commits to new seeds.
   * @param {OperatorKey} key
   * @param {Table} table
   */
  static async open(key, table) {
    const takes = "Dealer.open takes a key and { title, deck, hand, rounds, seats }";
    if (!isObject(/** @type {unknown} */ (table))) throw new TypeError(takes);
    const { title, deck, hand, rounds, seats, ...others } = table;
    for (const other of Object.keys(others)) throw new TypeError(`${takes}, and no '${other}'`);
    if (!ROUND.fits(rounds)) throw refusal(badMember("rounds"));
    const dealer = new Dealer(INSIDE, key, Array.from({ length: rounds }, () => randomHex(SEED_BYTES)));
    const rules = { game: GAME, title, deck: copied(typeof deck === "string" ? DECKS.get(deck) : deck), hand };
    const taken = copied(seats);
    const commitments = await dealer.#commitments();
    await dealer.#inTurn(() => dealer.#append({ type: "open", operator: key.public, rules, commitments, seats: taken }));
    return dealer;
  }

  /**
   * Carries on from the latest `save()`, or rejects with `TypeError`. Going on from an earlier one would sign a second history.
   * @param {OperatorKey} key
   * @param {string | Uint8Array} saved
   */
  static async load(key, saved) {
    const { seeds, events } = readSaved(saved);
    const dealer = new Dealer(INSIDE, key, seeds);
    try {
      for (const event of events) dealer.#log = await dealer.#log.extended(event);
    } catch (error) {
      const { code, reason } = asFault(error);
      // eslint-disable-next-line preserve-caught-error -- its facts may quote a seed
      throw new TypeError(`this saved dealer's events are damaged (${code}: ${reason})`);
    }
    dealer.#events = events;
    const { operator, commitments } = dealer.#log.opening;
    if (operator !== key.public) throw new TypeError("this deal was opened with another operator's key");
    if (!same(commitments, await dealer.#commitments())) throw new TypeError("these are not the seeds that this deal committed to");
    return dealer;
  }

  /** The id, which every app must store before it sends its secret. */
  get game() {
    return this.#log.game;
  }

  /** Whether the deal has ended or been aborted. */
  get finished() {
    return this.#log.isOver;
  }

  /** @param {readonly (string | null)[]} secrets Each seat's secret, or null where it has no commitment. */
  async reveal(secrets) {
    secrets = copied(secrets);
    await this.#inTurn(async ({ entropy, secrets: revealed }) => {
      const isRepeat = entropy && Array.isArray(secrets) && secrets.length === revealed.length && revealed.every((secret, seat) => secret === secrets[seat]);
      if (!isRepeat) await this.#append({ type: "reveal", secrets });
    });
  }

  /**
   * A round's cards. It first closes the round before, if that is open.
   * @param {number} round From 1.
   * @returns {Promise<Deal>}
   */
  deal(round) {
    return this.#inTurn(async ({ dealt }) => {
      if (checkedRound(round) > dealt) await this.#append(...this.#closing(), { type: "deal", round });
      return this.#log.handsAndStock(round, this.#seeds[round - 1]);
    });
  }

  /**
   * The round's `k`th new stock.
   * @param {number} round
   * @param {number} k From 1 in each round.
   * @param {readonly string[]} cards The list becomes public at once.
   * @returns {Promise<string[]>}
   */
  reshuffle(round, k, cards) {
    const listed = copied(cards);
    return this.#inTurn(async ({ reshuffled, phase, dealt }) => {
      const earlier = reshuffled[checkedRound(round) - 1] ?? [];
      if (!integer(1).fits(k)) throw badMember("k");
      if (!CARDS.fits(listed)) throw badMember("cards");
      if (k <= earlier.length) {
        if (!same(sorted(listed), earlier[k - 1])) throw outOfOrder("other_reshuffle", { k, of_round: round });
      } else {
        if (phase === "in_a_round" && round === dealt) {
          if (k !== earlier.length + 1) throw outOfOrder("wrong_reshuffle", { found: k, expected: earlier.length + 1 });
          if (reshuffled.flat().length >= MAX_RESHUFFLES) throw outOfOrder("too_many_reshuffles");
        }
        await this.#append({ type: "reshuffle", round, cards: listed });
      }
      return this.#log.newStock(round, k, this.#seeds[round - 1]);
    });
  }

  /**
   * The round is over, and all its cards become public.
   * @param {number} round
   */
  close(round) {
    return this.#inTurn(async ({ closed }) => {
      // A round that has no seed is not the open one, so the log refuses it.
      if (checkedRound(round) > closed) await this.#append({ type: "close", round, seed: this.#seeds[round - 1] ?? this.#seeds[0] });
    });
  }

  /** The game is over. It first closes an open round. */
  end() {
    return this.#inTurn(async ({ phase, dealt }) => {
      if (phase !== "after_end") await this.#append(...this.#closing(), { type: "end", seeds: this.#seeds.slice(dealt) });
    });
  }

  /**
   * Stops early. The reason and every seed become public.
   * @param {string} reason
   */
  abort(reason) {
    return this.#inTurn(async ({ phase, closed }) => {
      const isRepeat = phase === "after_abort" && reason === this.#events.at(-1)?.reason;
      if (!isRepeat) await this.#append({ type: "abort", reason, seeds: this.#seeds.slice(closed) });
    });
  }

  /** The record so far, as a file's text. Anyone may see it at any time. */
  record() {
    return this.#inTurn(async ({ head }) => fileText({ format: FORMAT, events: this.#events, seal: await this.#seal(head) }));
  }

  /** All but the key, with every call that has resolved. It gives away the cards to come, so keep it as secret as the key. */
  save() {
    return fileText({ format: SAVED_FORMAT, seeds: this.#seeds, events: this.#events });
  }

  /**
   * Runs a call once all earlier ones have settled.
   * @template Result
   * @param {(log: DealLog) => Promise<Result>} call
   * @returns {Promise<Result>}
   */
  async #inTurn(call) {
    const result = this.#lastCall.then(() => call(this.#log));
    this.#lastCall = result.then(forget, forget);
    try {
      return await result;
    } catch (error) {
      throw refusal(error);
    }
  }

  /**
   * Puts events through the verifier's own checks, and appends all or none. They get one time, which never falls.
   * @param {Record<string, any>[]} bodies
   */
  async #append(...bodies) {
    let log = this.#log;
    const at = Math.max(Date.now(), log.at);
    const events = [];
    for (const body of bodies) {
      const event = { n: log.length, prev: log.head, at, ...body };
      log = await log.extended(event);
      events.push(event);
    }
    this.#log = log;
    this.#events.push(...events);
  }

  #closing() {
    const { phase, dealt } = this.#log;
    return phase === "in_a_round" ? [{ type: "close", round: dealt, seed: this.#seeds[dealt - 1] }] : [];
  }

  #commitments() {
    return Promise.all(this.#seeds.map((seed, index) => roundCommitment(index + 1, seed)));
  }
}

/** So that the queue of calls holds no cards. */
const forget = () => {};

/** @type {(items: any) => any} A list that the caller can no longer change. Anything else is left for the checks to name. */
const copied = (items) => (Array.isArray(items) ? [...items] : items);

/** @type {(document: object) => string} ASCII, so that no editor or database can change it by re-encoding. */
const fileText = (document) => `${inAscii(JSON.stringify(document))}\n`;

/** @param {number} round */
function checkedRound(round) {
  if (!ROUND.fits(round)) throw badMember("round");
  return round;
}

/**
 * A `Fault` as a refusal that also says what to do, where the reason alone does not.
 * @param {unknown} error
 */
function refusal(error) {
  const { code, reason, facts, message } = asFault(error);
  const advice = ENGLISH.catalogue.advice[facts.phase ?? reason];
  return new Refused({ code, reason, facts, message: advice ? `${message}: ${advice}` : message });
}

/**
 * No error repeats any of the text.
 * @param {string | Uint8Array} saved
 * @returns {{seeds: string[], events: Record<string, any>[]}}
 */
function readSaved(saved) {
  const notSaved = "this is not a saved dealer: give the text that save() returned";
  if (typeof saved !== "string" && !(saved instanceof Uint8Array)) throw new TypeError(notSaved);
  let document;
  try {
    document = parseJson(toText(saved));
  } catch (error) {
    // eslint-disable-next-line preserve-caught-error -- its message may quote a seed
    throw new TypeError(`${notSaved} (${asFault(error).reason})`);
  }
  const { format, seeds, events } = isObject(document) ? document : {};
  if (typeof format === "string" && format !== SAVED_FORMAT && format.startsWith("fairdeal-dealer/")) {
    throw new TypeError("this dealer was saved by a later release of fairdeal");
  }
  const areEvents = Array.isArray(events) && events.length > 0 && events.every(isObject) && isValue(events);
  if (format !== SAVED_FORMAT || !SEEDS.fits(seeds) || !areEvents) throw new TypeError(notSaved);
  return { seeds, events };
}
