// Follows one seat's game for as long as it is on the screen: does what is due, reconnects, and pushes each change.
import { Refused, refused } from "../../src/client/errors.js";
import { following, pause } from "../../src/client/timing.js";
import { hashEvents } from "../../src/core/chain.js";
import { SEATS } from "../../src/hand/cards.js";
import { LOCK } from "../../src/hand/log.js";
import { check, lastSettled, proofOf } from "./evidence.js";
import { soon } from "./joining.js";
import { isTaken, seatsIn } from "./seats.js";
import { saveSummary, shownLedger, summaryOf } from "./summaries.js";
import { troubleOf } from "./trouble.js";

/** @import { Client } from "../../src/client/client.js" */
/** @import { GameEvent, Move, Snapshot, Trouble } from "../types.js" */

/** A wait is short so that one which overruns soon shows a dead network. While the stream works it makes no request. */
const WAIT_SECONDS = 3;
const OVERDUE_MS = 2500;
/** Between tries, by the number of failures in a row. */
const RETRY_MS = [250, 500, 1000, 2000, 4000];
/** Between tries, for a game that is lost or a proof that is not complete. */
const SLOW_RETRY_MS = 30_000;
/** Between looks at what the client has found in the ledger, which make no request. */
const LEDGER_MS = 500;
const LOSSES = ["frozen", "no_such_game", "erased"];

/** @param {Client} client */
function handOf(client) {
  try {
    return client.view().hand;
  } catch (error) {
    if (error instanceof Refused) return null;
    throw error;
  }
}

export class Watch {
  #storage;
  #lobby;
  #push;
  #stopping = new AbortController();
  #waking = new AbortController();
  /** @type {Snapshot["connection"]} */
  #connection = "ok";
  /** @type {Trouble | null} */
  #trouble = null;
  /** @type {{of: string, checked: import("./evidence.js").Checked} | null} */
  #verified = null;
  #pushed = "";
  #summarised = "";
  #publishing = Promise.resolve();
  #following = Promise.resolve();
  #checking = Promise.resolve();

  /**
   * @param {import("./storage.js").TableStorage} storage
   * @param {import("./seats.js").Opened} opened
   * @param {string | null} lobby
   * @param {(snapshot: Snapshot) => void} push
   */
  constructor(storage, opened, lobby, push) {
    this.#storage = storage;
    this.opened = opened;
    this.client = opened.client;
    this.#lobby = lobby;
    this.#push = push;
  }

  /** Resolves once the first snapshot is pushed. */
  async start() {
    await this.#publish();
    this.#following = this.#follow();
    if (this.opened.server !== null) this.#checking = this.#followLedger();
  }

