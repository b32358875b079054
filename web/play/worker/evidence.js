// What the verifier says of a seat's game, and the file to keep.
import { evidenceToPass } from "../../page/proof.js";
import { Client } from "../../src/client/client.js";
import { examine } from "../../src/verification/verifier.js";

/** @import { GameEvent } from "../types.js" */
/** @typedef {{report: import("../../src/verification/report.js").Report, dealt: string[][]}} Checked */

/** The position of the latest `score`, `end` or `abort`, or -1. @param {GameEvent[]} events */
export const lastSettled = (events) => events.filter(({ type }) => ["score", "end", "abort"].includes(type)).at(-1)?.n ?? -1;

/** A local game has none, since it proves nothing to anyone else. @param {Client} client */
export const proofOf = (client) => (client instanceof Client ? client.proof() : null);

/**
 * Verifies the game as it stands when this is called.
 * @param {Client} client
 * @returns {Promise<Checked>}
 */
export async function check(client) {
  const { report, examination } = await examine(proofOf(client) ?? client.evidence(), { keys: [client.operator] });
  return { report, dealt: examination?.replay.deals.map(({ dealt }) => dealt[client.seat]) ?? [] };
}

/** A proof shows no cards of the round in play unless it needs them. @param {Client} client */
export async function evidenceOf(client) {
  const [proof, evidence, settled] = [proofOf(client), client.evidence(), lastSettled(client.events())];
  const name = `fairdeal-${client.game.slice(0, 8)}-${client.seat}-${client.caught ? "proof" : "evidence"}.json`;
  const keys = [client.operator];
  const { examination, fork } = proof ? await examine(proof, { keys }) : { examination: null, fork: null };
  if (examination?.fault && !fork) {
    const { file, showsLiveHand } = evidenceToPass(examination.record, examination.receipts, true, examination.fault);
    if ((await examine(file, { keys })).report.verdict === "violation") return { name, text: file, showsLiveHand };
  }
  const text = proof ?? evidence;
  /** @type {import("../../src/hand/typedefs.js").Receipt[]} */
  const receipts = JSON.parse(text).receipts ?? [];
  return { name, text, showsLiveHand: receipts.some(({ n, hand }) => n > settled && hand.length > 0) };
}
