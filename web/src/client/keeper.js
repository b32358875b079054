// Keeps a Participant and its storage in step: nothing is signed before what led to it is stored, or without first
// taking in what another instance has stored.

import { randomHex } from "../core/primitives.js";
import { Refused, Untrusted } from "./errors.js";
import { Invite } from "./invite.js";
import { NO_NOTES, NOTES } from "./ledger-notes.js";
import { Participant } from "./participant.js";
import { convicts } from "./proof.js";
import { BadSeat, Store, damaged } from "./store.js";

/** @import { Notes } from "./ledger-notes.js" */
/** @import { Place } from "./participant.js" */
/** @typedef {() => Promise<Record<string, any>>} FetchRecord */

/**
 * Tells two states of the evidence apart.
 * @param {{seal: string, receipts: {sig: string}[]}} held
 */
const stamp = ({ seal, receipts }) => seal + receipts.map(({ sig }) => sig).join("");

/**
 * @param {import("./store.js").Storage} storage
 * @param {string} game
 * @param {number} seat
 */
export function storeOf(storage, game, seat) {
  if (!/^[0-9a-f]{64}$/.test(game) || ![0, 1, 2, 3].includes(seat)) {
    throw new TypeError("a game's id is 64 lower-case hex digits, and a seat is 0, 1, 2 or 3");
  }
  return new Store(storage, `fairdeal-${game}-${seat}`, "fairdeal-web-seat/1");
}

export class Keeper {
  #store;
  #storedStamp = "";
  /** @type {import("./proof.js").Proof | null} */
  #storedProof = null;
  /** What is known of the game in its operator's ledger. */
  notes = NO_NOTES;

  /**
   * @param {Store} store
   * @param {Place} place
   * @param {Participant} participant
   * @param {boolean} resumed Whether the seat was in the storage already.
   */
  constructor(store, place, participant, resumed) {
    this.#store = store;
    this.place = place;
    this.participant = participant;
    this.resumed = resumed;
  }

  /** Null for a seat that was taken with no link. */
  get invite() {
    return this.place instanceof Invite ? this.place : null;
  }

  /**
   * Stores a new seat, or loads the one that is there.
   * @param {import("./store.js").Storage} storage
   * @param {Place | Invite} place
   * @param {{name: string, phrase: string, rules?: object}} wishes
   * @param {FetchRecord} fetchRecord
   */
  static async start(storage, place, { name, phrase, rules }, fetchRecord) {
    const store = storeOf(storage, place.game, place.seat);
    const invite = place instanceof Invite ? place : null;
    if (!(await store.read("seat"))) {
      const secrets = { name, phrase, seed: randomHex(32), secret: randomHex(32) };
      const participant = await Participant.open(place, secrets, await fetchRecord());
      participant.checkRules(rules);
      await participant.join();
      const { events, seal } = participant.history.held;
      const where = invite ? { link: invite.link } : { operator: place.operator };
      const stored = await store.alone(() => store.add("seat", { ...where, ...secrets, record: { events, seal } }));
      if (stored.secret === secrets.secret) return new Keeper(store, place, participant, false);
    }
    const keeper = await Keeper.load(storage, place.game, place.seat);
    if (keeper.invite?.server !== invite?.server || keeper.place.operator !== place.operator) {
      throw new BadSeat("stored_elsewhere", `this seat is stored with another server or key than the ${invite ? "link" : "call"} names`);
    }
    keeper.participant.checkRules(rules);
    // The link given now wins, in case the stored one had a mistyped token.
    keeper.place = place;
    return keeper;
  }

