// Starts the page, and draws it again whenever its state changes.
import { render } from "preact";

import { direction, language, preferred, setLanguage, t } from "../ui/language.js";
import { followAddress, writeAddress } from "./address.js";
import { recall } from "../ui/memory.js";
import { onChange, state, takeFiles, takeText, update } from "./state.js";
import { pageView } from "./views/page.js";

let shown = state.screen;

function draw() {
  Object.assign(document.documentElement, { lang: language(), dir: direction() });
  document.title = t("title");
  render(pageView(state), /** @type {HTMLElement} */ (document.getElementById("page")));
  writeAddress();
  if (shown === state.screen) return;
  shown = state.screen;
  scrollTo(0, 0);
  if (!document.activeElement?.matches("#text:not(:placeholder-shown)")) document.getElementById("headline")?.focus({ preventScroll: true });
}

/** Files and text may be dropped or pasted anywhere. Text that goes into the field is the field's. @param {DataTransfer | null} data @param {Event} event */
function receive(data, event) {
  const text = data?.getData("text/plain");
  if (data?.files.length) takeFiles([...data.files]);
  else if (text && !(event.target instanceof HTMLTextAreaElement)) takeText(text, "typed");
  else return;
  event.preventDefault();
}

export function start() {
  setLanguage(preferred([...recall("language"), ...navigator.languages]));
  onChange(draw);
  addEventListener("hashchange", followAddress);
  document.addEventListener("paste", (event) => receive(event.clipboardData, event));
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dragging");
    receive(event.dataTransfer, event);
  });
  followAddress();
  update();
}
