// All that the table's screens may ask of its worker. ../types.js has what passes between them.
import { refused } from "../../src/client/errors.js";
import { blind1 } from "../../src/hand/blind1/move.js";
import { adopt, copyOf } from "./copy.js";
import { evidenceOf } from "./evidence.js";
import { join, preview } from "./joining.js";
import { startLocal } from "./local.js";
import { nameOf, openSeat } from "./seats.js";
import { Settling } from "./settling.js";
import { openStorage } from "./storage.js";
import { listGames, lobbyOf } from "./summaries.js";
import { TableError } from "./trouble.js";
import { Watch } from "./watch.js";

export { troubleOf } from "./trouble.js";

/** @import { Move, Rules, SeatId, Snapshot, Wishes } from "../types.js" */

/**
 * @param {(snapshot: Snapshot) => void} push
 * @param {string} folder The path of the page's folder. Each has a storage of its own.
 * @param {string} origin The page's. Plain HTTP is allowed to no other.
 */
export function createApi(push, folder, origin) {
  const storage = openStorage(folder);
  const device = { storage, origin };
  const settling = new Settling(device);
  /** @type {Watch | null} */
  let current = null;
  /** @type {Promise<unknown>} The end of the last call that changes what is watched. */
  let switching = Promise.resolve();

  /** @param {() => Promise<void>} change */
  function inTurn(change) {
    const changed = switching.then(change);
    switching = changed.catch(() => {});
    return changed;
  }

  async function stop() {
    const left = current;
    await left?.stop();
    current = null;
    if (left?.opened.server) await settling.start(left.client);
  }

  function settleTheRest() {
    const settle = (/** @type {SeatId} */ id) => inTurn(async () => void (watchOf(id) || (await settling.start(id))));
    settling.unsettled().then((ids) => ids.forEach(settle), () => {}); // `games` reports a storage that fails.
  }

  async function watched() {
    await switching;
    if (!current) throw new TableError("refused", "not_watching");
    return current;
  }

  async function watchedOnline() {
    const watch = await watched();
    if (watch.opened.server === null) throw new TableError("refused", "local_game");
    return watch;
  }

  /** @param {SeatId} id */
  const watchOf = (id) => (current && nameOf(current.client) === nameOf(id) ? current : null);

  settleTheRest();
  return {
    games: () => listGames(device).finally(settleTheRest),

    /** @param {SeatId} id */
    forget: (id) =>
      inTurn(async () => {
        if (watchOf(id)) await stop();
        await settling.stop(id);
        await storage.removeAll(`${nameOf(id)}.`);
      }),

    /** @param {Wishes & {rules?: Partial<Rules>}} wishes */
    startLocal: (wishes) => startLocal(storage, wishes),

    /** @param {string} link */
    preview: (link) => preview(device, link),

    /** @param {string} link @param {Wishes & {rules?: Partial<Rules>, lobby?: string | null}} wishes */
    join: (link, wishes) => join(device, link, wishes),

    /** @param {string} copy */
    adopt: (copy) => adopt(device, copy),

    /** @param {SeatId} id */
    watch: (id) =>
      inTurn(async () => {
        await stop();
        await settling.stop(id);
        const lobby = await lobbyOf(storage, id);
        current = new Watch(storage, await openSeat(device, id), lobby, push);
        await current.start();
      }),

    unwatch: () => inTurn(stop),

    async wake() {
      current?.wake();
    },

    /** @param {Move} move @param {number} n */
    async move(move, n) {
      await (await watched()).move(move, n);
    },

    async leave() {
      const watch = await watchedOnline();
      await watch.act((signal) => watch.client.leave({ signal }));
    },

    async comeBack() {
      const watch = await watchedOnline();
      await watch.act((signal) => watch.client.comeBack({ signal }));
    },

    async hint() {
      const view = (await watched()).client.view();
      if (view.turn !== view.seat) throw refused("illegal_move", "out_of_turn", { turn: view.turn });
      return blind1(view);
    },

    async copy() {
      return copyOf(device, (await watchedOnline()).opened);
    },

    /** The watched seat may hold more than a full storage does. @param {SeatId} id */
    async evidence(id) {
      const watch = watchOf(id);
      const { client } = watch ?? (await openSeat(device, id));
      return evidenceOf(client).finally(() => watch || client.close());
    },
  };
}
