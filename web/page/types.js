/**
 * @typedef {import("./outcome.js").Subject} Subject
 * @typedef {import("./game-outcome.js").GameOutcome} GameOutcome
 * @typedef {import("./deal/outcome.js").DealOutcome} DealOutcome
 * @typedef {Subject & (GameOutcome | DealOutcome)} AnyOutcome What the worker found.
 * @typedef {GameOutcome["report"]} Report
 *
 * @typedef {object} Setting What the page knows beside.
 * @property {import("./trust.js").Trust} trust
 * @property {boolean} sample
 * @property {boolean} frozen Whether the site says that the game will never go on.
 * @property {string | null} page This page's address, if a site serves it.
 *
 * @typedef {Subject & GameOutcome & Setting} Result Of a whole game.
 * @typedef {Subject & DealOutcome & Setting} DealResult
 * @typedef {Result | DealResult} AnyResult
 */
export {};
