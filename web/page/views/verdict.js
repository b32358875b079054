// The answer: a verdict with its game, its key and its next step, or the reason why there is none.
import { h } from "preact";

import { badge, button, goTo, hint, row } from "../../ui/dom.js";
import { isolate, t } from "../../ui/language.js";
import { adviceAbout } from "../advice.js";
import { dealScope } from "../deal/views/result.js";
import { faultOf } from "../faults.js";
import { open, recheck, remove, showRound } from "../state.js";
import { detail, faultName, gameSentences, keySentences, keyWarnings, leadingDoubt, shortId } from "../wording.js";
import { saveFile } from "./share.js";
import { rememberTick } from "./sources.js";

/** @import { Step } from "../advice.js" */
/** @import { Given } from "../given.js" */
/** @import { AnyResult } from "../types.js" */

const type = () => document.getElementById("text")?.focus();
const chooseFile = () => document.getElementById("files")?.click();

/** What each next step does. @type {Record<Step, (result: AnyResult, suspect: import("../given.js").Thing) => unknown>} */
const STEPS = {
  retry: () => recheck({}, true),
  checkAgain: () => recheck({}, true),
  back: () => recheck(),
  dropKey: () => recheck({ keys: [] }),
  dropWitnesses: () => recheck({ witnesses: [] }),
  sitesCopy: () => recheck({ sawFault: false }),
  type,
  enterKey: type,
  chooseFile,
  addEvidence: chooseFile,
  removeFile: (_, suspect) => remove(suspect),
  theirGame: (_, suspect) => open([suspect]),
  showFault: () => goTo("fault"),
  seeCards(result) {
    showRound(1);
    goTo("workings" in result && result.workings?.reshuffled.length === 0 ? "table" : "rounds");
  },
  share: () => goTo("share"),
  saveProof: saveFile,
  saveRecord: saveFile,
};

/** The first is the one to take. @param {Step[]} steps @param {any} [result] @param {any} [suspect] */
const stepsView = (steps, result, suspect) =>
  row(...steps.map((step, i) => button(t(`step.${step}`), () => STEPS[step](result, suspect), { id: `step-${step}`, class: i === 0 ? "primary" : "" })));

/** @param {string} text */
const heading = (text) => h("h2", { id: "headline", tabIndex: -1 }, text);

/** @param {Error} problem @param {Given} given */
export function problemView(problem, { game }) {
  const { why, steps, isRefusal } = adviceAbout(problem, game !== null);
  return h(
    "section",
    { id: "problem", class: "panel verdict unreadable" },
    heading(t(problem.message === "needsFile" ? "problem.needsFileTitle" : "problem.title")),
    game !== null && !isRefusal && hint(shortId(game)),
    h("p", { role: "alert" }, why),
    stepsView(steps),
  );
}

/** @param {AnyResult} result @param {ReturnType<typeof import("../advice.js").adviceOn>} advice @param {Given} given */
export function verdictView(result, { sentence, next, steps }, given) {
  const { report, identity, suspect } = result;
  const { verdict, findings } = report;
  const fault = faultOf(report);
  const thing = suspect === null ? null : given.things[suspect];
  const game = identity || given.game === null || thing?.from === "file" ? gameSentences(result) : [shortId(given.game)];
  const doubts = verdict === "unconfirmed" && !fault && !("workings" in result) ? findings.filter(({ code }) => code !== leadingDoubt(report)) : [];
  // Where JSON breaks off in a link is no help to anyone, but its shape is to whoever wrote the app.
  const hasDetail = thing && (thing.from !== "link" || findings[0].code !== "not_json");
  const notices = [...keyWarnings(result), "stale" in result && result.stale && t("stale"), given.setAside && t("setAside")];
  return h(
    "section",
    { id: "verdict", class: `panel verdict ${verdict}`, "data-verdict": verdict },
    result.sample && h("p", { class: "sample", id: "sample-banner" }, t("sampleBanner")),
    badge(verdict),
    heading(sentence),
    notices.map((notice) => notice && h("p", { class: "warning" }, notice)),
    fault && h("p", {}, h("strong", {}, faultName(result, fault))),
    hasDetail && h("p", { id: "detail" }, thing.name && h("strong", { class: "theirs" }, isolate(thing.name)), detail(result)),
    "workings" in result && result.file !== null && h("p", { class: "scope", id: "deal-only" }, t("deal.only")),
    h("div", { id: "identity" }, game.map((line) => h("p", { class: "theirs" }, line)), verdict !== "unreadable" && keySentences(result).map(hint)),
    stepsView(steps, result, thing),
    doubts.map(({ code }) => hint(t(`verdict.${result.frozen && code === "in_progress" ? "frozen" : code}`))),
    next && h("p", {}, next),
    "workings" in result && result.file !== null && dealScope(result),
    given.keys.length > 0 && !result.sample && rememberTick(given.keys),
  );
}
