// The turn's clock in a game against computers. It counts only the time for which the table is being watched.

/** @import { GameEvent } from "../types.js" */

/** After so many timeouts in a row the player has gone, and the game waits for them instead of playing itself out. */
const TIMEOUTS_TO_PAUSE = 2;

export class LocalClock {
  #seconds;
  /** Milliseconds of this turn, up to `#since`. */
  #spent = 0;
  #since = 0;
  #watchers = 0;
  #timeouts = 0;

  /** @param {number} seconds For a turn, or 0 for no limit. */
  constructor(seconds) {
    this.#seconds = seconds;
  }

  get #isOn() {
    return this.#seconds > 0 && this.#timeouts < TIMEOUTS_TO_PAUSE;
  }

  /** Null with no limit, and while paused. */
  get secondsLeft() {
    this.#count();
    return this.#isOn ? Math.max(0, this.#seconds - this.#spent / 1000) : null;
  }

  /** @param {() => Promise<void>} task The clock runs until it ends. */
  async running(task) {
    this.#count();
    this.#watchers++;
    try {
      await task();
    } finally {
      this.#count();
      this.#watchers--;
    }
  }

  /** @param {GameEvent[]} events New ones. A draw is part of a turn, and all else starts one. */
  follow(events) {
    this.#count();
    for (const event of events) {
      if (event.type !== "draw") this.#spent = 0;
      if (event.type === "timeout") this.#timeouts++;
      else if ("sig" in event) this.#timeouts = 0;
    }
  }

  #count() {
    const now = performance.now();
    if (this.#watchers > 0 && this.#isOn) this.#spent += now - this.#since;
    this.#since = now;
  }
}
