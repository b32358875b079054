// The parts that every view is made of. Preact only ever makes text nodes of strings, so nothing from a file can become markup.
import { h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { t } from "./language.js";

/** @typedef {import("preact").ComponentChildren} Child */

/** @param {Child} label @param {() => unknown} onClick @param {Record<string, unknown>} [attributes] */
export const button = (label, onClick, attributes = {}) => h("button", { type: "button", onClick, ...attributes }, label);

/** @param {string} id @param {string} title @param {Child[]} children */
export const panel = (id, title, ...children) => h("section", { id, key: id, class: "panel" }, h("h2", { tabIndex: -1 }, title), ...children);

/** @param {string} text */
export const hint = (text) => h("p", { class: "hint" }, text);

/** Buttons, side by side while they fit. @param {Child[]} children */
export const row = (...children) => h("div", { class: "row" }, ...children);

/** Whose or which the cards below it are. @param {string} text @param {(string | false)[]} tags */
export const label = (text, ...tags) => h("p", { class: "label" }, text, ...tags.map((tag) => tag && h("span", { class: "tag" }, tag)));

/** An outline in a 24 by 24 box. @param {string} d */
export const icon = (d) => h("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d }));

/** @type {Record<string, string>} */
const ICONS = {
  verified: "M7 12.5l3.5 3.5L17 9",
  deal_verified: "M10 8.5h7v10h-7zM7 15.5v-10h7",
  violation: "M8 8l8 8M16 8l-8 8",
  unconfirmed: "M7 12h.1M12 12h.1M17 12h.1",
};
const EXCLAMATION = "M12 6.5v6.5M12 17v.1";

/** A verdict's sign and name. @param {string} verdict */
export const badge = (verdict) => h("p", { class: "badge" }, icon(ICONS[verdict] ?? EXCLAMATION), t(`badge.${verdict}`));

/** A part that folds away, and is built only while it is open. @param {{id: string, title: string, build: () => Child, open?: boolean}} props */
export function Disclosure({ id, title, build, open = false }) {
  const [isOpen, setOpen] = useState(open);
  const onToggle = (/** @type {Event} */ event) => setOpen(/** @type {HTMLDetailsElement} */ (event.target).open);
  return h("details", { id, open: isOpen, onToggle }, h("summary", {}, title), isOpen && build());
}

/** A list to pick from. @param {string} id @param {string} name @param {string[]} names @param {number} picked @param {(index: number) => unknown} pick */
export function chooser(id, name, names, picked, pick) {
  if (names.length === 1) return label(names[0]);
  const onChange = (/** @type {Event} */ event) => pick(/** @type {HTMLSelectElement} */ (event.target).selectedIndex);
  return h("select", { id, "aria-label": name, value: String(picked), onChange }, ...names.map((text, i) => h("option", { value: String(i) }, text)));
}

/**
 * A modal dialog, which its button, Escape and a tap outside it all close.
 * @param {{id: string, title: string, onClose: () => unknown, children?: Child}} props
 */
export function Dialog({ id, title, onClose, children }) {
  const ref = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => ref.current?.showModal(), []);
  const close = () => ref.current?.close();
  return h(
    "dialog",
    { id, ref, "aria-labelledby": `${id}-title`, onClose, onClick: (/** @type {Event} */ event) => event.target === ref.current && close() },
    h(
      "div",
      { class: "sheet" },
      h("div", { class: "top" }, h("h2", { id: `${id}-title`, tabIndex: -1, autofocus: true }, title), button(t("close"), close, { class: "close" })),
      children,
    ),
  );
}

/** Brings a part of the page into view, and moves the keyboard's focus to its heading. @param {string} id */
export function goTo(id) {
  const part = document.getElementById(id);
  part?.scrollIntoView();
  /** @type {HTMLElement | null | undefined} */ (part?.querySelector("h2, summary"))?.focus({ preventScroll: true });
}

/** @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const url = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** A link, with a button that copies it. @param {{id: string, link: string}} props */
export function CopyLink({ id, link }) {
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [copied, setCopied] = useState("");
  function copy() {
    field.current?.select();
    // Unlike navigator.clipboard, this works without TLS.
    if (document.execCommand("copy")) setCopied(link);
  }
  return row(
    h("input", { id, ref: field, type: "text", readOnly: true, dir: "ltr", value: link, "aria-label": t("link") }),
    button(t(copied === link ? "copied" : "copyLink"), copy, { id: `copy-${id}`, "aria-live": "polite" }),
  );
}
