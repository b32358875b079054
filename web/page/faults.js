// The fault that a report shows, whether that is its verdict or a rule visibly broken in the round in play.
import { asFault } from "../src/core/faults.js";
import { brokenRule } from "../src/verification/report.js";

/** @typedef {{code: string, reason: string, event: number | null, facts: Record<string, any>}} ShownFault */

/** @param {import("./types.js").AnyResult["report"]} report @returns {ShownFault | undefined} */
export const faultOf = (report) =>
  report.verdict === "violation" || report.verdict === "mismatch" ? report.findings[0] : /** @type {ShownFault | undefined} */ (brokenRule(report)?.facts);

/** @param {import("./types.js").AnyResult["report"]} report */
export const showsFault = (report) => faultOf(report) !== undefined;

/** An event at fault can be put into words only if it has its type's shape. @param {Record<string, any> | undefined} event @param {(event: Record<string, any>) => unknown} checkShape */
export function wellFormed(event, checkShape) {
  try {
    if (event) checkShape(event);
    return event ?? null;
  } catch (error) {
    asFault(error);
    return null;
  }
}
