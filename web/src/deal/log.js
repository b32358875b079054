// Pass 3 for a deal, and the cards that follow from its events: deal.md section 2.
import { checkLink, openRoundSeed } from "../core/chain.js";
import { digest } from "../core/encoding.js";
import { Fault } from "../core/faults.js";
import { shuffle } from "../core/shuffle.js";
import { sorted } from "../hand/cards.js";
import { checkShape, secretCommitment } from "./events.js";

/** @import { Facts } from "../messages/formatter.js" */
/** @import { Opening } from "./events.js" */
/** @typedef {keyof typeof MAY_COME} Phase */
/** @typedef {{hands: string[][], stock: string[]}} Deal Each seat's hand, and the stock, which is drawn from its start. */
/** @typedef {{round: number, hands: string[][], stocks: string[][]}} DealtRound `stocks[0]` is the rest of the deck, and `stocks[k]` is reshuffle `k`. */

const MAY_COME = {
  before_open: ["open"],
  before_reveal: ["reveal", "abort"],
  before_first_round: ["deal", "abort"],
  in_a_round: ["reshuffle", "close", "abort"],
  between_rounds: ["deal", "end", "abort"],
  after_last_round: ["end", "abort"],
  after_end: [],
  after_abort: [],
};

/** @type {(reason: string, facts?: Facts) => Fault} */
export const outOfOrder = (reason, facts) => new Fault("out_of_order", reason, facts);

/** What a deal's events have settled so far. A log never changes: `extended` makes a longer one. */
export class DealLog {
  /** @type {Phase} */
  phase = "before_open";
  length = 0;
  game = "";
  /** @type {string | null} */
  head = null;
  at = 0;
  /** @type {Opening} Event 0. Until there is one, `length` is 0 and this is a table with nothing on it. */
  opening = { operator: "", rules: { game: "deal", title: "", deck: [], hand: 0 }, commitments: [], seats: [] };
  /** @type {(string | null)[]} */
  secrets = [];
  entropy = "";
  /** @type {string[][][]} For each round that was dealt, the sorted cards of each of its reshuffles. */
  reshuffled = [];
  /** @type {string[]} The rounds' seeds that are revealed, from round 1. */
  seeds = [];
  /** How many rounds have their `close`. */
  closed = 0;

  get dealt() {
    return this.reshuffled.length;
  }

  get isOver() {
    return this.phase === "after_end" || this.phase === "after_abort";
  }

  /**
   * Checks the event that comes next, and throws its first `Fault`.
   * @param {Record<string, any>} event
   * @param {string} [hash] Its hash, if the caller has it.
   * @returns {Promise<DealLog>}
   */
  async extended(event, hash) {
    checkLink(event, this.length, this.head);
    checkShape(event);
    this.#checkOrder(event);
    if (event.type === "reveal") await checkSecrets(event.secrets, this.opening.seats);
    if (event.type === "reshuffle") checkInDeck(event.cards, this.opening.rules.deck);
    /** @type {string[]} */
    const seeds = event.type === "close" ? [event.seed] : (event.seeds ?? []);
    const faults = await Promise.all(seeds.map((seed, index) => openRoundSeed(this.closed + index + 1, seed, this.opening.commitments)));
    if (faults.some(Boolean)) throw faults.find(Boolean);
    const head = hash ?? (await digest("event", event));
    const longer = { length: this.length + 1, head, at: event.at, seeds: [...this.seeds, ...seeds] };
    return Object.assign(new DealLog(), this, longer, await this.#settledBy(event, head));
  }

  /** @param {Record<string, any>} event */
  #checkOrder({ type, at, round, seeds }) {
    const { phase, dealt } = this;
    if (!MAY_COME[phase].some((allowed) => allowed === type)) throw outOfOrder("not_at_this_point", { type, phase });
    if (at < this.at) throw outOfOrder("time_ran_back", { by: this.at - at });
    const expected = type === "deal" ? dealt + 1 : dealt;
    if (round !== undefined && round !== expected) throw outOfOrder("wrong_round", { found: round, expected });
    const unopened = this.opening.commitments.length - this.closed;
    if (seeds && seeds.length !== unopened) throw outOfOrder("abort_seeds", { found: seeds.length, expected: unopened });
  }

  /**
   * @param {Record<string, any>} event
   * @param {string} hash
   * @returns {Promise<Partial<DealLog>>}
   */
  async #settledBy(event, hash) {
    const { reshuffled, dealt } = this;
    switch (event.type) {
      case "open":
        return { phase: "before_reveal", game: hash, opening: /** @type {Opening} */ (event) };
      case "reveal":
        return { phase: "before_first_round", secrets: event.secrets, entropy: await digest("deal-entropy", [this.game, event.secrets]) };
      case "deal":
        return { phase: "in_a_round", reshuffled: [...reshuffled, []] };
      case "reshuffle":
        return { reshuffled: [...reshuffled.slice(0, -1), [...reshuffled[dealt - 1], sorted(event.cards)]] };
      case "close":
        return { phase: dealt < this.opening.commitments.length ? "between_rounds" : "after_last_round", closed: dealt };
      default:
        return { phase: event.type === "end" ? "after_end" : "after_abort" };
    }
  }

  /**
   * A round's shuffle 0, cut into the hands and stock 0.
   * @param {number} round
   * @param {string} seed
   * @returns {Promise<Deal>}
   */
  async handsAndStock(round, seed) {
    const { rules, seats } = this.opening;
    const stock = await shuffle(rules.deck, { seed, entropy: this.entropy, round });
    return { hands: seats.map(() => stock.splice(0, rules.hand)), stock };
  }

  /**
   * A round's stock `k`, from 1.
   * @param {number} round
   * @param {number} k
   * @param {string} seed
   */
  newStock(round, k, seed) {
    return shuffle(this.reshuffled[round - 1][k - 1], { seed, entropy: this.entropy, round, k });
  }

  /** @returns {Promise<DealtRound[]>} Each round that was dealt and whose seed is revealed. */
  revealedRounds() {
    return Promise.all(
      this.seeds.slice(0, this.dealt).map(async (seed, index) => {
        const round = index + 1;
        const { hands, stock } = await this.handsAndStock(round, seed);
        const stocks = [stock];
        for (let k = 1; k <= this.reshuffled[index].length; k++) stocks.push(await this.newStock(round, k, seed));
        return { round, hands, stocks };
      }),
    );
  }
}

/**
 * @param {(string | null)[]} secrets
 * @param {(string | null)[]} commitments
 */
async function checkSecrets(secrets, commitments) {
  if (secrets.length !== commitments.length) {
    throw new Fault("bad_commitment", "secrets_count", { found: secrets.length, expected: commitments.length });
  }
  const opened = await Promise.all(secrets.map((secret) => (secret === null ? null : secretCommitment(secret))));
  const seat = opened.findIndex((commitment, seat) => commitment !== commitments[seat]);
  if (seat < 0) return;
  if (secrets[seat] === null) throw new Fault("bad_commitment", "secret_missing", { seat });
  throw new Fault("bad_commitment", "secret_not_committed", { seat });
}

/**
 * @param {string[]} cards
 * @param {string[]} deck
 */
function checkInDeck(cards, deck) {
  const left = new Map();
  for (const card of deck) left.set(card, (left.get(card) ?? 0) + 1);
  for (const card of sorted(cards)) {
    if (!left.get(card)) throw new Fault("foreign_card", "foreign_card", { card });
    left.set(card, left.get(card) - 1);
  }
}
