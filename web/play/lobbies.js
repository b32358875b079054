// The server's lobbies, where friends gather before a game opens. Nothing said here is signed, or in a record.
import { randomHex } from "../src/core/primitives.js";
import { keep, recall } from "../ui/memory.js";

/**
 * @typedef {object} Lobby
 * @property {string} lobby
 * @property {import("./types.js").Rules} rules
 * @property {string} operator
 * @property {"waiting" | "playing"} state
 * @property {number} number
 * @property {{seat: number, name: string, host: boolean, ready: boolean, here: boolean, you: boolean}[]} guests
 * @property {{game: string, seat: number, invite: string} | null} you
 * @property {{game: string, outcome: "ended" | "no_show" | "aborted", missing: string[]} | null} last
 */

const PATIENCE_MS = 8000;
const LOBBIES_KEPT = 20;

/** Each lobby knows this browser by another secret. They are held here too, in case storage is refused. @type {Map<string, string>} */
const secrets = new Map();

/** @param {string} lobby @param {string} secret */
function keepSecret(lobby, secret) {
  secrets.set(lobby, secret);
  keep("guest", [`${lobby} ${secret}`, ...recall("guest")].slice(0, LOBBIES_KEPT));
  return secret;
}

/** @param {string} lobby */
const secretFor = (lobby) => secrets.get(lobby) ?? recall("guest").find((line) => line.startsWith(`${lobby} `))?.split(" ")[1];

/** What a copied seat's link adds, so that the other device is the same guest and can ask for a rematch. @param {string | null} lobby */
export const guestToCopy = (lobby) => (lobby && secretFor(lobby) ? `&guest=${lobby}.${secretFor(lobby)}` : "");

/** @param {string} fragment Of a copied seat's link. @param {string} game */
export function adoptGuest(fragment, game) {
  const [, lobby, secret] = /&guest=([0-9a-f]{32})\.([0-9a-f]{64})/.exec(fragment) ?? [];
  if (!lobby) return;
  keepSecret(lobby, secret);
  keepSecret(game, lobby);
}

/** It is kept beside the lobbies' secrets, under its game's id. @param {string} game */
export const lobbyOfCopy = (game) => secretFor(game) ?? null;

/** The latest lobby that this browser still has a place in. @returns {Promise<Lobby | null>} */
export async function lastLobby() {
  const lobby = recall("guest").map((line) => line.split(" ")[0]).find((id) => id.length === 32);
  const answer = lobby ? await readLobby(lobby).catch(() => null) : null;
  return answer?.guests.some(({ you }) => you) ? answer : null;
}

/** A phrase becomes public when its game starts, so it goes to no table but the one that it was typed for. @type {Map<string, string>} */
const phrases = new Map();

/** @param {string} lobby @param {string} phrase */
export function keepPhrase(lobby, phrase) {
  phrases.set(lobby, phrase);
  keep("phrase", [`${lobby} ${phrase}`]);
}

/** @param {string} lobby */
export const phraseFor = (lobby) => phrases.get(lobby) ?? recall("phrase").find((line) => line.startsWith(`${lobby} `))?.slice(lobby.length + 1) ?? "";

/** Rejects with a `Trouble`. @param {string} path @param {string} [secret] @param {object} [body] */
async function request(path, secret, body) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), PATIENCE_MS);
  const headers = { ...(secret && { Authorization: `Guest ${secret}` }), ...(body && { "Content-Type": "application/json" }) };
  let response, answer;
  try {
    response = await fetch(`v1/${path}`, { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body), cache: "no-store", signal: controller.signal });
    answer = await response.json();
  } catch {
    throw { kind: "service", code: response ? "server_fault" : "unreachable" };
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw { kind: "service", code: answer.code };
  return answer;
}

/** Whether this server lets anyone open a table. @returns {Promise<boolean>} */
export const tablesAreOpen = async () => (await request("operator")).open_tables === true;

/** Kept until a lobby is opened, so that trying again opens no second one. */
let hostsSecret = "";

/** @param {string} name @param {object} rules @returns {Promise<Lobby>} */
export async function openLobby(name, rules) {
  const opened = await request("lobbies", (hostsSecret ||= randomHex(32)), { name, rules });
  keepSecret(opened.lobby, hostsSecret);
  hostsSecret = "";
  return opened;
}

/** @param {string} lobby @returns {Promise<Lobby>} */
export const readLobby = (lobby) => request(`lobbies/${lobby}`, secretFor(lobby));

/** @param {string} lobby @param {"guests" | "remove" | "start"} action @param {object} body @returns {Promise<Lobby>} */
export const tellLobby = (lobby, action, body) => request(`lobbies/${lobby}/${action}`, secretFor(lobby) ?? keepSecret(lobby, randomHex(32)), body);
