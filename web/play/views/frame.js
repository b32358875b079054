// What every screen but the table has: a heading, a way home, the other language, and buttons that may fail.
import { h } from "preact";
import { useState } from "preact/hooks";

import { button, hint } from "../../ui/dom.js";
import { isolate, language, t } from "../../ui/language.js";
import { qrOutline } from "../../ui/qr.js";
import { device } from "../device.js";
import { go } from "../routes.js";
import { troubleText } from "../trouble.js";

/** @import { Child } from "../../ui/dom.js" */

export const languageButton = () => button(t("otherLanguage"), () => dispatchEvent(new Event("switch-language")), { id: "language", lang: language() === "ar" ? "en" : "ar" });

/** @param {string | null} title Null at home. @param {Child[]} children */
export const frame = (title, ...children) =>
  h(
    "div",
    { class: "frame" },
    h("header", {}, title !== null && button(t("home"), () => go(""), { id: "home" }), h("h1", {}, title ?? t("game")), languageButton()),
    h("main", {}, ...children),
  );

/** @param {object | null | undefined} trouble */
export const troubleView = (trouble) => trouble && h("p", { id: "trouble", class: "warning", role: "alert" }, troubleText(trouble));

export const waitingView = (text = t("loading")) => h("div", { class: "panel", role: "status" }, h("p", {}, text), h("progress", { "aria-label": text }));

export const storageNote = () => !device.persists && hint(t("mayDrop"));

/** An operator with no ledger gets no mention. @param {import("../types.js").Ledger} ledger */
export const ledgerView = ({ state, origin, earlierOrigin }) => [
  state !== "none" && h("p", { id: "ledger", "data-state": state, class: state === "left_out" ? "warning" : "", role: "status" }, t(`inLedger.${state}`)),
  earlierOrigin && h("p", { id: "origin", class: "warning theirs" }, t(origin ? "originChanged" : "originGone", { earlier: isolate(earlierOrigin), ...(origin && { origin: isolate(origin) }) })),
];

/** @param {string} link */
export function qrView(link) {
  const { size, path } = qrOutline(link);
  return h("svg", { class: "qr", viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": t("qr"), "shape-rendering": "crispEdges" }, h("path", { d: path }));
}

/** Runs one task at a time, and keeps what went wrong. */
export function useTask() {
  const [state, setState] = useState({ busy: false, trouble: /** @type {object | null} */ (null) });
  /** @param {() => Promise<unknown>} task */
  async function run(task) {
    if (state.busy) return;
    setState({ busy: true, trouble: null });
    setState({ busy: false, trouble: await task().then(() => null, (trouble) => trouble) });
  }
  return { ...state, run };
}
