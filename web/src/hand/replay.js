// Pass 4: plays every round whose seed is revealed again, with all the cards known. A round in play is followed face up.
import { same, without } from "../core/encoding.js";
import { asFault, Fault } from "../core/faults.js";
import { shuffle } from "../core/shuffle.js";
import { blind1Move } from "./blind1/move.js";
import { DECK, JOKER } from "./cards.js";
import { bodyOf } from "./events.js";
import { illegal } from "./melds.js";
import { Round, scoreSeats, totalsOf, winnersOf, firstDealer } from "./round.js";
import { Table } from "./table.js";

/** @import { Log } from "./log.js" */
/** @import { Deal, GameEvent, RoundReport, Score, SeatMove, Timeout } from "./typedefs.js" */
/** @typedef {{round: number, table: Table, hands: string[][], stock: string[]}} Position */

/** The policies that this verifier knows. */
export const POLICIES = new Map([["blind-1", blind1Move]]);

/**
 * @param {string} reason
 * @param {unknown} found
 * @param {unknown} expected
 */
function checkScore(reason, found, expected) {
  if (!same(found, expected)) throw new Fault("wrong_score", reason, { found, expected });
}

export class Replay {
  /** @type {RoundReport[]} The rounds replayed to a correct score. */
  rounds = [];
  /** @type {number[]} */
  winners = [];
  /** @type {Round[]} Every round that has a `deal` and a revealed seed, whether or not the replay reached it. */
  deals = [];
  /** @type {Map<number, Position>} The cards after each good event from a `deal` to its `score` or an `abort`. */
  positions = new Map();
  /** @type {Fault | null} */
  fault = null;
  /** @type {Fault | null} A rule that is broken for all to see in a round whose seed is secret. It changes no verdict. */
  visibleFault = null;
  /** @type {Map<number, number[]>} The size of each hand after each good event of that round. */
  handSizes = new Map();

  #log;
  clock = 0;
  /** @type {(string | null)[]} The policy that moves for each seat now. */
  policies;
  /** @type {Table | null} From a round's deal to its score. */
  table = null;
  /** @type {Round | null} The same round with its hidden cards, if its seed is known. */
  round = null;

  /** @param {Log} log */
  constructor(log) {
    this.#log = log;
    this.policies = log.seats.map((seat) => seat?.policy ?? null);
  }

  /**
   * Replays up to the first fault, which it keeps in `fault` or `visibleFault`.
   * @param {Log} log
   */
  static async of(log) {
    const replay = new Replay(log);
    replay.deals = await dealRounds(log, log.seeds.slice(0, log.events.filter((event) => event.type === "deal").length));
    for (const event of log.events) {
      try {
        await replay.follow(event);
      } catch (error) {
        const round = replay.table ? replay.rounds.length + 1 : null;
        const fault = asFault(error).at(event.n, { round, seat: "seat" in event ? event.seat : null });
        if (replay.table && !replay.round) replay.visibleFault = fault;
        else replay.fault = fault;
        break;
      }
    }
    return replay;
  }

  /** @param {GameEvent} event */
  async follow(event) {
    if (event.type === "deal") this.#deal(event);
    if (event.type === "end") this.#end(event);
    const [table, round] = [this.table, this.round];
    if (!table) return;

    if (event.type === "draw" || event.type === "play") await (round ? this.#move(round, event) : table.follow(event));
    else if (event.type === "timeout") await this.#timeout(table, event);
    else if (event.type === "away") this.policies[event.seat] = this.#log.open.stand_in;
    else if (event.type === "back") this.policies[event.seat] = null;
    else if (event.type === "score") this.#score(/** @type {Round} */ (round), event); // A score reveals its seed.
    if (event.type !== "draw") this.clock = event.at;

    if (round) this.positions.set(event.n, { round: round.source.round, table: table.copy(), hands: round.hands, stock: round.stock });
    else this.#checkFaceUp(table, event.n);
  }

  /** With the hands unknown, a card that was never held shows once there are too many of it. @param {Table} table @param {number} n */
  #checkFaceUp({ discards, melds, handSizes }, n) {
    const faceUp = [...discards, ...melds.flatMap((meld) => meld.cards)].sort();
    const card = faceUp.find((card, index) => card === faceUp[index + (card === JOKER ? 4 : 2)]);
    if (card) throw illegal("too_many_copies", { card });
    this.handSizes.set(n, handSizes);
  }

  /** @param {Deal} event */
  #deal({ round, dealer }) {
    const before = this.rounds.at(-1);
    this.round = this.deals[round - 1] ?? null;
    // Round 1's dealer follows from its seed, so without that any seat may be right.
    this.table = this.round?.table ?? new Table(this.#log.open.rules, before ? (before.dealer + 1) % 4 : dealer);
    const expected = this.table.dealer;
    if (dealer !== expected) throw new Fault("wrong_dealer", "wrong_dealer", { found: dealer, expected });
  }

  /**
   * @param {Round} round
   * @param {SeatMove} event
   */
  async #move(round, event) {
    const { seat } = event;
    const view = round.table.view(seat, round.hands[seat]);
    if (event.type === "draw") await round.draw(seat);
    else round.play(seat, event);

    const policy = this.policies[seat];
    const move = policy && POLICIES.get(policy)?.(view);
    if (move && !same(move, without(bodyOf(event), ["seat"]))) {
      throw new Fault("bot_deviation", "bot_deviation", { policy, expected: { ...move, seat }, found: bodyOf(event) });
    }
  }

  /**
   * @param {Table} table
   * @param {Timeout & {at: number}} event
   */
  async #timeout(table, { seat, discard, at }) {
    table.checkTurn(seat);
    if (this.policies[seat]) throw illegal("computer_timed_out");
    await (this.round ?? table).timeout(seat, discard);
    const [waited, allowed] = [at - this.clock, table.rules.turn_seconds * 1000];
    if (waited < allowed) throw new Fault("early_timeout", "early_timeout", { waited, allowed });
  }

  /**
   * @param {Round} round
   * @param {Score} event
   */
  #score({ table, dealt, hands, stock }, event) {
    const { dealer, finish, winner, opened, rebuilds } = table;
    if (!finish) throw new Fault("wrong_score", "round_not_over");
    const scores = scoreSeats(table, hands);
    const points = scores.map((score) => score.points);
    checkScore("wrong_finish", event.finish, finish);
    checkScore("wrong_winner", event.winner, winner);
    checkScore("wrong_points", event.points, points);
    checkScore("wrong_totals", event.totals, totalsOf([...this.rounds, { points }]));
    const left = scores.map((score) => score.left);
    this.rounds.push({ round: event.round, dealer, hands: dealt, finish, winner, points, opened, left, undrawn: stock, rebuilds });
    this.table = this.round = null;
  }

  /** @param {{totals: number[], winners: number[]}} event */
  #end(event) {
    const totals = totalsOf(this.rounds);
    checkScore("wrong_totals", event.totals, totals);
    checkScore("wrong_winners", event.winners, winnersOf(totals));
    this.winners = winnersOf(totals);
  }
}

/** @param {Log} log @param {string[]} seeds */
export async function dealRounds(log, seeds) {
  if (seeds.length === 0) return [];
  const entropy = await log.entropy();
  const dealer = await firstDealer(seeds[0], entropy);
  const sources = seeds.map((seed, i) => ({ seed, entropy, round: i + 1 }));
  const decks = await Promise.all(sources.map((source) => shuffle(DECK, source)));
  return decks.map((deck, i) => new Round(new Table(log.open.rules, (dealer + i) % 4), deck, sources[i]));
}
