// The link and the file that pass a result on. Each gives its receiver that result, or says what else they need.
import { writeLink } from "../src/inputs/links.js";
import { faultOf } from "./faults.js";

/** @import { AnyResult } from "./types.js" */

/** Chat apps cut longer messages, and a phone's camera cannot read a denser code from a picture. */
export const LONGEST = { link: 4000, code: 1200 };

/** The receipt or the notes that belong in a link to this result. @param {AnyResult} result */
export const carriedBy = (result) => ("seen" in result ? { seen: result.source === "site" ? null : result.seen } : { receipt: result.receipt });

/**
 * There is a link only if the site's own key signed the game, since that is the key that its receiver gets.
 * `lacks` is what the link cannot carry: the proof of its fault, or else the player's own files.
 * @param {AnyResult} result @param {number} longest
 * @returns {{link: string | null, lacks: "proof" | "evidence" | null}}
 */
export function linkTo(result, longest) {
  const { report, trust, page, file, fromSite } = result;
  const fault = faultOf(report);
  if (page !== null && trust.sources.get(report.operator ?? "") === "sample") return { link: `${page}#sample=${fault ? "cheat" : "honest"}`, lacks: null };
  if (page === null || file === null || !trust.site?.includes(report.operator ?? "")) return { link: null, lacks: null };
  const bare = { game: /** @type {string} */ (report.game), sawFault: Boolean(fault) };
  const whole = writeLink(page, { ...bare, ...carriedBy(result) });
  const link = whole.length <= longest ? whole : writeLink(page, bare);
  const carries = link !== writeLink(page, bare);
  const leavesOut = "seen" in result ? result.seen && !carries : result.own.seats.length > 0;
  if (!fault) return { link, lacks: leavesOut || !fromSite ? "evidence" : null };
  const needsEvidence = fault.code === "receipt_conflict" || report.verdict === "mismatch";
  return { link, lacks: fromSite && (carries || !needsEvidence) ? null : "proof" };
}

/** @param {AnyResult} result @param {string} ending */
export function fileName({ report, identity, sample }, ending) {
  const kind = report.findings[0]?.code === "fork" ? "-fork" : "";
  return sample ? `fairdeal-sample.${ending}` : ending === "json" ? `${report.game}${kind}.json` : `fairdeal-${identity?.game.slice(0, 8) ?? "result"}.${ending}`;
}
