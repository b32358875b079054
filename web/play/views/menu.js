// What opens from the top of the table: the menu, and the scores with this round's moves.
import { h } from "preact";
import { useState } from "preact/hooks";

import { button, chooser, CopyLink, Dialog, hint, icon, row } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { keep } from "../../ui/memory.js";
import { moveText } from "../../ui/moves.js";
import { call } from "../background.js";
import { returnsLeft, rulesOf, seatsOf } from "../board.js";
import { guestToCopy } from "../lobbies.js";
import { pace, PACES } from "../pacing.js";
import { go } from "../routes.js";
import { saveEvidence } from "./ending.js";
import { languageButton, ledgerView, qrView, storageNote, troubleView, useTask } from "./frame.js";
import { pastRoundsView, scoresView } from "./scores.js";

/** @typedef {{snapshot: import("../types.js").Snapshot, board: import("../board.js").Board}} Props */

/** @param {Props} props */
export function ScoresButton({ snapshot, board }) {
  const [isOpen, setOpen] = useState(false);
  const seats = seatsOf(snapshot.events);
  const title = t("roundOf", { round: Math.max(board.round, 1), rounds: rulesOf(snapshot.events).rounds });
  return [
    button(title, () => setOpen(true), { id: "open-scores" }),
    isOpen &&
      h(
        Dialog,
        { id: "so-far", title, onClose: () => setOpen(false) },
        scoresView(snapshot, Math.max(board.round - 1, 0)),
        pastRoundsView(snapshot, Math.max(board.round - 1, 0)),
        h("h3", {}, t("latestMoves")),
        h("ul", { class: "theirs" }, board.moves.filter(({ type }) => type !== "draw" && type !== "score").slice(-12).reverse().map((event) => h("li", {}, moveText(seats, event)))),
      ),
  ];
}

/** @param {Props & {close: () => void}} props */
function Choices({ snapshot, board, close }) {
  const task = useTask();
  const [copy, setCopy] = useState("");
  const [chosen, setPace] = useState(pace());
  const paces = Object.keys(PACES);
  function choosePace(/** @type {number} */ index) {
    keep("pace", [paces[index]]);
    setPace(paces[index]);
  }
  function teachAgain() {
    keep("lessons", []);
    close();
  }
  if (copy) return [h("p", { class: "warning" }, t("copyWarning")), qrView(copy), h(CopyLink, { id: "seat-link", link: copy }), hint(t("copyHint"))];
  const copySeat = () => task.run(async () => setCopy(`${location.origin}${location.pathname}#copy=${await call("copy")}${guestToCopy(snapshot.lobby)}`));
  return [
    troubleView(task.trouble),
    row(button(t("home"), () => go(""), { id: "home" }), languageButton()),
    h("label", { class: "setting" }, t("pace"), chooser("pace", t("pace"), paces.map((name) => t(`pace.${name}`)), paces.indexOf(chosen), choosePace)),
    row(button(t("teachAgain"), teachAgain)),
    !snapshot.local && [
      !board.away[snapshot.seat] && [row(button(t("leaveSeat"), () => task.run(() => call("leave").then(close)), { id: "leave" })), returnsLeft(snapshot) > 0 ? hint(t("leaveHint", { count: returnsLeft(snapshot) })) : h("p", { class: "warning" }, t("leaveForGood"))],
      row(button(t("copySeat"), copySeat, { id: "copy-seat" })),
      row(button(t("saveEvidence"), () => task.run(() => saveEvidence(snapshot)), { id: "save-evidence" })),
      hint(t("evidenceIsLive")),
    ],
    ledgerView(snapshot.ledger),
    storageNote(),
    hint(t(snapshot.local ? "localProof" : "tableHonesty")),
  ];
}

/** @param {Props} props */
export function Menu(props) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return [
    button(icon("M4 7h16M4 12h16M4 17h16"), () => setOpen(true), { id: "open-menu", "aria-label": t("menu") }),
    isOpen && h(Dialog, { id: "menu", title: t("menu"), onClose: close }, h(Choices, { ...props, close })),
  ];
}
