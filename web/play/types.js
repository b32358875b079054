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
 * What is known of the game in its operator's ledger. It is a warning at most, and never a verdict.
 * @typedef {object} Ledger
 * @property {"none" | "waiting" | "listed" | "left_out"} state `none`: no ledger is known of, or the game has no lock.
 *   `listed`: there is a good proof of each entry that is due so far. `left_out`: after a fair wait the server still
 *   answers without one. It becomes `listed` if the proof comes.
 * @property {string | null} origin The ledger's name. Null if the operator has none, or now denies the one that it had.
 *   If it has changed, a proof that is held may be from the earlier one.
 * @property {string | null} earlierOrigin The one that this device knew before, if it has changed.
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
 * @property {Ledger} ledger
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
 * @property {Ledger} ledger
 */
export {};
