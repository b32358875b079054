// A deal's verdict, what was checked, and what none of it proves.
import { button, download, h, hint, panel } from "../../../ui/dom.js";
import { isolate, t } from "../../../ui/language.js";
import { lineItem, verdictPanel } from "../../views/verdict.js";
import { detail } from "../../wording.js";
import { dealLines } from "../lines.js";
import { caveats, dealHeadline, faultName, noteSentences, tableFacts } from "../wording.js";
import { mismatchParts } from "./mismatch.js";

/** @import { DealResult } from "../../types.js" */

/** @param {DealResult} result @param {string} id */
export const saveButton = ({ report, file }, id) => button(t("saveRecord"), () => download(new Blob([file ?? ""]), `${report.game}.json`), { id });

/** @param {DealResult} result */
function faultParts(result) {
  const { report, source } = result;
  const { verdict, findings: [fault] } = report;
  if (verdict === "deal_verified" || verdict === "unconfirmed") return [];
  if (verdict === "mismatch") return mismatchParts(result);
  const why = h("p", { id: "detail" }, detail(report));
  // Where JSON breaks off in a link is no help to anyone, but its shape is to whoever wrote the app.
  if (verdict === "unreadable" && source === "link") return fault.code === "not_a_record" ? [why] : [];
  if (verdict !== "violation") return [why];
  const place = [fault.facts.round && t("atRound", { round: fault.facts.round }), t("atEvent", { event: Number(fault.event) })];
  return [h("p", {}, h("strong", {}, faultName(report))), hint(place.filter(Boolean).join(t("comma"))), why];
}

/** @param {DealResult} result */
export function verdictView(result) {
  const { report, workings, file } = result;
  const { sentence, next } = dealHeadline(result);
  const facts = file === null ? [] : tableFacts(report);
  const toDeck = () => {
    const deck = /** @type {HTMLDetailsElement} */ (document.getElementById("deck"));
    deck.open = true;
    deck.querySelector("summary")?.focus();
    deck.scrollIntoView();
  };
  return verdictPanel(
    result,
    sentence,
    file !== null && h("p", { class: "scope", id: "deal-only" }, t("deal.only")),
    ...faultParts(result),
    ...caveats(result).map((caveat) => h("p", {}, caveat)),
    report.verdict === "mismatch" && result.trust.sources.size === 0 && h("p", {}, t("key.none")),
    workings?.abortReason && h("p", { class: "theirs" }, t("deal.abortReason", { reason: isolate(workings.abortReason) })),
    next && h("p", {}, next),
    (report.verdict === "mismatch" || report.verdict === "violation") && h("div", { class: "row" }, saveButton(result, "save-evidence")),
    facts.length > 0 && h("dl", { id: "table-facts" }, ...facts.flatMap(([name, value]) => [h("dt", {}, name), h("dd", { class: "theirs" }, value)])),
    facts.length > 0 && report.deck_name === null && h("div", { class: "row" }, button(t("deal.toDeck"), toDeck, { id: "to-deck" })),
  );
}

/** @param {DealResult} result */
export function linesView(result) {
  const { report, seen } = result;
  const who = t("seat", { seat: seen?.seat ?? 0 });
  const items = dealLines(result).map(({ topic, status, why }) => lineItem(t(`deal.line.${topic}`), status, t(why, { who })));
  const stocks = noteSentences(report, "stocks_not_seen").map(hint);
  return panel(
    "lines",
    t("linesTitle"),
    h("ul", { class: "lines" }, ...items),
    ...noteSentences(report, "seen_checked", "rounds_not_seen", "seen_newer").map(hint),
    ...(stocks.length > 3 ? [h("details", {}, h("summary", {}, t("deal.uncounted", { count: stocks.length })), ...stocks)] : stocks),
  );
}

/** @param {DealResult["report"]} report */
export function limitsView({ verdict }) {
  const limits = verdict === "violation" ? ["limit.intent"] : ["play", "deck", "reshuffle", "peek", "secret", "seat"].map((limit) => `deal.limit.${limit}`);
  return panel("limits", t("limitsTitle"), h("ul", {}, ...limits.map((limit) => h("li", {}, t(limit)))));
}
