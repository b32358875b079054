// Goes on checking the ledger for games that are no longer on the screen.
import { areSettled } from "../../src/client/ledger-notes.js";
import { check } from "./evidence.js";
import { nameOf, openSeat } from "./seats.js";
import { listGames, saveSummary, storedLedger, summaryOf } from "./summaries.js";

/** @import { SeatId } from "../types.js" */

const MOST_AT_ONCE = 10;
/** Before a list of games asks again about one of them. */
const AGAIN_MS = 60_000;

export class Settling {
  #device;
  /** @type {Map<string, {began: number, stopping: AbortController, done: Promise<void>}>} By seat, the latest check. */
  #checks = new Map();

  /** @param {import("./seats.js").Device} device */
  constructor(device) {
    this.#device = device;
  }

  /** The newest few online games that are unsettled, but for those checked lately. */
  async unsettled() {
    const found = [];
    for (const game of await listGames(this.#device)) {
      const isRecent = Date.now() - (this.#checks.get(nameOf(game))?.began ?? 0) < AGAIN_MS;
      if (!isRecent && (await this.#isUnsettled(game))) found.push(game);
    }
    return found.slice(0, MOST_AT_ONCE);
  }

  /** @param {import("./summaries.js").Stored} game */
  async #isUnsettled(game) {
    const { notes, due, proved, isOver } = await storedLedger(this.#device.storage, game);
    return !game.local && game.state !== "caught" && (due > 0 || !isOver) && !areSettled(notes, due, proved);
  }

  /** @param {SeatId} id */
  async start(id) {
    await this.stop(id);
    const stopping = new AbortController();
    const done = this.#settle(id, stopping.signal).catch(() => {}); // The next visit tries again.
    this.#checks.set(nameOf(id), { began: Date.now(), stopping, done });
  }

  /** Resolves once it writes no more for this seat. @param {SeatId} id */
  async stop(id) {
    const running = this.#checks.get(nameOf(id));
    running?.stopping.abort();
    await running?.done;
  }

  /** @param {SeatId} id @param {AbortSignal} signal */
  async #settle(id, signal) {
    const opened = await openSeat(this.#device, id);
    const { client } = opened;
    const last = client.events().length;
    if (!(await this.#isUnsettled(summaryOf(opened, client.events(), null, false)))) return;
    await client.checkLedger({ signal }).catch(() => {});
    client.close();
    await client.checkLedger(); // A closed client asks nothing, so this only waits for a write that has begun.
    if (client.events().length === last && !client.caught) return;
    await saveSummary(this.#device.storage, summaryOf(opened, client.events(), await check(client), false));
  }
}