  /**
   * @param {import("./store.js").Storage} storage
   * @param {string} game
   * @param {number} seat
   */
  static async load(storage, game, seat) {
    const store = storeOf(storage, game, seat);
    const saved = await store.read("seat");
    if (!saved) throw new BadSeat("not_stored", `seat ${seat} of this game is not in this storage`);
    let keeper;
    try {
      const place = "link" in saved ? await Invite.parse(saved.link) : { game, seat, operator: saved.operator };
      keeper = new Keeper(store, place, await Participant.open(place, saved, saved.record), true);
    } catch (error) {
      throw [TypeError, Refused, Untrusted].some((kind) => error instanceof kind) ? damaged("seat") : error;
    }
    if (keeper.place.game !== game || keeper.place.seat !== seat) throw damaged("seat");
    await store.alone(() => keeper.#pull().then(() => keeper.#pullLedger()));
    if (!(await keeper.participant.opensCommitment())) throw damaged("seat");
    return keeper;
  }

  /**
   * Checks and stores a view or a record.
   * @param {Record<string, any>} answer
   * @param {FetchRecord} [fetchRecord] Asked once, if the operator's own record could complete a proof.
   */
  async receive(answer, fetchRecord) {
    try {
      await this.#inStep(() => this.participant.receive(answer));
    } catch (error) {
      if (fetchRecord && error instanceof Untrusted && error.caught && this.participant.proof?.complete === false) {
        const record = await fetchRecord().catch(() => null);
        if (record) await this.receive(record);
      }
      throw error;
    }
    if (answer.ledger) await this.keepLedger(answer.ledger);
  }

  /**
   * Stores a record's proofs, if they are good and better than those stored, and the notes that follow.
   * @param {unknown} ledger
   * @param {(notes: Notes, provedBefore: number) => Notes} [conclude]
   */
  keepLedger(ledger, conclude = (notes) => notes) {
    return this.#store.alone(async () => {
      const stored = await this.#pullLedger();
      const { participant } = this;
      const provedBefore = participant.proofs.count;
      await participant.keepProofs(ledger);
      this.notes = conclude(this.notes, provedBefore);
      // An instance that is ahead may have stored a proof of a closing that this one has not seen.
      const proofs = stored?.proofs?.closed && !participant.finished ? stored.proofs : participant.proofs.texts;
      const entry = { proofs, notes: this.notes };
      if (JSON.stringify(entry) !== JSON.stringify(stored)) await this.#store.write("ledger", entry);
    });
  }

  async #pullLedger() {
    const stored = await this.#store.readUnlessBad("ledger");
    await this.participant.keepProofs(stored?.proofs);
    if (NOTES.fits(stored?.notes)) this.notes = stored.notes;
    return stored;
  }

  /**
   * @template T
   * @param {() => Promise<T>} sign
   */
  signing(sign) {
    return this.#inStep(async () => {
      this.participant.checkTrust();
      await this.#push();
      return sign();
    });
  }

  /** The reveal, once its lock is stored as the only one. Call it inside `signing`. */
  reveal() {
    return this.participant.reveal((lock) => this.#store.bind(lock));
  }

  /** Stores what an earlier write failed to. */
  async flush() {
    const { history, proof } = this.participant;
    if (stamp(history.held) !== this.#storedStamp || proof !== this.#storedProof) await this.#inStep(async () => {});
  }

  /**
   * @template T
   * @param {() => Promise<T>} task
   */
  #inStep(task) {
    return this.#store.alone(async () => {
      await this.#pull();
      try {
        return await task();
      } finally {
        await this.#push();
      }
    });
  }

  async #pull() {
    const evidence = await this.#store.read("evidence");
    if (evidence && !(Array.isArray(evidence.receipts) && evidence.receipts.every(Boolean))) throw damaged("evidence");
    this.#storedStamp = evidence ? stamp(evidence) : "";
    if (evidence && !this.participant.proof && this.#storedStamp !== stamp(this.participant.history.held)) {
      try {
        await this.participant.merge(evidence);
      } catch (error) {
        if (!(error instanceof Untrusted)) throw error;
        if (!error.caught) throw damaged("evidence");
      }
    }
    const proof = convicts(this.#storedProof) ? null : await this.#store.read("caught");
    if (proof) {
      if (typeof proof.message !== "string" || !proof.evidence) throw damaged("caught");
      this.#storedProof = proof;
      if (proof.complete || !convicts(this.participant.proof)) this.participant.proof = proof;
    }
  }

  async #push() {
    const { proof } = this.participant;
    if (proof && proof !== this.#storedProof) {
      await this.#store.write("caught", proof);
      this.#storedProof = proof;
    }
    const held = this.participant.history.held;
    // After a catch, what is stored may be the other history, which must stay.
    if (stamp(held) === this.#storedStamp || (proof && this.#storedStamp)) return;
    await this.#store.write("evidence", held);
    this.#storedStamp = stamp(held);
  }
}
