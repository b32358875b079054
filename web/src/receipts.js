// Pass 5: is this the game that the player was shown?
import { same } from "./bytes.js";
import { sorted } from "./cards.js";
import { Fault } from "./fault.js";

/** @import { Log } from "./log.js" */
/** @import { Replay } from "./replay.js" */
/** @import { Facts, Receipt } from "./typedefs.js" */

/**
 * The round that is being played after each event, or null.
 * @param {Log} log
 */
function roundsByEvent(log) {
  /** @type {number | null} */
  let round = null;
  return log.events.map((event) => {
    if (event.type === "deal") round = event.round;
    else if (event.type === "score" || event.type === "abort") round = null;
    return round;
  });
}

/**
 * @param {Receipt[]} receipts
 * @param {Log} log
 * @param {Replay} replay
 */
export function checkReceipts(receipts, log, replay) {
  const rounds = roundsByEvent(log);
  for (const { n, seat, key, head, hand } of receipts) {
    const round = rounds[n];
    /** @type {(reason: string, facts?: Facts) => Fault} */
    const conflict = (reason, facts) => new Fault("receipt_conflict", reason, facts).at(n, { round, seat });
    if (n >= log.events.length) {
      if (log.isOver) throw conflict("record_too_short", { last: log.events.length - 1 });
      continue;
    }
    if (head !== log.hashes[n]) throw conflict("other_history");
    const holder = log.seats[seat];
    if (!holder || holder.key !== key || holder.joined > n) throw conflict("other_key", { seat });
    if (!round && hand.length > 0) throw conflict("hand_outside_round");
    const held = round && replay.positions.get(n)?.hands[seat];
    if (held && !same(hand, sorted(held))) throw conflict("other_hand", { found: hand, expected: sorted(held) });
  }
}
