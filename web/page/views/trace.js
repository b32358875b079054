// Cards that can be touched, and the dialog that then says how the seeds put one where it is.
import { h } from "preact";
import { useState } from "preact/hooks";

import { drawCard } from "../../ui/cards.js";
import { button, Dialog } from "../../ui/dom.js";
import { t } from "../../ui/language.js";

/**
 * @typedef {object} Trace
 * @property {string} card
 * @property {Record<string, string>} seeds Each number, by the word that tells of it.
 * @property {string} start
 * @property {Record<string, number>[]} moves
 * @property {string} end
 */

/** @param {Trace} trace @param {() => void} onClose */
const traceDialog = ({ card, seeds, start, moves, end }, onClose) =>
  h(
    Dialog,
    { id: "trace", title: t("traceTitle"), onClose },
    drawCard(card),
    h(
      "ol",
      {},
      Object.entries(seeds).map(([word, hex]) => h("li", {}, t(word), h("code", {}, hex))),
      [start, ...moves.map((move) => t("trace.swap", move)), end].map((sentence) => h("li", {}, sentence)),
    ),
  );

/**
 * One stop for Tab, and the arrow keys move within it.
 * @param {{name: string, faces: import("../../ui/dom.js").Child[], trace: (index: number) => Trace | Promise<Trace>}} props
 */
export function TraceableCards({ name, faces, trace }) {
  const [stop, setStop] = useState(0);
  const [shown, show] = useState(/** @type {Trace | null} */ (null));
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const cards = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button")];
    const from = cards.findIndex((card) => card === event.target);
    const to = { ArrowRight: from + 1, ArrowLeft: from - 1, Home: 0, End: cards.length - 1 }[event.key] ?? -1;
    if (!cards[to]) return;
    event.preventDefault();
    setStop(to);
    cards[to].focus();
  }
  const cards = faces.map((face, i) => button(face, async () => show(await trace(i)), { tabIndex: i === stop ? 0 : -1, "aria-haspopup": "dialog" }));
  return [h("div", { class: "cards", dir: "ltr", role: "toolbar", "aria-label": name, onKeyDown }, cards), shown && traceDialog(shown, () => show(null))];
}
