// What the player has given so far, and how each new thing joins it. Nothing of one game stays for the next.
import { Problem } from "./problem.js";

/**
 * A file, or what a link carried.
 * @typedef {object} Thing
 * @property {"record" | "receipts" | "notes"} kind A fork counts as a record.
 * @property {Uint8Array | string} data
 * @property {string | null} game The id that it claims, if it can be read.
 * @property {"file" | "link" | "site" | "sample"} from
 * @property {string} name A file's.
 * @property {string} [operator] The key that a record claims.
 * @property {boolean} [hasEvidence] Whether a record has receipts or notes inside.
 * @property {string} [fault] The code of the reason why it cannot be read.
 *
 * @typedef {{round: number | null, step: number | null}} Place The round that is shown, and the step if its replay is open.
 * @typedef {{kind: "link", game: string, sawFault: boolean, place: Place}} Link
 * @typedef {Thing | Link | {kind: "keys", keys: string[], witnesses: string[]}} Found
 *
 * @typedef {object} Given
 * @property {string | null} game The one that is open.
 * @property {Thing[]} things Newest first.
 * @property {string[]} keys Those that the player entered. They are no part of a game, and stay.
 * @property {string[]} witnesses Likewise.
 * @property {boolean} sawFault Whether the game's link says that its sender saw a fault.
 * @property {boolean} setAside Whether opening this game dropped receipts or notes that had been waiting for another.
 */

/** @type {Given} */
export const NOTHING = { game: null, things: [], keys: [], witnesses: [], sawFault: false, setAside: false };

/** @param {Given} given @returns {Given} */
export const keysAlone = ({ keys, witnesses }) => ({ ...NOTHING, keys, witnesses });

/** @type {(given: Given) => boolean} */
export const hasRecord = ({ game, things }) => things.some((thing) => thing.kind === "record" && thing.game !== null && thing.game === game);

/** @param {Given} given @param {Found[]} found Things given at the same time. @returns {Given} */
export function adding(given, found) {
  if (given.things.some(({ from }) => from === "sample")) given = keysAlone(given);
  const links = found.filter((each) => each.kind === "link");
  const keys = [...new Set(found.flatMap((each) => (each.kind === "keys" ? each.keys : [])))];
  const things = found.filter((each) => "data" in each);

  const openers = [...links, ...things.filter(({ kind }) => kind === "record")];
  const [opened, other] = new Set(openers.flatMap(({ game }) => game ?? []));
  if (other) throw new Problem("twoGames");
  // Receipts and notes name their game too, but they never take the place of a record that is at hand.
  const game = opened ?? (hasRecord(given) ? given.game : (things.find((thing) => thing.game)?.game ?? given.game));

  const isKept = (/** @type {Thing} */ old) => {
    const isReplaced = old.fault || things.some(({ from, data }) => from === "link" && String(data) === String(old.data));
    if (links.length > 0 && old.from === "link" && isReplaced) return false;
    return things.length + links.length === 0 || old.game === game;
  };
  const isWaiting = (/** @type {Thing} */ old) => old.from === "file" && old.game !== null && old.game !== game && old.kind !== "record";
  return {
    game,
    things: [...things, ...given.things.filter(isKept)],
    keys: keys.length > 0 ? keys : given.keys,
    witnesses: [...new Set([...given.witnesses, ...found.flatMap((each) => (each.kind === "keys" ? each.witnesses : []))])],
    sawFault: links.some((link) => link.sawFault) || (given.sawFault && game === given.game),
    setAside: Boolean(opened) && !hasRecord(given) && given.things.some(isWaiting),
  };
}

/** Without one thing. The game stays open, unless that was its only file. @param {Given} given @param {Thing} thing @returns {Given} */
export function removing(given, thing) {
  const rest = { ...given, things: given.things.filter((other) => other !== thing), sawFault: given.sawFault && thing.from !== "link", setAside: false };
  return thing.game === given.game && thing.from === "file" && !hasRecord(rest) ? keysAlone(given) : rest;
}
