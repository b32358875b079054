// A whole result, in the order in which a player wants it.
import { button, download, h, hint, panel, present } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { linkTo, picture } from "../picture.js";
import { roundsView } from "./rounds.js";
import { luckView, scoresView } from "./scores.js";
import { keyView, limitsView, linesView, verdictView } from "./verdict.js";

/** @param {import("../types.js").Result} result */
export function resultView(result) {
  const { report } = result;
  if (report.verdict === "unreadable") return [verdictView(result, null)];
  if (report.verdict === "tampered") return [verdictView(result, null), linesView(result), keyView(result), shareView(result)];
  const rounds = result.rounds.length > 0 ? roundsView(result) : null;
  const scored = report.rounds.length > 0;
  return present([
    verdictView(result, rounds?.showFault ?? null),
    linesView(result),
    keyView(result),
    limitsView(report),
    shareView(result),
    scored && scoresView(report),
    rounds?.element,
    scored && report.verdict !== "violation" && luckView(report),
  ]);
}

/** The buttons that save and share a picture. @param {() => Promise<File>} draw @param {string} text Shared with it. */
export function pictureButtons(draw, text) {
  const save = async () => {
    const file = await draw();
    download(file, file.name);
  };
  const share = async () => {
    await navigator.share({ files: [await draw()], text }).catch((error) => (error.name === "AbortError" ? undefined : save()));
  };
  const canShare = navigator.canShare?.({ files: [new File([], "result.png", { type: "image/png" })] });
  return [button(t("savePicture"), save, { id: "save-picture", class: "primary" }), canShare && button(t("sharePicture"), share)];
}

/** Sending the result to someone else. @param {import("../types.js").Result} result */
function shareView(result) {
  const link = linkTo(result);
  const buttons = pictureButtons(() => picture(result), link ? `${t("pictureLink")} ${link}` : t("pictureFile"));
  return panel("share", t("shareTitle"), hint(t("shareHint")), h("div", { class: "row" }, ...buttons), link && h("code", {}, link));
}
