// The five lines under the verdict. A line is confirmed only if it was checked to the end, under a trusted key.
import { hasFinding } from "../src/verification/report.js";
import { faultOf } from "./faults.js";

/**
 * @typedef {"deal" | "moves" | "scores" | "computers" | "seat"} Topic
 * @typedef {"confirmed" | "partial" | "unproved" | "failed" | "unchecked" | "none"} Status
 * @typedef {{topic: Topic, status: Status, why: string}} Line
 */

/** @type {Topic[]} */
const TOPICS = ["deal", "moves", "scores", "computers", "seat"];

/** Every other violation is one of the moves. @type {Record<string, Topic>} */
const TOPIC_OF = {
  bad_commitment: "deal",
  wrong_dealer: "deal",
  wrong_score: "scores",
  bot_deviation: "computers",
  receipt_conflict: "seat",
};

/** @param {import("./types.js").GameOutcome} outcome @param {Topic} topic @returns {[Status, string]} */
function judge({ report, own, standIn }, topic) {
  const code = faultOf(report)?.code;
  if (code && (TOPIC_OF[code] ?? "moves") === topic) return ["failed", "failed"];
  if (report.verdict !== "verified" && report.verdict !== "unconfirmed") return ["unchecked", "stopped"];
  if (topic === "seat" && own.seats.length === 0) return ["unchecked", "noReceipts"];
  if (topic === "computers" && hasFinding(report, "unknown_policy")) return ["unchecked", "unknownPolicy"];
  if (report.rounds.length === 0) return ["unchecked", "notYet"];
  if (topic === "computers" && !standIn && report.seats.every((seat) => seat.policy === null)) return ["none", "noComputers"];
  if (hasFinding(report, "unpinned_key")) return code ? ["unchecked", "stopped"] : ["unproved", "unproved"];
  const finished = !hasFinding(report, "in_progress") && !hasFinding(report, "aborted");
  if (topic === "seat") return finished && own.everyRound ? ["confirmed", "seat"] : ["partial", "seatPartial"];
  return finished ? ["confirmed", topic] : ["partial", "partial"];
}

/** @param {import("./types.js").GameOutcome} outcome @returns {Line[]} */
export const lines = (outcome) =>
  TOPICS.map((topic) => {
    const [status, why] = judge(outcome, topic);
    return { topic, status, why };
  });