  /** Resolves once it writes no more. */
  async stop() {
    this.#stopping.abort();
    this.client.close();
    await Promise.allSettled([this.#following, this.#checking, this.#publishing]);
    if (this.opened.server !== null) await this.client.checkLedger(); // It is closed, so this only waits for a write that has begun.
  }

  /** Gives up whatever it is waiting for, and asks the server now. */
  wake() {
    this.#waking.abort();
  }

  /** @param {Move} move @param {number} n The last event that the player saw. */
  async move(move, n) {
    const events = this.client.events();
    const isCurrent = events[n] && events.slice(n + 1).every(({ type }) => type === "away" || type === "back");
    if (!isCurrent && !this.client.caught) throw refused("stale_anchor", "turn_is_over");
    await this.act((signal) => this.client.move(move, { signal }));
  }

  /** Does what the player asked for, and pushes its result before it returns. @param {(signal: AbortSignal) => Promise<unknown>} action */
  async act(action) {
    try {
      await soon(action);
      if (this.#connection !== "ok") this.wake();
    } catch (error) {
      if (!(error instanceof Refused)) this.wake(); // It may have arrived all the same.
      throw error;
    } finally {
      await this.#publish();
    }
  }

  async #follow() {
    const { client, server } = this.opened;
    const stopping = this.#stopping.signal;
    for (let failures = 0, seconds = 0; !stopping.aborted; ) {
      if (this.#waking.signal.aborted) [this.#waking, seconds] = [new AbortController(), 0];
      const waking = this.#waking.signal;
      const isProving = client.caught !== null && server !== null;
      try {
        await following([stopping, waking], (signal) => (isProving ? client.completeProof({ signal }) : this.#wait(seconds, signal)));
        [this.#connection, this.#trouble, failures, seconds] = ["ok", null, 0, WAIT_SECONDS];
      } catch (error) {
        if (stopping.aborted || waking.aborted) continue;
        this.#note(troubleOf(error));
        [failures, seconds] = [failures + 1, 0];
      }
      await this.#publish();
      const isStored = this.#trouble?.kind !== "storage";
      const isOver = client.caught ? server === null || (isProving && client.proof()) : client.finished || isTaken(this.opened);
      if (isOver && isStored) return;
      const isSlow = isStored && (isProving || LOSSES.includes(this.#connection));
      const delay = isSlow ? SLOW_RETRY_MS : failures && RETRY_MS[Math.min(failures, RETRY_MS.length) - 1];
      if (delay) await pause(delay * (0.75 + Math.random() / 2), stopping, waking).catch(() => {});
    }
  }

  /** During play the client checks by itself. Once play has stopped, it is asked for as long as something is open. */
  async #followLedger() {
    const { client } = this;
    const [stopping, wasFinished] = [this.#stopping.signal, client.finished];
    for (let shown = "", next = 0; !stopping.aborted; await pause(LEDGER_MS, stopping).catch(() => {})) {
      const { state, origin, earlierOrigin } = client.ledger;
      const isOpen = state === "waiting" || state === "left_out" || (earlierOrigin && !origin);
      const isLost = LOSSES.includes(this.#connection);
      if (isOpen ? (client.finished || isLost) && Date.now() > next : (wasFinished || isLost) && !next) {
        next = Date.now() + SLOW_RETRY_MS;
        client.checkLedger();
      }
      const now = JSON.stringify(client.ledger);
      if (now !== shown) await this.#publish();
      shown = now;
    }
  }

  /** @param {number} seconds @param {AbortSignal} signal @returns {Promise<any>} */
  async #wait(seconds, signal) {
    const warn = () => {
      if (this.#connection === "ok" && this.opened.server !== null) this.#connection = "reconnecting";
      this.#publish();
    };
    const overdue = setTimeout(warn, seconds * 1000 + OVERDUE_MS);
    await this.client.wait({ seconds, signal }).finally(() => clearTimeout(overdue));
  }

  /** @param {Trouble} trouble */
  #note(trouble) {
    const isService = trouble.kind === "service";
    const isTold = trouble.kind !== "storage" && (this.client.caught || isTaken(this.opened));
    if (isService && LOSSES.includes(trouble.code)) this.#connection = /** @type {Snapshot["connection"]} */ (trouble.code);
    else if (isTold) this.#connection = "ok";
    else if (isService && !LOSSES.includes(this.#connection)) this.#connection = "reconnecting";
    const isPassing = isService && !["bad_invite", "legal_move_refused"].includes(trouble.code);
    this.#trouble = isTold || isPassing ? null : trouble;
  }

  /** Snapshots are made one at a time, so that none overtakes one that is being verified. */
  #publish() {
    const publish = () => this.#publishNow();
    return (this.#publishing = this.#publishing.then(publish, publish));
  }

  async #publishNow() {
    if (this.#stopping.signal.aborted) return;
    // Everything is read before the first `await`, so that it is all of one moment.
    const { client, server } = this.opened;
    const { game, seat, operator, secondsLeft, caught: accusation } = client;
    const events = client.events();
    const [hand, due, trouble] = [handOf(client), client.due === "move", this.#trouble];
    const deadline = secondsLeft === null || accusation ? null : Math.round(Date.now() + secondsLeft * 1000);
    const connection = isTaken(this.opened) ? "seat_taken" : this.#connection;
    const caught = accusation && { code: accusation.code, reason: accusation.reason, facts: accusation.facts, complete: proofOf(client) !== null };
    const ledger = shownLedger(client.ledger);
    const state = JSON.stringify([events.length, hand, due, deadline === null, connection, trouble, caught, ledger]);
    if (state === this.#pushed) return;

    const checked = await this.#check(events, caught, ledger.state === "listed");
    const lock = seatsIn(events).length === SEATS.length ? (await hashEvents([events[LOCK]]))[0] : null;
    await this.#summarise(summaryOf(this.opened, events, checked, LOSSES.includes(connection)));
    if (this.#stopping.signal.aborted) return;
    this.#pushed = state;
    const place = { game, seat, local: server === null, operator, server, lobby: this.#lobby };
    this.#push({ ...place, events, lock, hand, due, deadline, connection, trouble, caught, ledger, report: checked?.report ?? null });
  }

  /**
   * Verifies again only if a round has closed, or the proof has changed, or the ledger's have come.
   * @param {GameEvent[]} events @param {Snapshot["caught"]} caught @param {boolean} isListed
   */
  async #check(events, caught, isListed) {
    const settled = lastSettled(events);
    if (settled < 0 && !caught) return null;
    const of = JSON.stringify([settled, caught, isListed]);
    if (this.#verified?.of !== of) this.#verified = { of, checked: await check(this.client) };
    return this.#verified.checked;
  }

  /** A failure is left for the game's own writes to report, and the next change tries again. @param {import("./summaries.js").Stored} summary */
  async #summarise(summary) {
    const text = JSON.stringify(summary);
    if (text !== this.#summarised) this.#summarised = await saveSummary(this.#storage, summary).then(() => text, () => "");
  }
}
