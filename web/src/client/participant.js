// The player's side of protocol.md section 7, with no I/O, under both Client and Player. Its caller runs one
// asynchronous call at a time.

import { deepCopy } from "../core/copies.js";
import { digest } from "../core/encoding.js";
import { asFault, Fault } from "../core/faults.js";
import { importKey, keyPair, parseOperatorKey, sign } from "../core/keys.js";
import { badMember, checkShape, SHAPES } from "../hand/events.js";
import { checkOrder, LOCK } from "../hand/log.js";
import { POLICIES } from "../hand/replay.js";
import { BadInput } from "../inputs/text.js";
import { examine } from "../verification/verifier.js";
import { checkAnswer, checkReceipt } from "./answers.js";
import { Refused, Untrusted, refused, untrusted } from "./errors.js";
import { History } from "./history.js";
import { better, NO_PROOFS, proofsIn } from "./ledger-proofs.js";
import { completed, fileOf, proofOf } from "./proof.js";

/** @import { PrivateKey } from "../core/keys.js" */
/** @import { Step } from "../hand/typedefs.js" */
/** @import { Answer, Seat } from "./answers.js" */
/** @import { Why } from "./errors.js" */
/** @import { Held } from "./history.js" */
/** @import { Proof } from "./proof.js" */
/** @typedef {{game: string, seat: number, operator: string}} Place */
/** @typedef {{name: string, phrase: string, seed: string, secret: string}} Secrets */
/** @typedef {{type: "draw"} | {type: "play", discard: string, steps?: Step[], take?: boolean}} Move */
/** @typedef {{event: Record<string, any>, anchor: string}} Signed */

export class Participant {
  #seat;
  #secrets;
  history = new History();
  /** @type {Proof | null} */
  proof = null;
  /** The ledger's. */
  proofs = NO_PROOFS;

  /**
   * @param {Seat} seat
   * @param {Secrets & {privateKey: PrivateKey, publicKey: string}} secrets
   */
  constructor(seat, secrets) {
    this.#seat = seat;
    this.#secrets = secrets;
  }

  /**
   * @param {Place} place
   * @param {Secrets} secrets
   * @param {Record<string, any>} record
   */
  static async open({ game, seat, operator }, secrets, { format, events, seal }) {
    for (const member of /** @type {const} */ (["name", "phrase"])) {
      if (!SHAPES[member].fits(secrets[member])) throw new Refused(badMember(member));
    }
    if (![secrets.seed, secrets.secret].every(SHAPES.hash.fits)) throw new TypeError("a seed and a key are 32 bytes");
    const key = await parseOperatorKey(operator);
    if (!key) throw new BadInput("invite_key");
    const participant = new Participant({ game, seat, operator, key: await importKey(key) }, { ...secrets, ...(await keyPair(secrets.secret)) });
    try {
      await participant.receive({ format, events, seal });
    } catch (error) {
      throw error instanceof Untrusted ? new Untrusted(error) : error; // Not `caught`: no player is left to keep the proof.
    }
    return participant;
  }

