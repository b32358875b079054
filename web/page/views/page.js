// The whole page: one place to give anything, and under it the answer, in the order in which a player wants it.
import { h } from "preact";
import { useState } from "preact/hooks";

import { button, hint, icon, panel, row } from "../../ui/dom.js";
import { language, setLanguage, t } from "../../ui/language.js";
import { adviceOn } from "../advice.js";
import { dealPanels } from "../deal/views/result.js";
import { keep } from "../../ui/memory.js";
import { pageAddress, served } from "../site.js";
import { openSample, takeFiles, takeText, update } from "../state.js";
import { ledgerView, limitsView, linesView } from "./checks.js";
import { faultView } from "./fault.js";
import { roundsView } from "./rounds.js";
import { luckView, scoresView } from "./scores.js";
import { shareView } from "./share.js";
import { sourcesView } from "./sources.js";
import { problemView, verdictView } from "./verdict.js";

/** @typedef {typeof import("../state.js").state} State */

const FOLDER = "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2zM12 10.5V16M9.2 13.2h5.6";

/** Once there is an answer it shrinks to one row, so that the answer is on the first screen. @param {{compact: boolean}} props */
function DropPlace({ compact }) {
  const [text, setText] = useState("");
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    const { value } = /** @type {HTMLTextAreaElement} */ (document.getElementById("text"));
    if (value.trim()) takeText(value, "typed", () => setText((now) => (now === value ? "" : now)));
    else document.getElementById("text")?.focus();
  }
  /** The field is emptied, so that picking the same file again is a change. @param {Event} event */
  function pick(event) {
    const field = /** @type {HTMLInputElement} */ (event.target);
    if (field.files?.length) takeFiles([...field.files]);
    field.value = "";
  }
  return h(
    "form",
    { id: "drop", class: compact ? "compact" : "panel", onSubmit: submit },
    h("p", { class: "roomy" }, t("intro")),
    h("label", { for: "text", class: "roomy" }, t(served ? "dropLabel" : "dropLabelOffline")),
    h("textarea", {
      ...{ id: "text", rows: 1, dir: "auto", autocomplete: "off", autocapitalize: "off", spellcheck: false, enterkeyhint: "go" },
      ...{ value: text, placeholder: t("dropHere"), "aria-label": compact ? t("dropLabel") : undefined },
      onInput: (/** @type {Event} */ event) => setText(/** @type {HTMLTextAreaElement} */ (event.target).value),
      onKeyDown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && !event.shiftKey && submit(event),
    }),
    h("button", { id: "check", class: compact ? "" : "primary" }, t("check")),
    h("label", { class: "button pick" }, icon(FOLDER), h("span", {}, t("pickFiles")), h("input", { id: "files", type: "file", multiple: true, onChange: pick })),
    h("p", { class: "roomy hint" }, t("dropHint")),
  );
}

/** @param {import("../types.js").Result} result @param {State["place"]} place */
const gamePanels = (result, place) => [
  result.exhibit && faultView(result, result.exhibit),
  linesView(result),
  result.scored.length > 0 && scoresView(result),
  result.rounds.length > 0 && roundsView(result, place),
  result.report.verdict !== "violation" && luckView(result),
  limitsView(result.report),
];

/** @param {State} state */
function answer({ given, place, screen: { progress, problem, result } }) {
  if (problem) return [problemView(problem, given), sourcesView(given)];
  if (progress) {
    const bar = h("progress", { "aria-label": t(progress.stage), key: progress.fraction === undefined, ...(progress.fraction && { value: progress.fraction }) });
    return h("div", { id: "progress", class: "panel" }, h("p", { role: "status" }, t(progress.stage)), bar);
  }
  if (!result) {
    const samples = [button(t("sampleHonest"), () => openSample("honest"), { id: "sample-honest" }), button(t("sampleCheat"), () => openSample("cheat"), { id: "sample-cheat" })];
    return [given.keys.length + given.witnesses.length > 0 && h("div", { role: "status" }, hint(t("keyTaken"))), sourcesView(given), panel("samples", t("samplesTitle"), row(...samples))];
  }
  const advice = adviceOn(result, given.things);
  return [
    verdictView(result, advice, given),
    result.file !== null && ("workings" in result ? dealPanels(result, place) : gamePanels(result, place)),
    !result.sample && ledgerView(result, given.witnesses.length > 0),
    result.report.verdict !== "unreadable" && shareView(result, advice.sentence, given.witnesses.length > 0),
    sourcesView(given, result),
  ];
}

/** @param {State} state */
export function pageView(state) {
  const other = language() === "ar" ? "en" : "ar";
  function switchLanguage() {
    setLanguage(other);
    keep("language", [other]);
    update();
  }
  return [
    h("header", {}, h("h1", {}, t("title")), button(t("otherLanguage"), switchLanguage, { id: "language", lang: other })),
    h("main", {}, h(DropPlace, { compact: Object.keys(state.screen).length > 0 }), h("div", { id: "result" }, answer(state))),
    h("footer", {}, h("p", {}, t("honesty")), served && h("a", { id: "save-copy", class: "button", href: pageAddress, download: "fairdeal-verify.html" }, t("saveCopy"))),
  ];
}
