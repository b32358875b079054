// One game, from waiting for the others to its verdict: picks the screen for each moment.
import { h } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { SEATS } from "../../src/hand/cards.js";
import { button, Dialog, hint, panel, row } from "../../ui/dom.js";
import { isolate, ltr, t } from "../../ui/language.js";
import { nameOf } from "../../ui/seats.js";
import { call, watch } from "../background.js";
import { boardAt, rulesOf, seatsOf } from "../board.js";
import { lobbyOfCopy } from "../lobbies.js";
import { usePacing } from "../pacing.js";
import { go, lobbyFragment } from "../routes.js";
import { Ending } from "./ending.js";
import { frame, storageNote, troubleView, waitingView } from "./frame.js";
import { roundView, scoresView } from "./scores.js";
import { Clock } from "./seats.js";
import { CardTable } from "./table.js";

/** @import { SeatId, Snapshot } from "../types.js" */

/** Who has sat down, and who has added their part to the shuffle. @param {Snapshot} snapshot */
function gatheringView({ events, connection, trouble, lock, lobby }) {
  const seats = seatsOf(events);
  const items = SEATS.map((seat) => {
    const taken = seats.find((entry) => entry.seat === seat);
    const isDone = taken && (!lock || taken.policy || events.some((event) => event.type === "reveal" && event.seat === seat));
    return h("li", {}, h("strong", { class: "theirs" }, taken ? nameOf(seats, seat) : t("seatToCome")), h("span", { class: `status ${isDone ? "confirmed" : "none"}` }, t(isDone ? "tag.here" : "tag.waiting")));
  });
  return frame(
    t("game"),
    troubleView(trouble ?? (connection === "reconnecting" ? { code: "reconnecting" } : null)),
    panel("gathering", t(lock ? "mixing" : "gathering"), h("ul", { class: "things" }, items), hint(t("stayHere")), lobby && hint(t("noShowSoon"))),
  );
}

/** The button that goes on, with the clock if the player's turn has already begun. @param {Snapshot} snapshot @param {string} word @param {() => void} goOn */
const onward = ({ due, deadline, local }, word, goOn) =>
  h("div", { class: "row onward" }, button([t(word), due && !local && deadline !== null && h(Clock, { deadline })], goOn, { id: "go-on", class: "primary" }));

/** @param {Snapshot} snapshot @param {() => void} goOn */
function lockDialog(snapshot, goOn) {
  const { events, seat, lock, local } = snapshot;
  const phrase = events.flatMap((event) => (event.type === "reveal" && event.seat === seat ? event.phrase : []))[0];
  return h(
    Dialog,
    { id: "lock", title: t("locked"), onClose: goOn },
    h("p", {}, t("lockedWhy")),
    phrase && h("p", { class: "theirs" }, t("lockedPhrase", { phrase: isolate(phrase) })),
    h("p", {}, t(local ? "fingerprint" : "fingerprintShared"), h("strong", { class: "fingerprint" }, ltr(lock?.slice(0, 12).replace(/.{4}(?!$)/g, "$& ") ?? ""))),
    h("p", {}, t("rules.goal", /** @type {any} */ (rulesOf(events)))),
    local ? hint(t("localProof")) : storageNote(),
    onward(snapshot, "dealCards", goOn),
  );
}

/** @param {{snapshot: Snapshot, setPaused: (isPaused: boolean) => void}} props */
function Seated({ snapshot, setPaused }) {
  const { events, seat, report, caught, connection, lobby, operator } = snapshot;
  const { shown, stop, goOn } = usePacing(events, seat);
  const board = useMemo(() => boardAt(events, shown, seat), [shown]);
  const lastHand = useRef(/** @type {string[]} */ ([]));
  // Against computers the clock waits while there is something to read.
  useLayoutEffect(() => setPaused(snapshot.local && rulesOf(events).turn_seconds > 0 && stop !== null), [stop]);
  const isOver = ["end", "abort"].includes(events[shown].type);
  const neverBegan = isOver && board.round === 0 && !caught;
  // The others are back in the lobby, where the host can start a new game.
  useEffect(() => void (neverBegan && lobby && Date.now() - events[shown].at < 600_000 && go(lobbyFragment(lobby, operator), true)), [neverBegan]);

  if (isOver || caught || !["ok", "reconnecting"].includes(connection)) return h(Ending, { snapshot });
  if (board.round === 0 && stop !== "lock" && !events.some(({ type }) => type === "deal")) return gatheringView(snapshot);
  const scored = report?.rounds[board.round - 1];
  lastHand.current = scored?.left[seat] ?? (snapshot.hand?.length ? snapshot.hand : lastHand.current);
  const isLast = board.round === rulesOf(events).rounds;
  return [
    h(CardTable, { snapshot, board, held: board.round === 0 ? [] : lastHand.current, isDue: snapshot.due && shown === events.length - 1 }),
    stop === "lock" && lockDialog(snapshot, goOn),
    stop === "score" &&
      h(
        Dialog,
        { key: shown, id: "round-end", title: t("roundOver", { round: board.round }), onClose: goOn },
        roundView(snapshot, board.round),
        scoresView(snapshot, board.round),
        onward(snapshot, isLast ? "seeResult" : "nextRound", goOn),
      ),
  ];
}

/** @param {{id: SeatId}} props */
export function Game({ id }) {
  const [snapshot, setSnapshot] = useState(/** @type {Snapshot | null} */ (null));
  const [trouble, setTrouble] = useState(null);
  const [isPaused, setPaused] = useState(false);
  useLayoutEffect(() => {
    if (isPaused) return setSnapshot((last) => last && { ...last, deadline: null });
    watch(id, setSnapshot).catch(setTrouble);
    return () => void call("unwatch");
  }, [isPaused]);
  if (snapshot) return h(Seated, { snapshot: { ...snapshot, lobby: snapshot.lobby ?? lobbyOfCopy(id.game) }, setPaused });
  return frame(t("game"), trouble ? [troubleView(trouble), row(button(t("step.retry"), () => location.reload()))] : waitingView());
}
