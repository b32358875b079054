// Copies a seat to another device, by text that goes in a link's fragment or a QR code.
//
// The text holds the seat's key and its lock, and no seed. The new device starts from a record that has that lock and the
// seat's reveal, and a history only grows, so no reveal is ever due there.
import { refused, untrusted } from "../../src/client/errors.js";
import { Invite } from "../../src/client/invite.js";
import { storeOf } from "../../src/client/keeper.js";
import { fromBase64 } from "../../src/core/bytes.js";
import { digest } from "../../src/core/encoding.js";
import { keyPair, parseOperatorKey } from "../../src/core/keys.js";
import { SHAPES } from "../../src/hand/events.js";
import { LOCK } from "../../src/hand/log.js";
import { checkedHistory } from "./joining.js";
import { storedSeat } from "./seats.js";
import { TableError } from "./trouble.js";

/** @import { SeatId } from "../types.js" */
/** @import { Device, Opened } from "./seats.js" */

const FORMAT = "fairdeal-seat-copy/1";
const LONGEST = 4000;
/** The invite was used up by the join. */
const NO_TOKEN = "0";

const badCopy = () => new TableError("input", "bad_copy");

/** So that damage is never taken for another lock, and blamed on the operator. @param {unknown[]} parts */
const checksum = async (parts) => (await digest("seat-copy", parts)).slice(0, 8);

/** @param {Device} device @param {Opened} opened */
export async function copyOf(device, { client, server }) {
  if (client.caught) throw client.caught;
  const { game, seat, operator } = client;
  const events = client.events();
  if (!client.seated || !events.some((event) => event.type === "reveal" && event.seat === seat)) throw refused("out_of_order", "no_lock_yet");
  const parts = [FORMAT, server, game, seat, operator, (await storedSeat(device, client)).secret, events[LOCK + 1].prev];
  const bytes = new TextEncoder().encode(JSON.stringify([...parts, await checksum(parts)]));
  return btoa(String.fromCharCode(...bytes)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** It throws whatever a wrong text runs into. @param {string} copy */
export async function readCopy(copy) {
  if (copy.length > LONGEST) throw badCopy();
  const parts = JSON.parse(new TextDecoder().decode(fromBase64(copy.replaceAll("-", "+").replaceAll("_", "/"))));
  const [format, server, game, seat, operator, secret, lock, sum] = parts;
  const isWhole = format === FORMAT && sum === (await checksum(parts.slice(0, -1)));
  if (!isWhole || ![secret, lock].every(SHAPES.hash.fits) || !(await parseOperatorKey(operator))) throw badCopy();
  return { invite: new Invite({ server, game, seat, token: NO_TOKEN, operator }), secret, lock };
}

/**
 * @param {Device} device
 * @param {string} copy
 * @returns {Promise<SeatId>}
 */
export async function adopt(device, copy) {
  const { invite, secret, lock } = await readCopy(copy).catch(() => Promise.reject(badCopy()));
  const { game, seat } = invite;
  const stored = (await storedSeat(device, invite)) ?? (await storeCopy(device, invite, secret, lock));
  if (stored.secret !== secret) throw new TableError("input", "seat_already_stored");
  return { game, seat };
}

/**
 * Nothing is stored before the record bears the copy out: a made-up lock would make a later, honest table look like a second one.
 * @param {Device} device
 * @param {Invite} invite
 * @param {string} secret
 * @param {string} lock
 */
async function storeCopy(device, invite, secret, lock) {
  const { log, seal } = await checkedHistory(device, invite);
  const holder = log.seats[invite.seat];
  if (log.lock && log.lock !== lock) throw untrusted("wrong_game", "not_this_game");
  if (!holder?.reveal) throw untrusted("broken_chain", "events_missing");
  if (holder.key !== (await keyPair(secret)).publicKey) throw badCopy();
  const store = storeOf(device.storage, invite.game, invite.seat);
  if (!(await store.bind(lock))) throw untrusted("wrong_game", "not_this_game");
  return store.add("seat", { link: invite.link, name: holder.name, ...holder.reveal, secret, record: { events: log.events, seal } });
}
