// A result's game, key and findings as sentences, for the page and the picture alike.
import { LOCAL_OPERATOR } from "../src/core/keys.js";
import { hasFinding, partiesOf } from "../src/verification/report.js";
import { asSentence, PageFormatter } from "../ui/formatter.js";
import { dateText, isolate, ltr, t } from "../ui/language.js";
import { who } from "../ui/seats.js";

/** @import { ShownFault } from "./faults.js" */
/** @import { AnyResult } from "./types.js" */

/** Whether a trusted key signed the record, and it is not merely one that the player entered beside others that are known. @param {AnyResult} result */
export const isOperators = ({ report, trust }) => trust.sources.has(report.operator ?? "") && (trust.familiar?.includes(report.operator ?? "") ?? true);

/** Words the catalogue's sentences with the names of this result's seats and signer. @param {AnyResult} result */
export const wordsFor = (result) => new PageFormatter({ ...partiesOf(result.report), keyNamed: isOperators(result) });

/** Which rule was broken, as a sentence. @param {AnyResult} result @param {ShownFault} [fault] */
export const detail = (result, { reason, facts } = result.report.findings[0]) => asSentence(wordsFor(result).reason(reason, facts));

/** The gravest leads, since "nothing is wrong so far" would promise too much beside it. @param {AnyResult["report"]} report Unconfirmed. */
export const leadingDoubt = (report) => ["unpinned_key", "no_player_secret"].find((grave) => hasFinding(report, grave)) ?? report.findings[0].code;

/** The fault's kind, in a few plain words. @param {AnyResult} result @param {ShownFault} fault */
export const faultName = (result, { code }) => t("workings" in result && code === "bad_commitment" ? "deal.fault.bad_commitment" : `fault.${code}`);

/** In which round, at which seat and event. @param {AnyResult} result @param {ShownFault} fault */
export function faultPlace({ report }, { event, facts: { round, seat } }) {
  const parts = [round && t("atRound", { round }), seat !== undefined && who(partiesOf(report).seats, seat), event !== null && t("atEvent", { event })];
  return parts.filter(Boolean).join(t("comma"));
}

/** Who lost or gained by a wrong score, and how much. @param {import("../ui/seats.js").Seats} seats @param {ShownFault} fault @returns {string[]} */
export function miscounts(seats, { reason, facts: { found, expected } }) {
  if (reason !== "wrong_points" && reason !== "wrong_totals") return [];
  return found.flatMap((/** @type {number} */ points, /** @type {number} */ seat) => {
    const extra = points - expected[seat];
    return extra === 0 ? [] : t(extra > 0 ? "overcharged" : "undercharged", { who: who(seats, seat), points: Math.abs(extra) });
  });
}

/** @param {string} game */
export const shortId = (game) => t("shortId", { id: ltr(game.slice(0, 8)) });

/** Who played, and then the date and the short id. @param {AnyResult} result */
export function gameSentences({ identity, report }) {
  if (!identity) return [];
  const { game, at, names } = identity;
  const players = names.map(isolate).join(t("comma"));
  const claimed = report.verdict === "tampered" || report.verdict === "unreadable";
  return [claimed ? t("claimed", { players }) : players, [at !== null && dateText(at), shortId(game)].filter(Boolean).join(t("comma"))].filter(Boolean);
}

/** With its id, since anyone can give a key any name. @param {string} key */
export const keyName = (key) => isolate(key.split("+").slice(0, 2).join("+"));

/** The record's key if it is trusted, and otherwise all that are. @param {AnyResult} result */
export const keysUsed = ({ trust, report }) => [...trust.sources.keys()].filter((key) => key === report.operator || !trust.sources.has(report.operator ?? ""));

/** Whose key was used, and where it came from. @param {AnyResult} result */
export function keySentences(result) {
  const sentences = keysUsed(result).map((key) => t(`key.${result.trust.sources.get(key)}`, { name: keyName(key) }));
  return sentences.length > 0 ? sentences : [t("key.none")];
}

/** What the player must know of the key before relying on the verdict. @param {AnyResult} result */
export function keyWarnings(result) {
  const { site, familiar, dropped, siteDown } = result.trust;
  const isForeign = familiar !== null && keysUsed(result).some((key) => !familiar.includes(key));
  const warnings = [
    result.report.operator?.startsWith(`${LOCAL_OPERATOR}+`) === true && t("key.local"),
    isForeign && t(site === null ? "key.unfamiliar" : siteDown ? "key.uncompared" : "key.foreign"),
    dropped.length > 0 && t("key.dropped", { name: dropped.map(keyName).join(t("comma")) }),
  ];
  return warnings.filter((warning) => warning !== false);
}