  get #log() {
    return this.history.log;
  }

  /** This player's seat in the log, if its own key holds it. */
  get #own() {
    const holder = this.#log.seats[this.#seat.seat];
    return holder?.key === this.#secrets.publicKey ? holder : null;
  }

  get rules() {
    return { ...this.#log.open.rules };
  }

  get finished() {
    return this.#log.isOver;
  }

  get joined() {
    return this.#own !== null;
  }

  get away() {
    return Boolean(this.#own?.away);
  }

  get due() {
    const { table, hand, receipts } = this.history;
    if (this.proof || this.finished) return null;
    if (!this.#own) return this.#log.seats[this.#seat.seat] ? null : "join";
    if (this.#log.phase === "revealing") return !this.#own.reveal && receipts.some(({ n }) => n >= LOCK) ? "reveal" : null;
    return this.#log.phase === "playing" && table?.turn === this.#seat.seat && !table.finish && hand && !this.away ? "move" : null;
  }

  view() {
    const { table, hand } = this.#round();
    return deepCopy(table.view(this.#seat.seat, hand));
  }

  #round() {
    const { table, hand } = this.history;
    if (!table || this.#log.phase !== "playing") throw refused("out_of_order", "no_turn_running");
    if (!hand) throw refused("out_of_order", "hand_not_shown");
    return { table, hand };
  }

  evidence() {
    if (this.proof) return fileOf(this.proof.evidence);
    return fileOf(this.history.held, this.proofs.count ? { ledger: this.proofs.texts } : {});
  }

  async verify() {
    return (await examine(this.evidence(), { keys: [this.#seat.operator] })).report;
  }

  /** Keeps a record's `ledger`, as far as it verifies and is better than what is held. @param {unknown} ledger */
  async keepProofs(ledger) {
    this.proofs = better(this.proofs, await proofsIn(ledger, this.#log));
  }

  /** @param {Held} held */
  #examine(held) {
    return examine(fileOf(held), { keys: [this.#seat.operator] });
  }

  accusation() {
    return this.proof && new Untrusted(this.proof, true);
  }

  checkTrust() {
    if (this.proof) throw this.accusation();
  }

  /** @param {object} [agreed] */
  checkRules(agreed = {}) {
    const rules = /** @type {Record<string, unknown>} */ (this.rules);
    for (const [name, value] of Object.entries(agreed)) {
      if (!Object.hasOwn(rules, name)) throw new TypeError(`there is no house rule "${name}"`);
      if (value !== undefined && value !== rules[name]) throw untrusted("wrong_game", "other_rules");
    }
  }

  /**
   * Once the operator is caught it always throws, but a record that completes the proof becomes the evidence.
   * @param {Record<string, any>} answer A view or a record.
   */
  async receive(answer) {
    if (this.proof) this.proof = await completed(this.proof, this.history.held, answer, this.#seat);
    this.checkTrust();
    await this.#take(await checkAnswer(answer, this.#seat));
  }

  /** @param {Held} held What an instance for this seat has stored. */
  async merge({ events, seal, receipts }) {
    const record = await checkAnswer({ events, seal }, this.#seat);
    await this.#take({ ...record, receipts: await Promise.all(receipts.map((receipt) => checkReceipt(receipt, this.#seat))) });
  }

  /** @param {Answer} answer */
  async #take(answer) {
    const old = this.history;
    let next;
    try {
      if (old.isFork(answer)) throw new Fault("receipt_conflict", "two_histories");
      const examination = old.needsVerifier(answer) ? (await this.#examine(old.filesWith(answer)[0])).examination : null;
      const found = examination?.fault ?? examination?.visibleFault;
      if (found) throw found;
      next = await old.with(answer);
    } catch (error) {
      throw await this.#accuse(asFault(error), answer);
    }
    // Someone else used the invite, or the operator took the seat. Nothing tells the two apart.
    if (answer.receipts.some(({ key }) => key !== this.#secrets.publicKey)) {
      throw untrusted("wrong_seat", "not_your_key", { seat: this.#seat.seat });
    }
    this.history = next;
  }

  /** @param {Why} why @param {Answer} answer */
  async #accuse(why, answer) {
    this.proof = await proofOf(why, this.history.filesWith(answer), answer, this.#seat.operator);
    return this.accusation();
  }

  /** @param {number} expires */
  async pass(expires) {
    const { game, seat } = this.#seat;
    return `Seat ${seat}.${expires}.${await sign(this.#secrets.privateKey, "view", [game, seat, expires])}`;
  }

  async join() {
    const { seat } = this.#seat;
    if (this.#log.seats[seat]) throw refused("out_of_order", "seat_taken", { seat });
    this.#checkPolicies();
    const commitment = await this.#commitment();
    return this.#sign({ type: "join", name: this.#secrets.name, key: this.#secrets.publicKey, commitment });
  }

  #commitment() {
    return digest("player-seed", [this.#seat.game, this.#seat.seat, this.#secrets.seed, this.#secrets.phrase]);
  }

  /** Whether the seed is still the one that it joined with. If not, the operator is right to refuse the reveal. */
  async opensCommitment() {
    return !this.#own || this.#own.commitment === (await this.#commitment());
  }

  /** @param {(lock: string) => Promise<boolean>} bind Stores the lock, and says whether it is the only one. */
  async reveal(bind) {
    const { lock } = this.#log;
    if (!lock || this.due !== "reveal") throw refused("out_of_order", "no_lock_yet");
    this.#checkPolicies();
    if (!(await bind(lock))) {
      const answer = await checkAnswer(this.history.held, this.#seat);
      throw await this.#accuse(new Fault("receipt_conflict", "two_histories"), answer);
    }
    return this.#sign({ type: "reveal", seed: this.#secrets.seed, phrase: this.#secrets.phrase });
  }

  #checkPolicies() {
    for (const policy of [this.#log.open.stand_in, ...this.#log.seats.map((seat) => seat?.policy)]) {
      if (policy && !POLICIES.has(policy)) throw untrusted("unknown_policy", "policy_not_known", { policy });
    }
  }

  /**
   * @param {Move} move
   * @param {number} position The `position` at which the player chose it.
   */
  async move(move, position) {
    if (move?.type !== "draw" && move?.type !== "play") throw new TypeError('a move\'s type is "draw" or "play"');
    if (!this.finished && position !== this.history.position) throw refused("stale_anchor", "turn_is_over");
    const body = move.type === "play" ? { ...move, take: move.take ?? false, steps: move.steps ?? [] } : move;
    return this.#sign(body, (event) => {
      if (this.away) throw refused("out_of_order", "signed_while_away");
      const { table, hand } = this.#round();
      if (event.type === "play") table.copy().play(event.seat, event, hand);
      else table.copy().follow(event);
    });
  }

  /** Null if the stand-in has the seat already. */
  async leave() {
    return this.away ? null : this.#sign({ type: "away" });
  }

  comeBack() {
    return this.#sign({ type: "back" });
  }

  /**
   * Puts an event through the verifier's checks, and signs it.
   * @param {Record<string, any>} members
   * @param {(event: import("../hand/typedefs.js").GameEvent) => void} [checkMore]
   * @returns {Promise<Signed>}
   */
  async #sign(members, checkMore) {
    this.checkTrust();
    const { seat } = this.#seat;
    if (this.finished) throw refused("out_of_order", "game_is_over");
    if (members.type !== "join" && !this.joined) throw refused("out_of_order", "no_player_there", { seat });
    const body = { ...members, seat };
    try {
      const extra = ["n", "prev", "at", "sig"].find((member) => member in members);
      if (extra) throw new Fault("malformed_event", "extra_member", { type: members.type, member: extra });
      const event = checkShape({ ...body, n: 0, prev: null, at: Number.MAX_SAFE_INTEGER, sig: "0".repeat(128) });
      checkOrder(this.#log, event);
      checkMore?.(event);
    } catch (error) {
      throw error instanceof Fault ? new Refused(error) : error;
    }
    const anchor = /** @type {string} */ (this.#log.anchor(members.type, seat));
    return { event: { ...body, sig: await sign(this.#secrets.privateKey, "player", [anchor, body]) }, anchor };
  }
}
