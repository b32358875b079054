// For each result and each problem: its one sentence, what to do about it, and the buttons that do that.
import { BadInput } from "../src/inputs/text.js";
import { brokenRule } from "../src/verification/report.js";
import { asSentence, PageFormatter } from "../ui/formatter.js";
import { t } from "../ui/language.js";
import { cardsAgree } from "./deal/lines.js";
import { isOperators, leadingDoubt } from "./wording.js";

/** @import { AnyResult } from "./types.js" */
/**
 * @typedef {"retry" | "checkAgain" | "type" | "enterKey" | "dropKey" | "dropWitnesses" | "chooseFile" | "addEvidence" | "removeFile" | "theirGame" | "sitesCopy"
 *   | "back" | "showFault" | "saveProof" | "saveRecord" | "seeCards" | "share"} Step
 * @typedef {[sentence: string, next: string, ...steps: (Step | false)[]]} Words Keys of the page's words. `next` may be empty.
 */

/** Without a trusted key: fetch the site's if that is what failed, and otherwise enter one. @param {AnyResult} result @returns {[string, ...Step[]]} */
const findKey = ({ trust }) => (trust.siteDown ? ["next.siteKeys", "retry", "enterKey"] : ["next.unpinned_key", "enterKey"]);

/** For `tampered` and `unreadable`. @param {AnyResult} result @param {import("./given.js").Thing} suspect @returns {Words} */
function refusalWords(result, suspect) {
  const { verdict, findings: [{ reason, facts }] } = result.report;
  const kind = "workings" in result ? "deal." : "";
  if (reason === "wrong_operator") {
    const entered = [...result.trust.sources.values()].includes("user");
    if (result.trust.siteDown && !entered) return ["verdict.wrong_operator", ...findKey(result)];
    return ["verdict.wrong_operator", "next.wrong_operator", entered && result.page !== null && "dropKey", "enterKey"];
  }
  if (suspect.from === "link") return ["verdict.damagedLink", "next.damagedLink", "type", "chooseFile"];
  if (suspect.from === "site") return [`verdict.${reason === "not_this_game" ? reason : verdict}`, "next.sitesCopy", "retry", "chooseFile"];
  if (reason === "wrong_game" || reason === "seen_other_game") {
    return [`${kind}verdict.wrong_game`, `${kind}next.wrong_game`, "removeFile", suspect.game !== result.report.game && "theirGame"];
  }
  return [facts.file ? `${kind}verdict.damagedEvidence` : `verdict.${verdict}`, `next.${verdict}`, "chooseFile", "removeFile"];
}

/** @param {AnyResult} result @returns {Words} */
function faultWords(result) {
  const { report, trust } = result;
  if (trust.sources.size === 0) return ["verdict.violationUnpinned", ...findKey(result), "showFault"];
  if (!isOperators(result)) return ["verdict.violationForeign", "next.violationForeign", "showFault", "saveProof"];
  const code = report.verdict === "violation" ? "violation" : "rule_broken";
  return [`verdict.${code}`, `next.${code}`, "showFault", "saveProof"];
}

/** @param {AnyResult} result @returns {Words} */
function doubtWords(result) {
  const { report, frozen, page } = result;
  const kind = "workings" in result ? "deal." : "";
  const code = leadingDoubt(report);
  if (code === "unpinned_key") return [`${kind}verdict.${code}`, ...findKey(result)];
  if (code === "unwitnessed") return ["verdict.unwitnessed", "next.unwitnessed", page === null ? "chooseFile" : "checkAgain", "dropWitnesses"];
  if (code !== "in_progress") return [`${kind}verdict.${code}`, `next.${code}`, "saveRecord"];
  return frozen ? ["verdict.frozen", "next.frozen", "saveRecord"] : [`${kind}verdict.${code}`, `next.${code}`, page === null ? "chooseFile" : "checkAgain"];
}

/** @param {AnyResult} result @param {import("./given.js").Thing[]} things @returns {Words} */
function resultWords(result, things) {
  const { report, suspect } = result;
  if (suspect !== null) return refusalWords(result, things[suspect]);
  if (report.verdict === "violation" || brokenRule(report)) return faultWords(result);
  if (report.verdict === "unconfirmed") return doubtWords(result);
  if (report.verdict === "mismatch") return ["deal.verdict.mismatch", "deal.next.mismatch", "showFault", "saveRecord"];
  if ("workings" in result) return cardsAgree(result) ? ["deal.verdict.withNotes", "", "seeCards", "share"] : ["deal.verdict.alone", "deal.next.alone", "seeCards", "addEvidence"];
  return result.own.seats.length > 0 ? ["verdict.verified", "", "seeCards", "share"] : ["verdict.verified", "next.addReceipts", "seeCards", "addEvidence"];
}

/** @param {AnyResult} result @param {import("./given.js").Thing[]} things Those that it was made from. */
export function adviceOn(result, things) {
  const [sentence, next, ...steps] = resultWords(result, things);
  return { sentence: t(sentence), next: next && t(next), steps: steps.filter((step) => step !== false) };
}

/** Any other problem is with a file. @type {Record<string, Step[]>} */
const REMEDIES = {
  siteTrouble: ["retry", "chooseFile"],
  unreachable: ["retry", "chooseFile"],
  failed: ["retry"],
  unsupported: [],
  noGame: ["type", "chooseFile"],
  needsFile: ["chooseFile", "sitesCopy"],
};
/** These refuse what was just given, and leave the open game as it was. */
const REFUSALS = ["twoGames", "tooLarge", "tooMany", "cannotOpen"];

/** @param {Error} problem @param {boolean} gameIsOpen @returns {{why: string, steps: Step[], isRefusal: boolean}} */
export function adviceAbout(problem, gameIsOpen) {
  const isBad = problem instanceof BadInput;
  const isRefusal = isBad || REFUSALS.includes(problem.message);
  const why = isBad ? asSentence(new PageFormatter().say("inputs", problem.reason, problem.facts)) : t(`problem.${problem.message}`);
  /** @type {Step[]} */
  const steps = isBad ? ["type", "chooseFile"] : (REMEDIES[problem.message] ?? ["chooseFile"]);
  return { why, steps: isRefusal && gameIsOpen ? [...steps, "back"] : steps, isRefusal };
}
