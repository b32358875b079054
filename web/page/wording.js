// A report's verdict and findings as sentences, for the page and the picture alike.
import { brokenRule, hasFinding, partiesOf } from "../src/verification/report.js";
import { PageFormatter } from "../ui/formatter.js";
import { isolate, ltr, t } from "../ui/language.js";

/** @import { AnyResult, Finding, Report } from "./types.js" */

/** @param {Report} report @param {number} seat */
export function nameOf(report, seat) {
  const taken = report.seats.find((entry) => entry.seat === seat);
  return taken ? isolate(taken.name) : t("seat", { seat });
}

/** With the seat's number, since two players may share a name. @param {Report} report @param {number[]} seats */
export const who = (report, ...seats) =>
  seats
    .map((seat) => (report.seats.some((entry) => entry.seat === seat) ? t("who", { name: nameOf(report, seat), seat }) : t("seat", { seat })))
    .join(t("comma"));

/** A signed number, with its minus on the left in both languages. @param {number} points */
export const pointsText = (points) => ltr(String(points).replace("-", "−"));

/** The verdict's one sentence, and what to do about it. @param {AnyResult["report"]} report */
export function headline(report) {
  const { verdict, findings: [first] } = report;
  if (verdict === "verified") return { sentence: t("verdict.verified"), next: "" };
  const unpinned = hasFinding(report, "unpinned_key");
  if (verdict === "violation" || brokenRule(report)) {
    if (unpinned) return { sentence: t("verdict.violationUnpinned"), next: t("next.unpinned_key") };
    const code = verdict === "violation" ? verdict : "rule_broken";
    return { sentence: t(`verdict.${code}`), next: t(`next.${code}`) };
  }
  if (verdict === "unconfirmed") {
    // Without a trusted key, "nothing is wrong so far" would promise too much.
    const code = unpinned ? "unpinned_key" : first.code;
    return { sentence: t(`verdict.${code}`), next: t(`next.${code}`) };
  }
  const special = ["wrong_operator", "wrong_game", "not_this_game"].includes(first.reason) ? first.reason : verdict;
  const which = verdict === "unreadable" && first.facts.file === "receipts" ? "unreadableReceipts" : special;
  return { sentence: t(`verdict.${which}`), next: t(`next.${special === "not_this_game" ? verdict : special}`) };
}

/** Words the catalogue's sentences with the names of this report's seats and signer. @param {AnyResult["report"]} report */
export const wordsFor = (report) => new PageFormatter(partiesOf(report));

/** @param {string} clause */
export const asSentence = (clause) => `${clause[0].toUpperCase()}${clause.slice(1)}.`;

/** Which rule was broken, as a sentence. @param {AnyResult["report"]} report @param {Finding} [finding] */
export function detail(report, { reason, facts } = report.findings[0]) {
  return asSentence(wordsFor(report).reason(reason, facts));
}

/** @param {string} key */
export const keyName = (key) => isolate(key.split("+")[0]);

/** Whose key was used, and where it came from. @param {AnyResult} result */
export function keySentences({ trust, report }) {
  const all = [...trust.sources];
  const matching = all.filter(([key]) => key === report.operator);
  if (all.length === 0) return [t("key.none")];
  return [...new Set((matching.length > 0 ? matching : all).map(([key, source]) => t(`key.${source}`, { name: keyName(key) })))];
}

/** @param {AnyResult} result */
export const keyWarning = ({ trust }) =>
  trust.dropped.length > 0 ? t("key.dropped", { name: trust.dropped.map(keyName).join(t("comma")) }) : "";
