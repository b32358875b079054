// Opens a stored seat, whether its operator is a server or this device.
import { Client } from "../../src/client/client.js";
import { Invite } from "../../src/client/invite.js";
import { storeOf } from "../../src/client/keeper.js";
import { damaged } from "../../src/client/store.js";
import { openLocal } from "./local.js";
import { TableError } from "./trouble.js";

/** @import { SeatId } from "../types.js" */
/** @typedef {{storage: import("./storage.js").TableStorage, origin: string}} Device `origin` served the page. */
/** @typedef {{client: Client, server: string | null}} Opened With no `server` the game is local, and `client` only shaped like one. */

/** Seconds for which a request is retried, after which the player is told and the table goes on trying. */
const PATIENCE = 2;

/** What all the keys of a seat start with. @param {SeatId} id */
export const nameOf = ({ game, seat }) => `fairdeal-${game}-${seat}`;

/** The options of a `Client` for this server. @param {Device} device @param {string} server */
export function networkFor({ origin }, server) {
  const address = new URL(server);
  const allowHttp = address.origin === origin;
  if (address.protocol !== "https:" && !allowHttp) throw new TableError("input", "plain_http");
  return { allowHttp, patience: PATIENCE };
}

/** The entry with the seat's secrets and, unless the game is local, its invite. Null if there is none. @param {Device} device @param {SeatId} id */
export const storedSeat = ({ storage }, { game, seat }) => storeOf(storage, game, seat).read("seat");

/**
 * It needs no network.
 * @param {Device} device
 * @param {SeatId} id
 * @returns {Promise<Opened>}
 */
export async function openSeat(device, id) {
  const { storage } = device;
  const saved = await storedSeat(device, id);
  if (!saved?.link) return { client: /** @type {any} */ (await openLocal(storage, id)), server: null };
  const { server } = await Invite.parse(saved.link).catch(() => Promise.reject(damaged("seat")));
  return { client: await Client.resume(id.game, id.seat, { storage, catchUp: false, ...networkFor(device, server) }), server };
}

/** @param {import("../types.js").GameEvent[]} events */
export function seatsIn(events) {
  const filling = events.filter((event) => event.type === "join" || event.type === "bot");
  return filling.map((event) => ({ seat: event.seat, name: event.name, policy: event.type === "bot" ? event.policy : null })).sort((a, b) => a.seat - b.seat);
}

/** Whether someone else has the seat. @param {Opened} opened */
export const isTaken = ({ client, server }) => server !== null && !client.seated && seatsIn(client.events()).some(({ seat }) => seat === client.seat);
