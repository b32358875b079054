// One seat of Hand for an app that carries the requests and views over its own sockets.

import { deepCopy } from "../core/copies.js";
import { readGame } from "../inputs/games.js";
import { readKey } from "../inputs/keys.js";
import { requireEd25519 } from "../core/keys.js";
import { refused, untrusted } from "./errors.js";
import { Keeper } from "./keeper.js";

/** @typedef {import("./participant.js").Move} Move */
/** @typedef {import("./participant.js").Signed} Signed */
/** @typedef {import("./store.js").Storage} Storage */
/** @typedef {import("../hand/typedefs.js").GameEvent} GameEvent */
/** @typedef {Partial<import("../hand/typedefs.js").Rules>} Agreed */

/** A copy that the caller cannot change afterwards. @param {object} answer */
function ownCopy(answer) {
  try {
    return deepCopy(answer);
  } catch {
    throw untrusted("not_a_record", "not_a_view");
  }
}

/** It stores what it must before it signs, and never signs a reveal for a second lock. */
export class Player {
  #keeper;
  #participant;
  /** The position of the last event that `receive` need not return. */
  #returned;

  /**
   * @private
   * @param {Keeper} keeper
   */
  constructor(keeper) {
    if (!(keeper instanceof Keeper)) throw new TypeError("make a Player with Player.open or Player.resume");
    this.#keeper = keeper;
    this.#participant = keeper.participant;
    this.#returned = this.last;
  }

  /**
   * Checks event 0, and stores a new seed and key. If the storage holds that seat already, it carries on with the first
   * name and phrase. Both become public for good.
   * @param {object} record The game's record so far, parsed.
   * @param {{storage: Storage, game: string, operator: string, seat: number, name: string, phrase?: string, rules?: Agreed}} options
   *   Take `game` and `operator` from a source that the player trusts, never from the record.
   */
  static async open(record, { storage, game, operator, seat, name, phrase = "", rules }) {
    await requireEd25519();
    const place = { game: readGame(String(game)), seat, operator: await readKey(operator) };
    return new Player(await Keeper.start(storage, place, { name, phrase, rules }, async () => ownCopy(record)));
  }

  /**
   * Carries on from storage.
   * @param {string} game
   * @param {number} seat
   * @param {{storage: Storage}} options
   */
  static async resume(game, seat, { storage }) {
    await requireEd25519();
    return new Player(await Keeper.load(storage, readGame(String(game)), seat));
  }

  get game() {
    return this.#keeper.place.game;
  }

  get seat() {
    return this.#keeper.place.seat;
  }

  get operator() {
    return this.#keeper.place.operator;
  }

  get rules() {
    return this.#participant.rules;
  }

  /** What can be signed now. @returns {"join" | "reveal" | "move" | null} */
  get due() {
    return this.#participant.due;
  }

  /** Whether this player holds the seat. */
  get seated() {
    return this.#participant.joined;
  }

  /** Whether the stand-in has this seat. */
  get away() {
    return this.#participant.away;
  }

  /** Whether the game has ended or been aborted. */
  get finished() {
    return this.#participant.finished;
  }

  /** What the operator was caught at, or null. */
  get caught() {
    return this.#participant.accusation();
  }

  /** The position of the last event held. */
  get last() {
    return this.#participant.history.last;
  }

  /** The events held after a position. @returns {GameEvent[]} */
  events(after = -1) {
    return deepCopy(this.#participant.history.log.events.filter(({ n }) => n > after));
  }

  /** What this seat may see, in the form that a policy takes. */
  view() {
    return this.#participant.view();
  }

  /** What lies face up, worked out from the events. */
  table() {
    return deepCopy(this.#participant.history.faceUp());
  }

  /** The text of the file to keep: the record with this seat's receipts. */
  evidence() {
    return this.#participant.evidence();
  }

  /** The verifier's report on `evidence()`, under the operator's key. */
  verify() {
    return this.#participant.verify();
  }

  /**
   * Checks and stores a view or a record, and returns the new events. A repeated or late one is harmless.
   * A record's `ledger` is kept with the evidence, as far as it verifies and is better than what is held.
   * @param {object} answer Parsed.
   */
  async receive(answer) {
    await this.#keeper.receive(ownCopy(answer));
    const events = this.events(this.#returned);
    this.#returned = this.last;
    return events;
  }

  /** @returns {Promise<Signed>} */
  join() {
    return this.#keeper.signing(() => this.#participant.join());
  }

  /** Stores the lock as the only one, and then signs. @returns {Promise<Signed>} */
  reveal() {
    return this.#keeper.signing(() => this.#keeper.reveal());
  }

  /**
   * Checks and signs a move, for the turn at which it is called and never a later one.
   * @param {Move} move
   * @returns {Promise<Signed>}
   */
  async move(move) {
    const [fixed, position] = [deepCopy(move), this.#participant.history.position];
    return this.#keeper.signing(() => this.#participant.move(fixed, position));
  }

  /** Hands the seat to the stand-in. @returns {Promise<Signed>} */
  async leave() {
    const request = await this.#keeper.signing(() => this.#participant.leave());
    if (!request) throw refused("out_of_order", "signed_while_away");
    return request;
  }

  /** Takes the seat back from the stand-in. @returns {Promise<Signed>} */
  comeBack() {
    return this.#keeper.signing(() => this.#participant.comeBack());
  }

  /**
   * The `Authorization` header with this seat's pass, for requests to a fairdeal server.
   * @param {number} expires In Unix milliseconds.
   */
  async authorization(expires) {
    if (!Number.isSafeInteger(expires)) throw new TypeError("expires is a whole number of Unix milliseconds");
    return this.#participant.pass(expires);
  }
}
