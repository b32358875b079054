// What was checked, and what none of it proves.
import { h } from "preact";

import { hint, panel } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { who } from "../../ui/seats.js";
import { lines } from "../lines.js";
import { wordsFor } from "../wording.js";

/** @param {string} topic @param {string} status @param {string} why */
export const lineItem = (topic, status, why) =>
  h("li", { "data-status": status }, h("strong", {}, topic), h("span", { class: `status ${status}` }, t(`status.${status}`)), hint(why));

/** @param {import("../types.js").Result} result */
export function linesView(result) {
  const { report, own } = result;
  const items = lines(result).map(({ topic, status, why }) => lineItem(t(`line.${topic}`), status, t(`why.${why}`, { who: who(report.seats, ...own.seats) })));
  const notes = report.notes.filter(({ code }) => code !== "rule_broken").map((note) => hint(wordsFor(result).note(note)));
  return panel("lines", t("linesTitle"), h("ul", { class: "lines" }, items), notes);
}

/** Without a trusted key, a ledger is only as good as the file. @param {import("../types.js").AnyResult} result @param {boolean} hasWitnesses */
export function ledgerView({ report: { ledger }, origin, trust }, hasWitnesses) {
  if (!ledger || trust.sources.size === 0) return null;
  const status = h("p", {}, h("span", { class: `status ${ledger === "unproved" ? "none" : "confirmed"}`, "data-ledger": ledger }, t(`ledger.${ledger}`)));
  const more = origin && [ledger === "listed" && !hasWitnesses && hint(t("ledger.addWitness")), hint(t("ledger.origin")), h("code", {}, origin)];
  return panel("ledger", t("ledgerTitle"), status, h("p", {}, t(`ledger.why.${ledger}`)), more);
}

const GAME_LIMITS = ["peek", "collude", "clock", "abort", "seed", "seat"].map((limit) => `limit.${limit}`);

/** @param {{verdict: string}} report @param {string[]} [limits] Of a record with no violation. */
export const limitsView = ({ verdict }, limits = GAME_LIMITS) =>
  panel("limits", t("limitsTitle"), h("ul", {}, (verdict === "violation" ? ["limit.intent"] : limits).map((limit) => h("li", {}, t(limit)))));
