// What is on the screen: nothing, progress, a problem or a result. Only the latest check may change it.
import { BadInput } from "../src/inputs/text.js";
import { byId } from "../ui/dom.js";
import { PageFormatter } from "../ui/formatter.js";
import { direction, language, t } from "../ui/language.js";
import { check } from "./check.js";
import { dealView } from "./deal/views/result.js";
import { Problem } from "./problem.js";
import { resultView } from "./views/result.js";
import { problemView } from "./views/verdict.js";
import { asSentence } from "./wording.js";

/** @type {() => (Node | string)[]} */
let view = () => [];
let running = new AbortController();

/** Draws everything again, in the current language. */
export function redraw() {
  Object.assign(document.documentElement, { lang: language(), dir: direction() });
  document.title = t("title");
  for (const element of document.querySelectorAll("[data-t]")) element.textContent = t(element.getAttribute("data-t") ?? "");
  byId("language").lang = language() === "ar" ? "en" : "ar";
  byId("result").replaceChildren(...view());
  byId("another").hidden = !byId("verdict");
}

/** Takes the verdict away, and stops any check that is under way. */
export function clear() {
  running.abort();
  view = () => [];
  byId("result").replaceChildren();
  byId("progress").hidden = byId("another").hidden = true;
}

/** @param {typeof view} next */
function show(next) {
  clear();
  view = next;
  redraw();
  byId("headline").focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {unknown} error */
export function showProblem(error) {
  if (error instanceof BadInput) return show(() => [problemView(asSentence(new PageFormatter().say("inputs", error.reason, error.facts)))]);
  if (!(error instanceof Problem)) console.error(error);
  show(() => [problemView(t(`problem.${error instanceof Problem ? error.message : "failed"}`))]);
}

/** @param {import("./types.js").Request} request */
export async function run(request) {
  clear();
  running = new AbortController();
  const { signal } = running;
  /** @type {import("./check.js").OnProgress} */
  const onProgress = (stage, fraction) => {
    if (signal.aborted) return;
    if (byId("progress").hidden) scrollTo(0, 0);
    byId("progress").hidden = false;
    if (byId("progress-text").textContent !== t(stage)) byId("progress-text").textContent = t(stage);
    if (fraction === undefined) byId("progress-bar").removeAttribute("value");
    else byId("progress-bar").setAttribute("value", String(fraction));
  };
  let result;
  try {
    result = await check(request, signal, onProgress);
  } catch (error) {
    if (!signal.aborted) showProblem(error);
    return;
  }
  if (!signal.aborted) show(() => ("workings" in result ? dealView(result) : resultView(result)));
}
