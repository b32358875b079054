// A deal's verdict, table and notes as sentences, for the page and the picture alike.
import { hasFinding } from "../../src/verification/report.js";
import { isolate, t } from "../../ui/language.js";
import { headline, wordsFor } from "../wording.js";
import { cardsAgree, hasGaps } from "./lines.js";

/** @import { DealOutcome, DealReport } from "./outcome.js" */

/** The words for the verdict's one sentence, and for what to do about it. @param {DealOutcome} outcome */
function headlineWords(outcome) {
  const { report, source } = outcome;
  const { verdict, findings } = report;
  if (verdict === "deal_verified") return cardsAgree(outcome) ? ["deal.verdict.withNotes"] : ["deal.verdict.alone", "deal.next.alone"];
  if (verdict === "mismatch") return ["deal.verdict.mismatch", "deal.next.mismatch"];
  if (verdict === "unreadable") return source === "link" ? ["deal.verdict.damagedLink", "deal.next.damagedLink"] : ["deal.verdict.damagedNotes", "next.unreadable"];
  if (hasFinding(report, "wrong_game")) return ["deal.verdict.wrong_game", "deal.next.wrong_game"];
  if (verdict !== "unconfirmed") return null;
  // The gravest doubt leads: "nothing is wrong so far" would promise too much beside either of these.
  const code = ["unpinned_key", "no_player_secret"].find((grave) => hasFinding(report, grave)) ?? findings[0].code;
  return [`deal.verdict.${code}`, code === "no_player_secret" ? "deal.next.no_player_secret" : `next.${code}`];
}

/** @param {DealOutcome} outcome */
export function dealHeadline(outcome) {
  const { report } = outcome;
  const words = headlineWords(outcome);
  if (words) return { sentence: t(words[0]), next: words[1] ? t(words[1]) : "" };
  const { sentence, next } = headline(report);
  return { sentence, next: report.verdict === "violation" && !hasFinding(report, "unpinned_key") ? t("deal.next.violation") : next };
}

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
  const all = findings.map(({ code }) => t(`deal.verdict.${code}`)).filter((doubt) => doubt !== dealHeadline(outcome).sentence);
  if (hasFinding(report, "in_progress")) all.push(t("deal.live"));
  if (cardsAgree(outcome) && hasGaps(report)) all.push(t("deal.gaps"));
  return source === null ? all : [...all, whose];
}

/** The fault's kind, in a few plain words. @param {DealReport} report */
export function faultName({ findings: [{ code }] }) {
  return t(code === "malformed_event" || code === "out_of_order" ? `fault.${code}` : `deal.fault.${code}`);
}

/** Rising numbers with each run as its ends, since there may be a thousand. @param {number[]} numbers */
export function runs(numbers) {
  const starts = numbers.filter((number, i) => numbers[i - 1] !== number - 1);
  const ends = numbers.filter((number, i) => numbers[i + 1] !== number + 1);
  return starts.map((start, i) => (start === ends[i] ? `${start}` : `${start}–${ends[i]}`));
}

/** What the notes cover and what they do not, as sentences. @param {DealReport} report @param {string[]} codes */
export function noteSentences(report, ...codes) {
  const short = (/** @type {Record<string, unknown>} */ facts) =>
    Object.fromEntries(Object.entries(facts).map(([name, fact]) => [name, Array.isArray(fact) ? runs(fact) : fact]));
  return report.notes.filter(({ code }) => codes.includes(code)).map(({ code, facts }) => wordsFor(report).note({ code, facts: short(facts) }));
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
