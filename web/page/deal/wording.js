// A deal's caveats, table and notes as sentences, for the page and the picture alike.
import { hasFinding } from "../../src/verification/report.js";
import { isolate, t } from "../../ui/language.js";
import { leadingDoubt, wordsFor } from "../wording.js";
import { cardsAgree, hasGaps } from "./lines.js";

/** @import { DealOutcome, DealReport } from "./outcome.js" */

/**
 * What must be read with the headline, wherever that goes.
 * @param {DealOutcome} outcome @param {string | null} [source] Whose word the notes are, to the reader.
 */
export function caveats(outcome, source = outcome.source) {
  const { report } = outcome;
  const { verdict, findings } = report;
  const whose = t(`deal.source.${source ?? "file"}`);
  if (verdict === "mismatch") return source === "file" ? [t("deal.unsigned")] : [t("deal.unsigned"), whose];
  if (verdict !== "deal_verified" && verdict !== "unconfirmed") return [];
  const all = findings.filter(({ code }) => code !== leadingDoubt(report)).map(({ code }) => t(code === "unwitnessed" ? "verdict.unwitnessed" : `deal.verdict.${code}`));
  if (hasFinding(report, "in_progress")) all.push(t("deal.live"));
  if (cardsAgree(outcome) && hasGaps(report)) all.push(t("deal.gaps"));
  return source === null ? all : [...all, whose];
}

/** Rising numbers with each run as its ends, since there may be a thousand. @param {number[]} numbers */
export function runs(numbers) {
  const starts = numbers.filter((number, i) => numbers[i - 1] !== number - 1);
  const ends = numbers.filter((number, i) => numbers[i + 1] !== number + 1);
  return starts.map((start, i) => (start === ends[i] ? `${start}` : `${start}–${ends[i]}`));
}

/** What the notes cover and what they do not, as sentences. @param {import("../types.js").DealResult} result @param {string[]} codes */
export function noteSentences(result, ...codes) {
  const short = (/** @type {Record<string, unknown>} */ facts) =>
    Object.fromEntries(Object.entries(facts).map(([name, fact]) => [name, Array.isArray(fact) ? runs(fact) : fact]));
  return result.report.notes.filter(({ code }) => codes.includes(code)).map(({ code, facts }) => wordsFor(result).note({ code, facts: short(facts) }));
}

/** What was dealt, which nothing proves right for the game. Empty unless event 0 is sound. @param {DealReport} report */
export function tableFacts({ title, seats, hand, deck, deck_name: name }) {
  if (title === null) return [];
  return [
    [t("deal.title"), isolate(title)],
    [t("deal.seats"), String(seats.length)],
    [t("deal.hand"), String(hand)],
    [t("deal.deck"), t(`deal.deck.${name ?? "other"}`, { count: deck.length })],
  ];
}
