// Which event may come next: "Order" in protocol.md section 4.
import { Fault } from "./fault.js";

/** @import { Log, Phase } from "./log.js" */
/** @import { Facts, GameEvent } from "./typedefs.js" */

const MAX_RETURNS = 10;

/** @type {Record<Phase, string[]>} */
const ALLOWED = {
  new: ["open"],
  seating: ["join", "bot", "abort"],
  revealing: ["reveal", "abort"],
  dealing: ["deal", "abort"],
  playing: ["draw", "play", "timeout", "away", "back", "score", "abort"],
  ending: ["end"],
  ended: [],
  aborted: [],
};

/** @type {(reason: string, facts?: Facts) => Fault} */
const outOfOrder = (reason, facts) => new Fault("out_of_order", reason, facts);

/**
 * @param {Log} log
 * @param {GameEvent} event
 */
export function checkOrder(log, event) {
  const { type } = event;
  if (!ALLOWED[log.phase].includes(type)) throw outOfOrder(`not_while_${log.phase}`, { type });
  const by = (log.events.at(-1)?.at ?? 0) - event.at;
  if (by > 0) throw outOfOrder("time_ran_back", { by });

  if (type === "join" || type === "bot") {
    if (log.seats[event.seat]) throw outOfOrder("seat_taken", { seat: event.seat });
    if (type === "join" && log.seats.some((other) => other?.key === event.key)) throw outOfOrder("key_taken");
    if (type === "bot" && log.seats.filter((other) => other?.policy).length === 3) throw outOfOrder("four_computers");
  } else if (type === "reveal" || type === "away" || type === "back") {
    const { seat, policy, reveal, away, returns } = log.seat(event.seat);
    if (policy) throw outOfOrder("seat_is_computer", { seat });
    if (type === "reveal" && reveal) throw outOfOrder("already_revealed", { seat });
    if (type === "away" && away) throw outOfOrder("already_away", { seat });
    if (type === "back" && !away) throw outOfOrder("not_away", { seat });
    if (type === "back" && returns === MAX_RETURNS) throw outOfOrder("no_returns_left", { seat });
  } else if (type === "deal" || type === "score") {
    const expected = log.scored + 1;
    if (event.round !== expected) throw outOfOrder("wrong_round", { found: event.round, expected });
  } else if (type === "abort") {
    const expected = log.open.rules.rounds - log.scored;
    if (event.seeds.length !== expected) throw outOfOrder("abort_seeds", { found: event.seeds.length, expected });
  }
}
