// The first screen: ways to play, games in progress, past games and the player's luck over them.
import { h } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";

import { button, hint, panel, row } from "../../ui/dom.js";
import { dateText, t } from "../../ui/language.js";
import { gauge, luck } from "../../ui/luck.js";
import { pointsText } from "../../ui/seats.js";
import { call } from "../background.js";
import { named, namesOf } from "../board.js";
import { device } from "../device.js";
import { lastLobby, tablesAreOpen } from "../lobbies.js";
import { gameFragment, go, lobbyFragment, routeOf } from "../routes.js";
import { frame, storageNote, troubleView } from "./frame.js";
import { RulesButton } from "./rules.js";

/** @import { Summary } from "../types.js" */

/** Listing starts a check of the ledger for unsettled games. By these times it has found them, or had its fair wait. */
const RELIST_MS = [3000, 20_000];
const PAGE_OF_GAMES = 20;

/** @param {Summary["ledger"]} ledger */
const isDoubtful = ({ state, earlierOrigin }) => state === "left_out" || earlierOrigin !== null;

/** @param {Summary} summary */
function gameItem(summary) {
  const { seat, seats, at, state, round, rounds, totals, winners, verdict, local, ledger } = summary;
  const result = state === "ended" ? t(winners.includes(seat) ? "list.won" : "list.lost", { points: pointsText(totals[seat]) }) : t(state === "aborted" && round === 0 ? "list.neverBegan" : `list.state.${state}`, { round: Math.max(round, 1), rounds });
  const shown = state === "caught" ? "violation" : round > 0 && state !== "lost" && verdict;
  const content = [
    h("span", { class: "theirs" }, h("strong", {}, result), h("small", {}, namesOf(named(seats).filter((other) => other.seat !== seat))), h("small", {}, dateText(at), local && `${t("comma")}${t("list.local")}`), isDoubtful(ledger) && h("small", { class: "warning" }, t(ledger.state === "left_out" ? "list.leftOut" : "list.originChanged"))),
    shown && state !== "playing" && h("span", { class: `status ${shown}` }, t(`badge.${shown}`)),
  ];
  return h("li", {}, button(content, () => go(gameFragment(summary))));
}

/** @param {{games: Summary[]}} props */
function Luck({ games }) {
  const hands = games.flatMap(({ dealt }) => dealt);
  const { dealt, expected, few, chance } = useMemo(() => luck(hands), [games]);
  if (hands.length === 0) return null;
  return panel(
    "luck",
    t("yourLuck"),
    hint(t("luckOver", { count: hands.length })),
    gauge(t("luckGot", { count: dealt }), dealt, t("luckChance", { count: expected.toFixed(1) }), expected, Math.max(dealt, expected)),
    hint(t(few ? "luckFewDeals" : "luckManyDeals", { percent: (100 * chance).toLocaleString("en", { maximumSignificantDigits: 2 }) })),
  );
}

/** An installed table has no address bar, and on an iPhone links do not open it. */
function PasteLink() {
  const [isWrong, setWrong] = useState(false);
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    const text = /** @type {HTMLInputElement} */ (document.getElementById("pasted")).value.replace(/\p{Cf}/gu, "");
    const [, host, fragment] = /https?:\/\/([^/\s]+)\S*?(#\S+)/.exec(text) ?? [];
    if (host === location.host && routeOf(fragment).screen !== "home") go(fragment);
    else setWrong(true);
  }
  const field = h("input", { id: "pasted", type: "text", dir: "auto", autocomplete: "off", placeholder: t("pasteLink"), "aria-label": t("pasteLink") });
  return h("form", { onSubmit: submit }, row(field, h("button", {}, t("openLink"))), isWrong && troubleView({ code: "not_a_link" }));
}

export function Home() {
  const [games, setGames] = useState(/** @type {Summary[]} */ ([]));
  const [trouble, setTrouble] = useState(null);
  const [isOpen, setOpen] = useState(/** @type {boolean | null} */ (null));
  const [listed, setListed] = useState(PAGE_OF_GAMES);
  const [lobby, setLobby] = useState(/** @type {import("../lobbies.js").Lobby | null} */ (null));
  useEffect(() => {
    lastLobby().then(setLobby);
    const list = () => call("games").then(setGames, setTrouble);
    list();
    tablesAreOpen().then(setOpen, () => {});
    const timers = RELIST_MS.map((delay) => setTimeout(list, delay));
    return () => timers.forEach(clearTimeout);
  }, []);
  const [playing, past] = [games.filter(({ state }) => state === "playing"), games.filter(({ state }) => state !== "playing")];
  return frame(
    null,
    troubleView(trouble),
    games.some(({ ledger }) => isDoubtful(ledger)) && h("p", { id: "ledger-warning", class: "warning" }, t("seeMarkedGames")),
    lobby?.state === "waiting" && row(button(h("span", { class: "theirs" }, t("backToLobby", { names: namesOf(lobby.guests) })), () => go(lobbyFragment(lobby.lobby, lobby.operator)), { id: "to-lobby" })),
    playing.length > 0 && panel("playing", t("carryOn"), h("ul", { class: "games" }, playing.map(gameItem))),
    h(
      "section",
      { class: "panel ways" },
      h("p", {}, t("pitch")),
      button(t("playComputers"), () => go("#new=local"), { id: "new-local", class: "primary" }),
      isOpen === false ? hint(t("trouble.tables_closed")) : button(t("playFriends"), () => go("#new=friends"), { id: "new-friends", class: "primary" }),
      h(RulesButton, { label: t("rulesTitle") }),
      h(PasteLink, {}),
    ),
    past.length > 0 &&
      panel("past", t("pastGames"), h("ul", { class: "games" }, past.slice(0, listed).map(gameItem)), past.length > listed && row(button(t("more"), () => setListed(listed + PAGE_OF_GAMES)))),
    h(Luck, { games }),
    h(
      "footer",
      {},
      device.install && row(button(t("install"), device.install, { id: "install" })),
      h("p", { id: "offline", "data-ready": device.offline }, t(device.offline ? "worksOffline" : isSecureContext ? "notSavedYet" : "noTls")),
      games.length > 0 && storageNote(),
      h("p", {}, t("tableHonesty")),
    ),
  );
}
