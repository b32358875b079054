// The player's cards: tap or Space picks one, and dragging or Shift with an arrow moves it.
import { h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { drawCard } from "../../ui/cards.js";
import { t } from "../../ui/language.js";
import { cardOf } from "../hand-order.js";

/** A finger that moves less than this is tapping. */
const DRAG_PIXELS = 10;
const CARDS_IN_A_ROW = 8;

/** @param {import("../playing.js").Playing} playing @param {string} id @param {PointerEvent} event */
function drop(playing, id, { clientX, clientY, currentTarget }) {
  const { ids, picked, move } = playing.hand;
  const under = document.elementsFromPoint(clientX, clientY).find((element) => !(/** @type {Element} */ (currentTarget).contains(element)));
  const [card, meld] = ["[data-id]", "[data-meld]"].map((selector) => /** @type {HTMLElement | null | undefined} */ (under?.closest(selector)));
  const carried = picked.includes(id) ? picked : [id];
  if (card) move(id, ids.indexOf(card.dataset.id ?? ""));
  else if (meld) playing.add(Number(meld.dataset.meld), carried);
  else if (under?.closest("#pile")) playing.discard([id]);
  else if (under?.closest("#felt")) playing.lay(carried);
  else if (under?.closest("#hand")) move(id, ids.length);
}

/** @param {{playing: import("../playing.js").Playing}} props */
export function HandView({ playing }) {
  const { ids, picked, fresh, move } = playing.hand;
  const [focused, setFocused] = useState("");
  const drag = useRef({ x: 0, y: 0, isDown: false, isDragging: false });
  const stop = ids.includes(focused) ? focused : ids[0];
  const focusOn = (/** @type {string} */ id) => /** @type {HTMLElement | null} */ (document.querySelector(`[data-id="${id}"]`))?.focus();
  // A card that leaves the hand, or moves in it, takes the keyboard's focus with it.
  useLayoutEffect(() => void (focused && document.activeElement === document.body && focusOn(stop)), [String(ids)]);

  /** @param {KeyboardEvent} event @param {string} id */
  function onKeyDown(event, id) {
    const from = ids.indexOf(id);
    const to = { ArrowRight: from + 1, ArrowLeft: from - 1, Home: 0, End: ids.length - 1 }[event.key] ?? -1;
    if (!ids[to]) return;
    event.preventDefault();
    if (event.shiftKey) move(id, to);
    else focusOn(ids[to]);
  }

  // The card follows the finger by its own style, so that dragging draws nothing else again.
  const dragging = (/** @type {string} */ id) => ({
    onPointerDown(/** @type {PointerEvent} */ { clientX, clientY, pointerId, currentTarget }) {
      drag.current = { x: clientX, y: clientY, isDown: true, isDragging: false };
      /** @type {Element} */ (currentTarget).setPointerCapture(pointerId);
    },
    onPointerMove(/** @type {PointerEvent} */ { clientX, clientY, currentTarget }) {
      const [x, y] = [clientX - drag.current.x, clientY - drag.current.y];
      drag.current.isDragging ||= drag.current.isDown && Math.hypot(x, y) > DRAG_PIXELS;
      if (drag.current.isDown && drag.current.isDragging) /** @type {HTMLElement} */ (currentTarget).style.cssText = `transform: translate(${x}px, ${y}px) scale(1.1); z-index: 3; transition: none`;
    },
    onPointerUp: (/** @type {PointerEvent} */ event) => drag.current.isDragging && drop(playing, id, event),
    onLostPointerCapture(/** @type {PointerEvent} */ { currentTarget }) {
      drag.current.isDown = false;
      /** @type {HTMLElement} */ (currentTarget).style.cssText = "";
    },
    onClick: (/** @type {MouseEvent} */ { detail }) => (detail === 0 || !drag.current.isDragging) && playing.toggle(id),
  });

  const cards = ids.map((id) =>
    h(
      "button",
      { key: id, type: "button", "data-id": id, "aria-pressed": picked.includes(id), tabIndex: id === stop ? 0 : -1, onFocus: () => setFocused(id), onKeyDown: (event) => onKeyDown(event, id), ...dragging(id) },
      drawCard(cardOf(id), fresh.includes(id), fresh.includes(id) ? t("newCard") : ""),
    ),
  );
  // One row is enough if it would hold the next card drawn too.
  const { hand, drawn, turn, seat } = playing.view;
  const isFew = hand.length > 0 && hand.length + (drawn && turn === seat ? 0 : 1) <= CARDS_IN_A_ROW;
  return h("div", { id: "hand", class: isFew ? "few" : "", dir: "ltr", role: "toolbar", "aria-label": t("yourCards") }, cards, playing.sent?.type === "draw" && h("span", { class: "back" }));
}
