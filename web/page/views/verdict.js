// The verdict, what was checked, whose key was used, and what none of it proves.
import { brokenRule } from "../../src/verification/report.js";
import { drawCards } from "../../ui/cards.js";
import { button, download, h, hint, panel, svg } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { lines } from "../lines.js";
import { detail, headline, keySentences, keyWarning, who, wordsFor } from "../wording.js";

/** @import { AnyResult, Report, Result } from "../types.js" */

/** @type {Record<string, string>} */
const ICONS = {
  verified: "M7 12.5l3.5 3.5L17 9",
  deal_verified: "M10 8.5h7v10h-7zM7 15.5v-10h7",
  violation: "M8 8l8 8M16 8l-8 8",
  unconfirmed: "M7 12h.1M12 12h.1M17 12h.1",
};
const EXCLAMATION = "M12 6.5v6.5M12 17v.1";

/** @param {string} text */
const heading = (text) => h("h2", { id: "headline", tabindex: "-1" }, text);

/** @param {string} why */
export const problemView = (why) =>
  h("section", { id: "problem", class: "panel verdict unreadable" }, heading(t("problem.title")), h("p", { role: "alert" }, why));

/** @param {Report} report */
function faultParts(report) {
  const [fault] = report.findings;
  const { round, seat, found, expected } = /** @type {Record<string, any>} */ (fault.facts);
  const place = [round && t("atRound", { round }), seat !== undefined && who(report, seat), t("atEvent", { event: Number(fault.event) })];
  const hands = [
    [t("shown"), found, expected],
    [t("shouldHold"), expected, found],
  ];
  return [
    h("p", {}, h("strong", {}, t(`fault.${fault.code}`))),
    hint(place.filter(Boolean).join(t("comma"))),
    ...(fault.reason === "other_hand"
      ? hands.flatMap(([label, cards, others]) => [h("p", { class: "seat" }, label), drawCards(cards, others)])
      : [h("p", { id: "detail" }, detail(report))]),
  ];
}

/** @param {AnyResult} result @param {string} sentence @param {import("../../ui/dom.js").Child[]} children */
export function verdictPanel(result, sentence, ...children) {
  const { verdict } = result.report;
  const icon = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[verdict] ?? EXCLAMATION }));
  const warning = keyWarning(result);
  return h(
    "section",
    { id: "verdict", class: `panel verdict ${verdict}`, "data-verdict": verdict },
    result.sample && h("p", { class: "sample", id: "sample-banner" }, t("sampleBanner")),
    h("p", { class: "badge" }, icon, t(`badge.${verdict}`)),
    heading(sentence),
    warning && h("p", { class: "warning", id: "key-warning" }, warning),
    ...children,
  );
}

/** @param {Result} result @param {(() => void) | null} showFault */
export function verdictView(result, showFault) {
  const { report, fetched } = result;
  const { verdict, findings } = report;
  const { sentence, next } = headline(report);
  const broken = brokenRule(report);
  return verdictPanel(
    result,
    sentence,
    ...(verdict === "violation" ? faultParts(report) : []),
    (verdict === "tampered" || verdict === "unreadable") && h("p", { id: "detail" }, detail(report)),
    broken && h("p", { class: "fault failed", id: "rule-broken" }, h("strong", {}, t(`fault.${broken.facts.code}`)), " ", wordsFor(report).note(broken)),
    ...(verdict === "unconfirmed" && !broken ? findings.map((finding) => t(`verdict.${finding.code}`)) : [])
      .filter((other) => other !== sentence)
      .map(hint),
    next && h("p", {}, next),
    (verdict === "violation" || broken) &&
      h(
        "div",
        { class: "row" },
        showFault && button(t("toFault"), showFault, { id: "to-fault", class: "primary" }),
        fetched && button(t("saveRecord"), () => download(fetched, `${report.game}.json`)),
      ),
  );
}

/** @param {string} topic @param {string} status @param {string} why */
export const lineItem = (topic, status, why) =>
  h("li", { "data-status": status }, h("strong", {}, topic), h("span", { class: `status ${status}` }, t(`status.${status}`)), hint(why));

/** @param {Result} result */
export function linesView(result) {
  const { report, own } = result;
  const items = lines(result).map(({ topic, status, why }) => lineItem(t(`line.${topic}`), status, t(`why.${why}`, { who: who(report, ...own.seats) })));
  const notes = report.notes.filter((note) => note !== brokenRule(report)).map((note) => hint(wordsFor(report).note(note)));
  return panel("lines", t("linesTitle"), h("ul", { class: "lines" }, ...items), ...notes);
}

/** @param {AnyResult} result */
export function keyView(result) {
  const { report, trust, fetched } = result;
  const used = [...trust.sources.keys()].filter((key) => key === report.operator || !trust.sources.has(report.operator ?? ""));
  const authentic = report.verdict !== "tampered";
  return panel(
    "key-used",
    t("keyUsed"),
    ...keySentences(result).map((sentence) => h("p", {}, sentence)),
    ...used.map((key) => h("code", {}, key)),
    trust.siteDown && hint(t("key.siteDown")),
    authentic && h("p", {}, t("gameId"), h("code", {}, report.game)),
    h(
      "div",
      { class: "row" },
      used.length > 0 && !result.sample && button(t("saveKey"), () => download(new Blob([`${used.join("\n")}\n`]), "operator.pub"), { id: "save-key" }),
      authentic && fetched && button(t("saveRecord"), () => download(fetched, `${report.game}.json`), { id: "save-record" }),
    ),
  );
}

/** @param {Report} report */
export function limitsView({ verdict }) {
  const limits = verdict === "violation" ? ["intent"] : ["peek", "collude", "clock", "abort", "seed", "seat"];
  return panel("limits", t("limitsTitle"), h("ul", {}, ...limits.map((limit) => h("li", {}, t(`limit.${limit}`)))));
}
