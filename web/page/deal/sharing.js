// A deal's result for someone else: a link and a picture. Each gives this result and claims no more.
import { withNotes } from "../../src/deal/link.js";
import { arranged } from "../../ui/cards.js";
import { ltr, t } from "../../ui/language.js";
import { painted, SOFT, TONES } from "../picture.js";
import { pageAddress } from "../site.js";
import { keySentences, keyWarning } from "../wording.js";
import { dealLines } from "./lines.js";
import { caveats, dealHeadline, faultName, tableFacts } from "./wording.js";

/** @import { DealResult } from "../types.js" */

/** Chat apps cut longer messages. */
const LONGEST_LINK = 4000;

/** Only for a record and a key from this site, since that is what the link's receiver gets. @param {DealResult} result */
export function dealLink({ report, seen, source, trust, fetched }) {
  if (!fetched || !trust.sources.get(report.operator ?? "")?.startsWith("site")) return null;
  const link = `${pageAddress}#game=${report.game}`;
  const whole = seen && source !== "site" ? withNotes(link, seen) : link;
  return whole.length <= LONGEST_LINK ? whole : null;
}

/** A link with notes is too long to copy from a picture, and one without them may give another verdict. @param {DealResult} result */
export function dealPicture(result) {
  const { report, seen } = result;
  const tone = TONES[report.verdict];
  const link = seen ? null : dealLink(result);
  const small = (/** @type {string} */ text) => ({ text, size: 30, ink: SOFT });
  return painted(result, [
    { text: `fairdeal · ${t(`badge.${report.verdict}`)}`, bold: true, ...tone },
    { text: dealHeadline(result).sentence, size: 56, bold: true, ...tone },
    { text: t("deal.only"), bold: true, ...tone },
    (report.verdict === "violation" || report.verdict === "mismatch") && { text: faultName(report), ...tone },
    ...caveats(result, seen && "picture").map((text) => ({ text, size: 32, ...tone })),
    { text: keyWarning(result), ...TONES.tampered },
    ...dealLines(result).map(({ topic, status }) => ({ text: t(`deal.${topic === "cards" || topic === "secret" ? "pictured" : "line"}.${topic}`), end: t(`status.${status}`), bold: true })),
    ...tableFacts(report).map(([name, value]) => ({ text: `${name}: ${value}`, whole: true, size: 32, back: "#f4f2ec" })),
    report.deck_name === null && { text: arranged(report.deck).map(ltr).join(" "), size: 24, back: "#f4f2ec" },
    ...[t("deal.limit.deck.short"), ...keySentences(result)].map(small),
    { text: t(link ? "pictureLink" : seen ? "deal.pictureNotes" : "pictureFile"), size: 32, bold: true },
    { ...small(ltr(link ?? `${report.game}`)), size: 28 },
  ]);
}
