// A game that is over, lost or stopped by a caught operator: its verdict, its evidence and what to do next.
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";

import { writeLink } from "../../src/inputs/links.js";
import { badge, button, download, hint, panel, row } from "../../ui/dom.js";
import { asSentence, PageFormatter } from "../../ui/formatter.js";
import { dateText, isolate, ltr, t } from "../../ui/language.js";
import { who } from "../../ui/seats.js";
import { call } from "../background.js";
import { namesOf, rulesOf, seatsOf } from "../board.js";
import { keepPhrase, readLobby, tellLobby } from "../lobbies.js";
import { go, lobbyFragment } from "../routes.js";
import { frame, ledgerView, storageNote, troubleView, useTask } from "./frame.js";
import { sitDown } from "./joining.js";
import { pastRoundsView, scoresView } from "./scores.js";

/** @import { Snapshot } from "../types.js" */

const POLL_MS = 3000;

/** @param {import("../types.js").SeatId} id */
export async function saveEvidence({ game, seat }) {
  const { name, text } = await call("evidence", { game, seat });
  download(new Blob([text], { type: "application/json" }), name);
}

/** The verdict, its sentence, and what else to say. @param {Snapshot} snapshot @returns {[string, string, ...(string | false)[]]} */
function verdictOf({ events, caught, report, connection }) {
  const last = events[events.length - 1];
  if (caught) {
    const why = asSentence(new PageFormatter({ seats: seatsOf(events) }).reason(caught.reason, caught.facts));
    return ["violation", t("caught"), why, t(caught.complete ? "caughtNext" : "caughtIncomplete")];
  }
  if (connection === "seat_taken" || (last.type !== "end" && last.type !== "abort")) return ["unconfirmed", t("cannotGoOn"), t(`lost.${connection}`)];
  if (!report || report.verdict === "verified") return report ? ["verified", t("verdict.verified")] : ["unconfirmed", t("checking")];
  if (report.verdict !== "unconfirmed") return [report.verdict, t(`verdict.${report.verdict}`)];
  return ["unconfirmed", t(`verdict.${report.findings[0].code}`), last.type === "abort" && t("abortReason", { reason: isolate(last.reason) })];
}

/** With the same name, phrase and house rules, and new seeds. @param {Snapshot} snapshot */
async function rematch({ events, seat, lobby, operator }) {
  const { name, phrase = "" } = Object.assign({}, ...events.filter((event) => (event.type === "join" || event.type === "reveal") && event.seat === seat));
  if (!lobby) return sitDown(await call("startLocal", { name, phrase, rules: rulesOf(events) }));
  keepPhrase(lobby, phrase);
  await tellLobby(lobby, "guests", { name });
  go(lobbyFragment(lobby, operator), true);
}

/** Who is waiting for a rematch. Asking also tells the lobby that this player is still here. @param {string | null} lobby */
function useReadyGuests(lobby) {
  const [guests, setGuests] = useState(/** @type {{name: string}[]} */ ([]));
  useEffect(() => {
    if (!lobby) return;
    const ask = () =>
      readLobby(lobby).then(
        (answer) => setGuests(answer.state === "waiting" ? answer.guests.filter(({ ready, you }) => ready && !you) : []),
        ({ code }) => code === "no_such_lobby" && clearInterval(timer),
      );
    const timer = setInterval(ask, POLL_MS);
    return () => clearInterval(timer);
  }, []);
  return guests;
}

/** @param {{snapshot: Snapshot}} props */
export function Ending({ snapshot }) {
  const { game, seat, events, report, caught, local, lobby, operator } = snapshot;
  const task = useTask();
  const [isDeleting, setDeleting] = useState(false);
  const ready = useReadyGuests(caught ? null : lobby);
  const [verdict, sentence, ...more] = verdictOf(snapshot);
  const seats = seatsOf(events);
  const winners = verdict !== "verified" ? [] : (report?.winners ?? []);
  const save = button(t(caught ? "step.saveProof" : "saveEvidence"), () => task.run(() => saveEvidence(snapshot)), { id: "save-evidence", class: caught ? "primary" : "" });
  const page = local ? "verify" : writeLink("verify", { game, sawFault: Boolean(caught) });
  const forget = () => task.run(() => call("unwatch").then(() => call("forget", { game, seat })).then(() => go("", true)));
  return frame(
    t("game"),
    winners.length > 0 && h("p", { id: "winners", class: "winners theirs" }, winners.includes(seat) ? t(winners.length > 1 ? "youShare" : "youWin") : t("wins", { who: who(seats, ...winners) })),
    h(
      "section",
      { id: "verdict", class: `panel verdict ${verdict}`, "data-verdict": verdict },
      badge(verdict),
      h("h2", {}, sentence),
      more.map((text) => text && h("p", { class: "theirs" }, text)),
      local && h("p", { class: "warning" }, t("localProof")),
      h("p", { class: "hint theirs" }, namesOf(seats), h("br", {}), dateText(events[0].at), t("comma"), t("shortId", { id: ltr(game.slice(0, 8)) })),
      ledgerView(snapshot.ledger),
      troubleView(task.trouble),
      ready.length > 0 && h("p", { class: "theirs", role: "status" }, t("readyAgain", { names: namesOf(ready) })),
      row(!caught && (local || lobby) && button(t("rematch"), () => task.run(() => rematch(snapshot)), { id: "rematch", class: "primary" }), save),
      row(h("a", { id: "to-page", class: "button", href: page, target: "_blank" }, t("checkOnPage"))),
      local && [hint(t("localPage")), row(button(t("saveKey"), () => download(new Blob([`${operator}\n`]), "this-device.pub"), { id: "save-key" }))],
      !local && hint(t("tableHonesty")),
    ),
    Boolean(report?.rounds.length) && panel("scores", t("scoresTitle"), scoresView(snapshot), pastRoundsView(snapshot)),
    h("footer", {}, storageNote(), isDeleting && h("p", { role: "alert" }, t("deleteWarning")), row(button(t(isDeleting ? "deleteForGood" : "deleteGame"), isDeleting ? forget : () => setDeleting(true), { id: "delete" }))),
  );
}
