// From an invite link to a stored seat.
import { Client } from "../../src/client/client.js";
import { ServiceError } from "../../src/client/errors.js";
import { Invite } from "../../src/client/invite.js";
import { Keeper } from "../../src/client/keeper.js";
import { Participant } from "../../src/client/participant.js";
import { following } from "../../src/client/timing.js";
import { Transport } from "../../src/client/transport.js";
import { randomHex } from "../../src/core/primitives.js";
import { isTaken, nameOf, networkFor, openSeat, seatsIn, storedSeat } from "./seats.js";
import { noteLobby } from "./summaries.js";
import { TableError } from "./trouble.js";

/** @import { Rules, SeatId, Wishes } from "../types.js" */
/** @import { Device } from "./seats.js" */

/** How long a player waits for a network that neither answers nor fails. */
const LONGEST_MS = 8000;

/**
 * Runs a task that the player is waiting for. What it sent may arrive even if it fails.
 * @template T
 * @param {(signal: AbortSignal) => Promise<T>} task
 */
export function soon(task) {
  /** @type {(signal: AbortSignal) => Promise<T>} */
  const named = (signal) => task(signal).catch((error) => Promise.reject(signal.aborted && error?.name === "AbortError" ? new TableError("service", "unreachable") : error));
  return following([], named, LONGEST_MS);
}

/** @param {Transport} transport @param {string} game */
const recordOf = (transport, game) => soon((signal) => transport.send(`/v1/games/${game}`, { signal }));

/**
 * The game's public record, with every check that a seat makes.
 * @param {Device} device
 * @param {Invite} invite
 */
export async function checkedHistory(device, invite) {
  const transport = new Transport(invite.server, networkFor(device, invite.server));
  const record = await recordOf(transport, invite.game);
  const onlooker = await Participant.open(invite, { name: "onlooker", phrase: "", seed: randomHex(32), secret: randomHex(32) }, record);
  return onlooker.history;
}

/** @param {Device} device @param {string} link */
export async function preview(device, link) {
  const invite = await Invite.parse(link);
  const { game, seat } = invite;
  if (await storedSeat(device, invite)) {
    const opened = await openSeat(device, invite);
    const { operator, rules } = opened.client;
    return { game, seat, operator, rules, seats: seatsIn(opened.client.events()), stored: true, taken: isTaken(opened) };
  }
  const { log } = await checkedHistory(device, invite);
  return { game, seat, operator: invite.operator, rules: log.open.rules, seats: seatsIn(log.events), stored: false, taken: Boolean(log.seats[seat]) };
}

/**
 * Once the seat is stored, what else went wrong is for `watch` to mend or to tell.
 * @param {Device} device
 * @param {string} link
 * @param {Wishes & {rules?: Partial<Rules>, lobby?: string | null}} wishes
 * @returns {Promise<SeatId>}
 */
export async function join(device, link, { name, phrase = "", rules, lobby }) {
  const invite = await Invite.parse(link);
  const id = { game: invite.game, seat: invite.seat };
  const { storage } = device;
  const options = { storage, name, phrase, rules, ...networkFor(device, invite.server) };
  const transport = new Transport(invite.server, options);
  const { resumed } = await Keeper.start(storage, invite, options, () => recordOf(transport, id.game));
  if (lobby) await noteLobby(storage, id, lobby);
  try {
    (await soon((signal) => Client.join(invite, { ...options, signal }))).close();
  } catch (error) {
    // A seat that was ever held is kept, whatever the server says: it may have revealed its seed.
    if (!(error instanceof ServiceError && error.code === "bad_invite") || (await openSeat(device, id)).client.seated) return id;
    if (!resumed) await storage.removeAll(`${nameOf(id)}.`); // Or the right link would find the wrong one stored.
    throw error;
  }
  return id;
}
