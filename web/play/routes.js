// The table's addresses. Everything is in the fragment, which a browser never sends.
import { fromBase64 } from "../src/core/bytes.js";

/** The folder that serves the table, which is the server's address. */
export const server = () => location.href.replace(/[?#].*/, "").replace(/\/[^/]*$/, "");

/** @param {string} fragment @param {boolean} [replace] For an address that must not stay in the history. */
export function go(fragment, replace = false) {
  history[replace ? "replaceState" : "pushState"](null, "", location.pathname + fragment);
  dispatchEvent(new Event("popstate"));
}

/** @param {import("./types.js").SeatId} id */
export const gameFragment = ({ game, seat }) => `#game=${game}&seat=${seat}`;

/** @param {string} lobby @param {string} operator */
export const lobbyFragment = (lobby, operator) => `#table=${lobby}.${btoa(operator).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;

/** Empty if it is cut short. @param {string} encoded */
function operatorIn(encoded) {
  try {
    return new TextDecoder().decode(fromBase64(encoded.replaceAll("-", "+").replaceAll("_", "/")));
  } catch {
    return "";
  }
}

/**
 * @typedef {{screen: "home" | "local" | "friends"} | {screen: "game", id: import("./types.js").SeatId} | {screen: "lobby", lobby: string, operator: string}
 *   | {screen: "invite", link: string} | {screen: "copy", text: string}} Route
 */

/** @param {string} text A fragment, or a whole message with a link in it. @returns {Route} */
export function routeOf(text) {
  const [game, table, copy, wanted] = [/#game=([0-9a-f]{64})&seat=([0-3])/, /table(?:=|%3D)(\w*)\.?([\w-]*)/, /#copy=([\w-]*)/, /^#new=(local|friends)/].map((pattern) => pattern.exec(text));
  if (game) return { screen: "game", id: { game: game[1], seat: Number(game[2]) } };
  if (table) return { screen: "lobby", lobby: table[1], operator: operatorIn(table[2]) };
  if (copy) return { screen: "copy", text: copy[1] };
  if (wanted) return { screen: /** @type {"local" | "friends"} */ (wanted[1]) };
  return /^#[0-9a-f]{8}/i.test(text) ? { screen: "invite", link: `${server()}/join${text}` } : { screen: "home" };
}
