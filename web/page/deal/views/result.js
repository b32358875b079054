// A deal's whole result, in the order in which a player wants it.
import { h, hint, panel, present } from "../../../ui/dom.js";
import { t } from "../../../ui/language.js";
import { pictureButtons } from "../../views/result.js";
import { keyView } from "../../views/verdict.js";
import { dealLink, dealPicture } from "../sharing.js";
import { luckView } from "./luck.js";
import { roundsView } from "./rounds.js";
import { tableView } from "./table.js";
import { limitsView, linesView, saveButton, verdictView } from "./verdict.js";

/** @import { DealResult } from "../../types.js" */

/** @param {DealResult} result */
export function dealView(result) {
  const { report, workings, file } = result;
  if (report.verdict === "unreadable") return [verdictView(result)];
  // The record as it was fetched lacks the notes, so the only file on offer is the one that has them.
  const key = keyView({ ...result, fetched: null });
  if (file === null) return [verdictView(result), key];
  const lucky = report.verdict !== "mismatch" && report.rounds.length > 0 && report.hand !== 0;
  return present([
    verdictView(result),
    linesView(result),
    workings && workings.reshuffled.length > 0 && roundsView(result, workings),
    report.title !== null && tableView(result),
    limitsView(report),
    lucky && luckView(report),
    key,
    shareView(result),
  ]);
}

/** @param {DealResult} result */
function shareView(result) {
  const link = dealLink(result);
  const text = link ? `${t("pictureLink")} ${link}` : t(result.seen ? "deal.pictureNotes" : "pictureFile");
  return panel(
    "share",
    t("shareTitle"),
    hint(t("shareHint")),
    result.seen && hint(t("deal.shareNotes")),
    h("div", { class: "row" }, ...pictureButtons(() => dealPicture(result), text), saveButton(result, "save-record")),
    link && h("code", { class: "link", tabindex: "0", role: "group", "aria-label": t("deal.link") }, link),
  );
}
