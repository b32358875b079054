// An event's signature and commitments: "Commitments and players' signatures" in protocol.md section 4.
import { digest, without } from "./bytes.js";
import { Fault } from "./fault.js";
import { isSigned } from "./signatures.js";

/** @import { Log } from "./log.js" */
/** @import { GameEvent } from "./typedefs.js" */
/** @typedef {Promise<Fault | null>} Proof A check that is under way. */

/** @type {(event: object) => object} */
export const bodyOf = (event) => without(event, ["n", "prev", "at", "sig"]);

/**
 * Throws if a signature is missing where one is needed, or is there where none may be.
 * @param {Log} log
 * @param {GameEvent} event
 */
function checkSigner(log, event) {
  if (event.type !== "draw" && event.type !== "play" && event.type !== "away") return;
  const { policy, away, timeouts } = log.seat(event.seat);
  if (event.sig) {
    if (policy) throw new Fault("bad_signature", "signed_for_computer");
    if (away) throw new Fault("bad_signature", "signed_while_away");
  } else if (event.type === "away") {
    if (timeouts < 2) throw new Fault("bad_signature", "unsigned_away");
  } else if (!policy && !away) {
    throw new Fault("bad_signature", "unsigned_move");
  }
}

/**
 * Starts the checks of the log's next event, in the order in which their faults count.
 * @param {Log} log
 * @param {GameEvent} event
 * @returns {Proof[]}
 */
export function startProofs(log, event) {
  checkSigner(log, event);
  const proofs = [];
  if ("sig" in event && event.sig) {
    const signed = [log.anchor(event.type, event.seat), bodyOf(event)];
    const check = isSigned(log.verifyKeys[event.seat], "player", signed, event.sig);
    proofs.push(check.then((good) => (good ? null : new Fault("bad_signature", "wrong_signature"))));
  }
  if (event.type === "reveal") {
    const { commitment } = log.seat(event.seat);
    const check = digest("player-seed", [log.game, event.seat, event.seed, event.phrase]);
    proofs.push(check.then((hash) => (hash === commitment ? null : new Fault("bad_commitment", "other_player_seed"))));
  }
  const seeds = event.type === "score" ? [event.seed] : event.type === "abort" ? event.seeds : [];
  seeds.forEach((seed, index) => proofs.push(openRoundSeed(log, log.scored + index + 1, seed)));
  return proofs;
}

/**
 * @param {Log} log
 * @param {number} round
 * @param {string} seed
 */
async function openRoundSeed(log, round, seed) {
  const commitment = log.open.commitments[round - 1];
  if ((await digest("round-seed", [round, seed])) === commitment) return null;
  return new Fault("bad_commitment", "other_round_seed", { of_round: round });
}
