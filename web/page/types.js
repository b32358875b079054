/**
 * @typedef {import("./outcome.js").Outcome} Outcome What the worker found.
 * @typedef {Outcome["report"]} Report
 * @typedef {Report["findings"][number]} Finding
 *
 * @typedef {{kind: "id", typed: string} | {kind: "file", blob: Blob} | {kind: "sample", name: "honest" | "cheat"}} Subject
 *
 * @typedef {{game: string, notes: Uint8Array}} LinkedNotes The notes in the last link given, and the game that it named.
 *
 * @typedef {object} Request Everything that the player gave.
 * @property {Subject} subject
 * @property {Blob | null} receipts
 * @property {LinkedNotes | null} linked
 * @property {string} key
 * @property {boolean} remember
 *
 * @typedef {{trust: import("./trust.js").Trust, sample: boolean, fetched: Blob | null}} Origin
 *   `fetched` is the record, if it came from the site.
 * @typedef {Outcome & Origin} Result Of a whole game.
 * @typedef {import("./deal/outcome.js").DealOutcome & Origin} DealResult
 * @typedef {Result | DealResult} AnyResult
 */
export {};
