// The result as a picture for a chat. It carries every caveat that the verdict does, and the way to check it again.
import { totalsOf } from "../src/hand/round.js";
import { partiesOf } from "../src/verification/report.js";
import { arranged } from "../ui/cards.js";
import { ltr, t } from "../ui/language.js";
import { totalText } from "../ui/scores.js";
import { pointsText, who } from "../ui/seats.js";
import { dealLines } from "./deal/lines.js";
import { caveats, tableFacts } from "./deal/wording.js";
import { faultOf } from "./faults.js";
import { lines } from "./lines.js";
import { INK, painted } from "./painter.js";
import { fileName, linkTo, LONGEST } from "./sharing.js";
import { faultName, faultPlace, gameSentences, keySentences, keyWarnings, miscounts } from "./wording.js";

/** @import { Block } from "./painter.js" */
/** @import { AnyResult, DealResult, Result } from "./types.js" */

const WARNING = { ink: "#6f4a00", back: "#fcf0d2" };
const FIGURES = { size: 32, back: "#f4f2ec" };
/** @type {Record<string, {ink: string, back: string}>} */
const TONES = {
  verified: { ink: "#125c3b", back: "#e0f2e6" },
  violation: { ink: "#9c2420", back: "#fce8e5" },
  unconfirmed: { ink: "#234f7c", back: "#e5eef8" },
  deal_verified: { ink: "#46349b", back: "#edeafb" },
};

/** @param {string} text */
const small = (text) => ({ text, size: 30, ink: "#55615c" });

/** @param {Result} result @returns {Block[]} */
function gameBlocks(result) {
  const { report, scored } = result;
  const checked = lines(result).map(({ topic, status }) => ({ text: t(topic === "seat" ? "pictured.seat" : `line.${topic}`), end: t(`status.${status}`), bold: true }));
  if (scored.length === 0) return checked;
  const totals = totalsOf(scored).map((total, seat) => ({ text: who(report.seats, seat), end: pointsText(total), ...FIGURES }));
  return [...checked, { text: totalText(scored.length, report.rules?.rounds ?? 0), bold: true, ...FIGURES }, ...totals];
}

/** @param {DealResult} result @param {Block} tone @returns {Block[]} */
function dealBlocks(result, tone) {
  const { report, seen } = result;
  const topicName = (/** @type {string} */ topic) => t(topic === "cards" || topic === "secret" ? `pictured.${topic}` : `deal.line.${topic}`);
  return [
    { text: t("deal.only"), bold: true, ...tone },
    ...caveats(result, seen && "picture").map((text) => ({ text, size: 32, ...tone })),
    ...dealLines(result).map(({ topic, status }) => ({ text: topicName(topic), end: t(`status.${status}`), bold: true })),
    ...tableFacts(report).map(([name, value]) => ({ text: `${name}: ${value}`, ...FIGURES })),
    { text: report.deck_name === null ? arranged(report.deck).map(ltr).join(" ") : "", ...FIGURES, size: 24 },
    small(t("deal.limit.deck.short")),
  ];
}

/** What to tell whoever gets a picture or a link. @param {ReturnType<typeof linkTo>} passed */
export const invitation = ({ link, lacks }) => t(link === null ? "picture.file" : `picture.${lacks ?? "link"}`);

/** @param {AnyResult} result @param {string} sentence The verdict's. */
export function picture(result, sentence) {
  const { report, file, sample } = result;
  const tone = TONES[report.verdict] ?? WARNING;
  const fault = faultOf(report);
  const passed = linkTo(result, LONGEST.code);
  const checked = file === null ? [] : "workings" in result ? dealBlocks(result, tone) : gameBlocks(result);
  const blocks = [
    { text: sample ? t("sampleBanner") : "", size: 44, bold: true, ink: "#fff", back: INK },
    { text: `fairdeal · ${t(`badge.${report.verdict}`)}`, bold: true, ...tone },
    { text: sentence, size: 56, bold: true, ...tone },
    ...gameSentences(result).map((text) => ({ text, size: 32, ...tone })),
    ...(fault ? [faultName(result, fault), faultPlace(result, fault), ...miscounts(partiesOf(report).seats, fault)] : []).map((text) => ({ text, bold: true, ...tone })),
    ...keyWarnings(result).map((text) => ({ text, ...WARNING })),
    ...checked,
    { text: result.origin && result.trust.sources.size > 0 ? t("ledgerTitle") : "", end: t(`ledger.${report.ledger ?? "unproved"}`), bold: true },
    ...keySentences(result).map(small),
    { text: invitation(passed), size: 32, bold: true },
    // A link with a receipt or notes in it is too long to type.
    small(passed.link && !/&(seen|receipt)=/.test(passed.link) ? ltr(passed.link) : ""),
    { code: passed.link ?? "" },
  ];
  return painted(blocks, fileName(result, "png"));
}
