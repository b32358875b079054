// Builds elements. Strings only ever become text nodes, so nothing from a file can become markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Child[]} children */
export const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string>} attributes @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...present(children));
  return element;
}

/** @param {string} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {Child} label @param {() => unknown} onClick @param {Record<string, string>} [attributes] */
export function button(label, onClick, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", onClick);
  return element;
}

/** @param {string} id @param {string} title @param {Child[]} children */
export const panel = (id, title, ...children) => h("section", { id, class: "panel" }, h("h2", {}, title), ...children);

/** @param {string} text */
export const hint = (text) => h("p", { class: "hint" }, text);

/** A part that folds away, and is first built when it opens. @param {string} id @param {string} title @param {() => Child[]} build */
export function disclosure(id, title, build, open = false) {
  const element = h("details", { id }, h("summary", {}, title));
  const fill = () => element.append(...present(build()));
  element.open = open;
  if (open) fill();
  else element.addEventListener("toggle", fill, { once: true });
  return element;
}

/**
 * A list to pick from, and under it the view of what is picked.
 * @param {string} id @param {string} label @param {string[]} names @param {(index: number) => Child[]} view
 */
export function chooser(id, label, names, view, first = 0) {
  const list = h("select", { id, "aria-label": label }, ...names.map((name) => h("option", {}, name)));
  const body = h("div");
  const show = () => body.replaceChildren(...present(view(list.selectedIndex)));
  list.selectedIndex = first;
  list.addEventListener("change", show);
  show();
  return [names.length > 1 ? list : h("p", { class: "seat" }, names[0]), body];
}

/** An element of index.html. @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** A field of index.html. @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const url = URL.createObjectURL(blob);
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
