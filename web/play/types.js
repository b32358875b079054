// What the table's screens and its worker say to each other. This file has no code.

/**
 * @typedef {import("../src/hand/typedefs.js").GameEvent} GameEvent
 * @typedef {import("../src/hand/typedefs.js").Rules} Rules
 * @typedef {import("../src/hand/typedefs.js").Move} Move
 * @typedef {{game: string, seat: number}} SeatId
 * @typedef {{name: string, phrase: string}} Wishes Both become public for good.
 *
 * @typedef {object} Trouble An error, as it leaves the worker. It holds no secret.
 * @property {"refused" | "untrusted" | "service" | "input" | "storage" | "bug"} kind
 * @property {string} code
 * @property {string} [reason] A key of the catalogue's `reasons` or, for an input, of its `inputs`.
 * @property {Record<string, any>} [facts]
 *
 * @typedef {object} Caught What the operator was caught at.
 * @property {string} code
 * @property {string} reason
 * @property {Record<string, any>} facts
 * @property {boolean} complete Whether the saved proof is already a `violation` to anyone.
 *
 * All that the table may show of one seat's game. It holds no other seat's hidden card, and no seed or key.
 * @typedef {object} Snapshot
 * @property {string} game
 * @property {number} seat
 * @property {boolean} local Whether this device is the operator.
 * @property {string} operator Its key.
 * @property {string | null} server
 * @property {string | null} lobby The id of the lobby that the game came from.
 * @property {GameEvent[]} events All of them, checked.
 * @property {string | null} lock
 * @property {string[] | null} hand After the last event, if the operator has shown it.
 * @property {boolean} due Whether this seat may move now.
 * @property {number | null} deadline When the running turn times out, by this device's `Date.now()`.
 * @property {"ok" | "reconnecting" | "frozen" | "no_such_game" | "erased" | "seat_taken"} connection
 * @property {Trouble | null} trouble Of the storage, or an answer that was ignored, while it lasts.
 * @property {Caught | null} caught
 * @property {import("../src/verification/report.js").Report | null} report The verifier's, on this seat's evidence as of the latest
 *   `score`, `end` or `abort`. It arrives in the same snapshot as that event.
 *
 * A stored game, for the list.
 * @typedef {object} Summary
 * @property {string} game
 * @property {number} seat
 * @property {boolean} local
 * @property {number} at When it was opened.
 * @property {{seat: number, name: string, policy: string | null}[]} seats
 * @property {"playing" | "ended" | "aborted" | "lost" | "caught"} state
 * @property {number} round
 * @property {number} rounds
 * @property {number[]} totals
 * @property {number[]} winners
 * @property {string | null} verdict Once it is over.
 * @property {string[][]} dealt This seat's hand in each deal whose seed is revealed, even if its round was not finished.
 */
export {};
