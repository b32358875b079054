// The invite link of docs/developers/client.md.

import { parseOperatorKey, requireEd25519 } from "../core/keys.js";
import { SHAPES } from "../hand/events.js";
import { isOneLink, splitAt } from "../inputs/addresses.js";
import { asciiDigits, BadInput, cleaned, unspaced } from "../inputs/text.js";

/** /join#, perhaps with the slash or the query that an app put in. */
const ROUTE = /\/join\/?(?:\?[^#]{0,2000})?#/gi;
/** The game, the seat, the token and the key. */
const PARTS = /^([^.]*)\.([^.]*)\.([^.]*)\.([\w-]*)/;
/** Where a shortened copy of a link stops. */
const LABEL_END = /\.\.|[^\w.-]|https?:/;
const LONGEST_FRAGMENT = 600;

/** @param {string} text */
function isUrl(text) {
  try {
    return Boolean(new URL(text));
  } catch {
    return false;
  }
}

/** A server's address, perhaps with a path, in the form to which routes are added. @param {string} url */
function serverAddress(url) {
  if (/^[!-~]*$/.test(asciiDigits(url))) url = asciiDigits(url); // in an Arabic name, Arabic digits are part of the name
  const [, origin, path] = /^(https?:\/\/[^/]*)(.*)/is.exec(url) ?? [];
  if (!origin) throw new BadInput("no_scheme");
  if (/[\s\p{C}\\]/u.test(url)) throw new BadInput("space_in_address");
  if (!isUrl(origin)) throw new BadInput("bad_host");
  if (origin.includes("@")) throw new BadInput("password_in_address");
  if (/[?#]/.test(url)) throw new BadInput("query_in_address");
  return origin.toLowerCase() + path.replace(/(^|[^/])\/+$/, "$1");
}

/** The key at the start of some base64url. Words may follow it, but it ends 53 characters after its first `+`. @param {string} encoded */
async function operatorIn(encoded) {
  const base64 = encoded.replaceAll("-", "+").replaceAll("_", "/");
  const text = atob(base64.padEnd(4 * Math.ceil(base64.length / 4), "A"));
  const key = text.slice(0, text.indexOf("+") + 54);
  if (!(await parseOperatorKey(key))) throw new BadInput("invite_key");
  return key;
}

/** @param {string} link Before `/join#`. @param {string} fragment */
async function inviteFrom(link, fragment) {
  const parts = PARTS.exec(fragment);
  if (!parts) throw new BadInput("short_invite");
  const [, game, seat, token, key] = parts;
  const [operator, server] = [await operatorIn(key), unspaced(link)];
  const isKeysSite = server.toLowerCase().split("://")[1] === operator.split("+")[0];
  if (link && !(isOneLink(link) || isKeysSite)) throw new BadInput("broken_link");
  return new Invite({ server, game: game.toLowerCase(), seat: /^\d$/.test(seat) ? Number(seat) : -1, token: token.toLowerCase(), operator });
}

/** @param {string} text */
async function findInvite(text) {
  /** @type {Invite[]} */
  const invites = [];
  const damaged = new Map();
  for (const [before, after] of splitAt(ROUTE, text)) {
    const rest = asciiDigits(after.slice(0, LONGEST_FRAGMENT));
    try {
      invites.push(await inviteFrom(before, rest));
    } catch (error) {
      damaged.set(rest.split(LABEL_END, 1)[0], error);
    }
  }
  // A link's label often repeats it, cut short or with no https://.
  for (const [label, error] of damaged) if (!invites.some(({ link }) => link.includes(label))) throw error;
  if (invites.length === 0) throw new BadInput(text.trim() ? "no_invite" : "empty_invite");
  if (new Set(invites.map((invite) => invite.link)).size > 1) throw new BadInput("two_invites");
  return invites[0];
}

/** A seat at a table. Whoever holds it can take the seat, so only `token` and `link` show its secret. */
export class Invite {
  #token;

  /** @param {{server: string, game: string, seat: number, token: string, operator: string}} parts */
  constructor({ server, game, seat, token, operator }) {
    /** @readonly */
    this.server = serverAddress(String(server));
    if (!SHAPES.hash.fits(game)) throw new BadInput("invite_without_game");
    if (!SHAPES.seat.fits(seat)) throw new BadInput("invite_seat");
    if (typeof token !== "string" || !/^[0-9a-f]{1,256}$/.test(token)) throw new BadInput("invite_token");
    if (typeof operator !== "string" || !/^[!-~]+$/.test(operator)) throw new BadInput("invite_key");
    /** @readonly */
    this.game = game;
    /** @readonly */
    this.seat = seat;
    /** @readonly */
    this.operator = operator;
    this.#token = token;
    Object.freeze(this);
  }

  /**
   * Finds the link in a message, as a chat or an email leaves it, or rejects with a `TypeError` that names what is wrong.
   * @param {string} link
   */
  static async parse(link) {
    await requireEd25519();
    const text = typeof link === "string" ? cleaned(link) : "";
    try {
      return await findInvite(text);
    } catch (error) {
      if (!text.includes("-\n")) throw error;
    }
    // A PDF's hyphens. The key's id confirms their removal, but not from the server, where a blank line is refused.
    return findInvite(text.replaceAll("-\n", "\n\n"));
  }

  get token() {
    return this.#token;
  }

  get link() {
    const key = btoa(this.operator).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    return `${this.server}/join#${this.game}.${this.seat}.${this.#token}.${key}`;
  }
}
