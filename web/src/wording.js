// Puts a reason's facts into its English.
import { ENGLISH } from "./english.js";

/** @import { Facts, Move, Step } from "./typedefs.js" */

const MILLISECONDS = ["waited", "allowed", "by"];
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

/**
 * Shows all but printable ASCII as escapes.
 * @param {string} text
 */
export function inAscii(text) {
  return text.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * Shows control and invisible formatting characters as escapes.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(UNPRINTABLE, inAscii);
}

/**
 * Shortens a stranger's text for use as a fact.
 * @param {string} text
 */
export function excerpt(text) {
  const letters = [...text.slice(0, 82)];
  return letters.length > 40 ? `${letters.slice(0, 40).join("")}...` : text;
}

/** @param {Step} step */
function wordStep(step) {
  if ("cards" in step) return `lay the ${step.do} ${step.cards.join(" ")}`;
  if (step.do === "swap") return `swap ${step.card} into meld ${step.meld}`;
  return `add ${step.card} to ${step.end ? `the ${step.end} end of ` : ""}meld ${step.meld}`;
}

/** @param {Move} move */
function wordMove(move) {
  if (move.type === "draw") return "draw";
  return [...(move.take ? ["take the discard"] : []), ...move.steps.map(wordStep), `discard ${move.discard}`].join(", ");
}

/**
 * @param {string} name
 * @param {any} fact
 */
function wordFact(name, fact) {
  if (fact === null || fact?.length === 0) return "none";
  if (MILLISECONDS.includes(name)) return String(fact / 1000);
  if (Array.isArray(fact)) return fact.join(name !== "policies" && typeof fact[0] === "string" ? " " : ", ");
  return typeof fact === "object" ? wordMove(fact) : String(fact);
}

/**
 * @param {string} reason A reason, or a note's code.
 * @param {Facts} [facts]
 */
export function word(reason, facts = {}) {
  const template = Object.hasOwn(ENGLISH, reason) ? ENGLISH[reason] : reason;
  const plural = facts.count === 1 ? "" : "s";
  return printable(template.replace(/\{(\w+)\}/g, (_, name) => (name === "s" ? plural : wordFact(name, facts[name]))));
}
