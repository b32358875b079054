// An app's side of a deal proof: its secret, the one id that this is for, and notes of the cards that it saw.

import { Refused } from "../client/errors.js";
import { Store, damaged } from "../client/store.js";
import { randomHex } from "../core/primitives.js";
import { hash, integer } from "../core/shapes.js";
import { MOST_SEATS, NOTED_ROUNDS, SECRET, SEEN_FORMAT, secretCommitment } from "../deal/events.js";
import { writeLink } from "../inputs/links.js";
import { Tally } from "./tally.js";

/** @typedef {import("../client/store.js").Storage} Storage */

/** A stored lock: the id, the seat, and whether the secret is given for them. */
const LOCK = /^([0-9a-f]{64}) (\d) (with|without)$/;

/** @type {(storage: Storage, commitment: string) => Store} */
const storeOf = (storage, commitment) => new Store(storage, `fairdeal-deal-${commitment}`, "fairdeal-deal-seat/1");

/** @type {(reason: string, message: string) => Refused} */
const outOfOrder = (reason, message) => new Refused({ code: "out_of_order", reason, facts: {}, message });

/** One player at one deal. Calls that take notes count in the order made, awaited or not, and resolve once stored. */
export class DealSeat {
  #store;
  #secret;
  #commitment;
  #tally = new Tally([]);
  /** @type {string | null} */
  #lock = null;
  /** The notes as this instance last read or wrote them. */
  #stored = "[]";
  /** And as it last tried to, since a write that fails may have happened. */
  #attempted = "[]";

  /**
   * @private
   * @param {Store} store
   * @param {string} secret
   * @param {string} commitment
   */
  constructor(store, secret, commitment) {
    if (!(store instanceof Store)) throw new TypeError("make a DealSeat with DealSeat.create or DealSeat.resume");
    this.#store = store;
    this.#secret = secret;
    this.#commitment = commitment;
  }

  /**
   * Makes and stores a new secret. Do so for every table, and again if a table is opened again.
   * @param {{storage: Storage, phrase?: string}} options The phrase becomes public for good.
   */
  static async create({ storage, phrase = "" }) {
    const random = randomHex(16);
    const secret = phrase === "" ? random : `${random} ${phrase}`;
    if (typeof phrase !== "string" || !SECRET.fits(secret)) {
      throw new TypeError("a phrase is up to 127 whole characters, with no line break, tab or other control character");
    }
    const commitment = await secretCommitment(secret);
    const store = storeOf(storage, commitment);
    await store.write("secret", secret);
    return new DealSeat(store, secret, commitment);
  }

  /**
   * Carries on after a restart, which counts as a gap.
   * @param {string} commitment
   * @param {{storage: Storage}} options
   */
  static async resume(commitment, { storage }) {
    if (!hash.fits(commitment)) throw new TypeError("a commitment is 64 lower-case hex digits");
    const store = storeOf(storage, commitment);
    const [secret, lock, rounds] = await store.alone(() => Promise.all([store.read("secret"), store.read("lock"), store.read("notes")]));
    if (secret === null) throw new TypeError("the secret of this commitment is not in this storage");
    if (!SECRET.fits(secret) || (await secretCommitment(secret)) !== commitment) throw damaged("secret");
    if (lock !== null && !(typeof lock === "string" && LOCK.test(lock))) throw damaged("lock");
    if (!NOTED_ROUNDS.fits(rounds ?? [])) throw damaged("notes");
    const resumed = new DealSeat(store, secret, commitment);
    resumed.#lock = lock;
    resumed.#stored = JSON.stringify(rounds ?? []);
    resumed.#tally = new Tally(rounds ?? []);
    resumed.#tally.gap();
    return resumed;
  }

  /** Send it when the player sits down. It also names this seat in the storage. */
  get commitment() {
    return this.#commitment;
  }

  /**
   * Stores the id, and only then gives the secret. For any other id or seat it rejects with `Refused`, for good.
   * @param {string} game
   * @param {number} seat
   */
  async lock(game, seat) {
    await this.#bind(game, seat, "with");
    return this.#secret;
  }

  /**
   * In place of `lock`, where the studio says that it opened the deal with this seat null. The cards are still noted.
   * @param {string} game
   * @param {number} seat
   */
  lockWithoutSecret(game, seat) {
    return this.#bind(game, seat, "without");
  }

  /**
   * @param {string} game
   * @param {number} seat
   * @param {"with" | "without"} secret
   */
  async #bind(game, seat, secret) {
    if (!hash.fits(game) || !integer(0, MOST_SEATS - 1).fits(seat)) {
      throw new TypeError("a game's id is 64 lower-case hex digits, and a seat is a number from 0 to 9");
    }
    const lock = `${game} ${seat} ${secret}`;
    const isOnly = await this.#store.alone(async () => {
      if ((this.#lock ?? lock) !== lock || !(await this.#store.bind(lock))) return false;
      this.#lock = lock;
      return true;
    });
    if (!isOnly) throw outOfOrder("secret_is_spent", "this secret is for another id or seat: make a new DealSeat, and send its commitment");
  }

  /**
   * A round began, or was dealt again.
   * @param {string[]} hand As dealt, before any extra card or passing.
   * @param {number} round The server's number, from 1. It is used only after a gap, to mark the rounds that were missed.
   * @returns {Promise<boolean>} False for the hand of a round that had begun already: start no new round with it.
   */
  async dealt(hand, round) {
    const isNew = this.#tally.dealt(hand, round);
    await this.#save();
    return isNew;
  }

  /**
   * A card left the stock, for anyone.
   * @param {string | null} [card] Null or nothing, if this player did not see it.
   */
  async drew(card = null) {
    this.#tally.drew(card);
    await this.#save();
  }

  /** The draws that follow are from a new stock. */
  async reshuffled() {
    this.#tally.reshuffled();
    await this.#save();
  }

  /** A message may be missed or come twice, as after a lost connection. Draws are noted again from the second `dealt`. */
  gap() {
    this.#tally.gap();
  }

  #save() {
    return this.#store.alone(async () => {
      const [found, rounds] = [JSON.stringify((await this.#store.read("notes")) ?? []), JSON.stringify(this.#tally.rounds)];
      if (found !== this.#stored && found !== this.#attempted) {
        throw outOfOrder("notes_moved_on", "another instance has taken notes for this seat since: carry on with DealSeat.resume");
      }
      [this.#stored, this.#attempted] = [found, rounds];
      await this.#store.write("notes", JSON.parse(rounds));
      this.#stored = rounds;
    });
  }

  /** The text of the file to give a verifier beside the record. It shows the player's live cards. */
  notes() {
    const [, game, seat, secret] = LOCK.exec(this.#lock ?? "") ?? [];
    if (!game) throw outOfOrder("no_id_yet", "there are no notes until lock has stored the game's id");
    const noted = { game, seat: Number(seat), secret: secret === "with" ? this.#secret : null, rounds: this.#tally.rounds };
    return JSON.stringify({ format: SEEN_FORMAT, ...noted });
  }

  /**
   * The link to the page, with the notes in it.
   * @param {string} page Its address, such as `https://tables.example/verify`.
   */
  link(page) {
    if (!/^https?:\/\/[^\s#]+$/i.test(page)) throw new TypeError('give the page\'s address, such as "https://tables.example/verify"');
    const seen = JSON.parse(this.notes());
    return writeLink(page, { game: seen.game, seen });
  }
}
