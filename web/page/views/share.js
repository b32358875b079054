// Sending the result to someone else: as a file, a link or a picture.
import { h } from "preact";

import { button, CopyLink, download, hint, panel, row } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { showsFault } from "../faults.js";
import { invitation, picture } from "../picture.js";
import { fileName, linkTo, LONGEST } from "../sharing.js";

/** @import { AnyResult } from "../types.js" */

/** @param {AnyResult} result */
export const saveFile = (result) => download(new Blob([result.file ?? ""], { type: "application/json" }), fileName(result, "json"));

/** @param {AnyResult} result @param {string} sentence The verdict's. @param {boolean} hasWitnesses */
export function shareView(result, sentence, hasWitnesses) {
  const passed = linkTo(result, LONGEST.link);
  const { link, lacks } = passed;
  const save = async () => download(await picture(result, sentence), fileName(result, "png"));
  const share = async () => {
    const message = { files: [await picture(result, sentence)], text: [invitation(passed), link].filter(Boolean).join(" ") };
    await navigator.share(message).catch((error) => (error.name === "AbortError" ? undefined : save()));
  };
  const canShare = navigator.canShare?.({ files: [new File([], "result.png", { type: "image/png" })] });
  return panel(
    "share",
    t("shareTitle"),
    hasWitnesses && hint(t("share.witness")),
    result.file !== null && [
      h("h3", {}, t("share.file")),
      hint(t(link === null || result.sample ? "share.fileAndKey" : "share.fileHere")),
      "showsLiveHand" in result && result.showsLiveHand && h("p", { class: "warning" }, t("share.liveHand")),
      row(button(t(showsFault(result.report) ? "step.saveProof" : "step.saveRecord"), () => saveFile(result), { id: "save-record" })),
    ],
    link !== null && [
      h("h3", {}, t("link")),
      lacks === "proof" ? h("p", { class: "warning" }, t("share.proof")) : hint(t(`share.${lacks ?? "link"}`)),
      h(CopyLink, { id: "link", link }),
    ],
    h("h3", {}, t("share.picture")),
    hint(t("share.pictureHint")),
    row(button(t("savePicture"), save, { id: "save-picture" }), canShare && button(t("sharePicture"), share)),
  );
}
