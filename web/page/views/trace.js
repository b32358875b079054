// Cards that can be touched, and the dialog that then says how the seeds put one where it is.
import { drawCard } from "../../ui/cards.js";
import { button, h } from "../../ui/dom.js";
import { t } from "../../ui/language.js";

/**
 * @param {string} card
 * @param {[string, string][]} seeds Each a sentence, and the number that it tells of.
 * @param {string} start @param {Record<string, number>[]} moves @param {string} end
 */
export function traceDialog(card, seeds, start, moves, end) {
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": "trace-title" },
    h("div", { class: "spread" }, h("h2", { id: "trace-title", tabindex: "-1", autofocus: "" }, t("traceTitle")), drawCard(card)),
    h(
      "ol",
      {},
      ...seeds.map(([sentence, hex]) => h("li", {}, sentence, h("code", {}, hex))),
      ...[start, ...moves.map((move) => t("trace.swap", move)), end].map((sentence) => h("li", {}, sentence)),
    ),
    h("div", { class: "row" }, button(t("close"), () => dialog.close())),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.getElementById("rounds")?.append(dialog);
  if (dialog.isConnected) dialog.showModal();
}

/** One stop for Tab, and the arrow keys move within it. @param {string} label @param {Node[]} faces @param {(index: number) => unknown} onPick */
export function cardToolbar(label, faces, onPick) {
  const cards = faces.map((face, index) => button(face, () => onPick(index), { tabindex: index === 0 ? "0" : "-1", "aria-haspopup": "dialog" }));
  const toolbar = h("div", { class: "cards", dir: "ltr", role: "toolbar", "aria-label": label }, ...cards);
  toolbar.addEventListener("keydown", (event) => {
    const from = cards.findIndex((card) => card === event.target);
    const next = cards[{ ArrowRight: from + 1, ArrowLeft: from - 1, Home: 0, End: cards.length - 1 }[event.key] ?? -1];
    if (!next) return;
    event.preventDefault();
    for (const card of cards) card.tabIndex = card === next ? 0 : -1;
    next.focus();
  });
  return toolbar;
}
