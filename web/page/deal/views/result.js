// A deal's result: what its verdict covers, what was checked, and the panels in the order in which a player wants them.
import { h } from "preact";

import { button, Disclosure, goTo, hint, panel, row } from "../../../ui/dom.js";
import { isolate, t } from "../../../ui/language.js";
import { showsFault } from "../../faults.js";
import { limitsView, lineItem } from "../../views/checks.js";
import { dealLines } from "../lines.js";
import { caveats, noteSentences, tableFacts } from "../wording.js";
import { faultView } from "./fault.js";
import { LuckView } from "./luck.js";
import { roundsView } from "./rounds.js";
import { tableView } from "./table.js";

/** @import { DealResult } from "../../types.js" */

const LIMITS = ["play", "deck", "reshuffle", "peek", "secret", "seat"].map((limit) => `deal.limit.${limit}`);

/** The rest of the verdict's panel. @param {DealResult} result */
export function dealScope(result) {
  const { report, workings } = result;
  const facts = tableFacts(report);
  return [
    caveats(result).map((caveat) => h("p", {}, caveat)),
    workings?.abortReason && h("p", { class: "theirs" }, t("deal.abortReason", { reason: isolate(workings.abortReason) })),
    facts.length > 0 && h("dl", { id: "table-facts" }, facts.map(([name, value]) => [h("dt", {}, name), h("dd", { class: "theirs" }, value)])),
    facts.length > 0 && report.deck_name === null && row(button(t("deal.toDeck"), () => goTo("table"), { id: "to-deck" })),
  ];
}

/** @param {DealResult} result */
function linesView(result) {
  const who = t("seat", { seat: result.seen?.seat ?? 0 });
  const items = dealLines(result).map(({ topic, status, why }) => lineItem(t(`deal.line.${topic}`), status, t(why, { who })));
  const stocks = noteSentences(result, "stocks_not_seen").map(hint);
  return panel(
    "lines",
    t("linesTitle"),
    h("ul", { class: "lines" }, items),
    noteSentences(result, "seen_checked", "rounds_not_seen", "seen_newer").map(hint),
    stocks.length > 3 ? h(Disclosure, { id: "uncounted", title: t("deal.uncounted", { count: stocks.length }), build: () => stocks }) : stocks,
  );
}

/** For an authentic record. @param {DealResult} result @param {import("../../given.js").Place} place */
export function dealPanels(result, place) {
  const { report, workings } = result;
  return [
    showsFault(report) && faultView(result),
    linesView(result),
    workings && workings.reshuffled.length > 0 && roundsView(result, workings, place),
    report.title !== null && tableView(result),
    !showsFault(report) && report.rounds.length > 0 && report.hand !== 0 && h(LuckView, { report }),
    limitsView(report, LIMITS),
  ];
}
