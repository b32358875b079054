// A private table before its game: the link to send, who has come, and the start.
import { h } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { Invite } from "../../src/client/invite.js";
import { SEATS } from "../../src/hand/cards.js";
import { button, CopyLink, Disclosure, hint, panel, row } from "../../ui/dom.js";
import { isolate, t } from "../../ui/language.js";
import { call } from "../background.js";
import { namesOf } from "../board.js";
import { keepPhrase, phraseFor, readLobby, tellLobby } from "../lobbies.js";
import { go, lobbyFragment, server } from "../routes.js";
import { frame, qrView, troubleView, useTask, waitingView } from "./frame.js";
import { sitDown, termsView, WishesForm } from "./joining.js";

/** @typedef {import("../lobbies.js").Lobby} State */

const POLL_MS = 1500;
/** Asking again cannot mend these. */
const FINAL = ["no_such_lobby", "no_such_route", "tables_closed", "other_key", "cut_link"];

/** Keeps asking, and takes the seat as soon as the game opens. @param {string} lobby @param {string} operator The key in the link. */
function useLobby(lobby, operator) {
  const [state, setState] = useState(/** @type {State | null} */ (null));
  const [trouble, setTrouble] = useState(/** @type {any} */ (null));
  const agreed = useRef(/** @type {State["rules"] | null} */ (null));
  const askNow = useRef(() => {});
  useEffect(() => {
    let isOn = true;
    async function ask() {
      if (!/^[!-~]+\+[0-9a-f]{8}\+.{44}$/.test(operator)) throw { code: "cut_link" };
      const answer = await readLobby(lobby);
      if (answer.operator !== operator) throw { code: "other_key" };
      agreed.current ??= answer.rules;
      if (!isOn) return;
      setState(answer);
      if (!answer.you) return;
      const { link } = new Invite({ ...answer.you, server: server(), token: answer.you.invite, operator });
      const name = answer.guests.find(({ you }) => you)?.name ?? "";
      const seat = await call("join", link, { name, phrase: phraseFor(lobby), rules: agreed.current, lobby });
      if (isOn) sitDown(seat);
    }
    (async () => {
      while (isOn) {
        const pause = new Promise((resolve) => setTimeout((askNow.current = () => resolve(null)), POLL_MS));
        const failure = await ask().then(() => null, (error) => error);
        setTrouble(failure);
        if (FINAL.includes(failure?.code)) return;
        await pause;
      }
    })();
    return () => void (isOn = false);
  }, []);
  /** @type {(action: "guests" | "remove" | "start", body: object) => Promise<void>} */
  const tell = (action, body) => tellLobby(lobby, action, body).then(() => askNow.current());
  return { state, trouble, tell };
}

/** @param {State} state @param {((seat: number) => void) | null} remove */
function guestsView({ guests }, remove) {
  const items = SEATS.map((seat) => {
    const guest = guests.find((other) => other.seat === seat);
    if (!guest) return h("li", {}, h("span", { class: "hint" }, t("emptySeat")));
    const tags = [guest.you && "you", guest.host && "host", !guest.ready ? "notReady" : !guest.here && "notHere"].map((tag) => tag && h("span", { class: "tag" }, t(`tag.${tag}`)));
    return h("li", { class: "guest" }, h("strong", { class: "theirs" }, isolate(guest.name), tags), remove && !guest.you && button(t("remove"), () => remove(seat)));
  });
  return h("ul", { id: "guests", class: "things", "aria-live": "polite" }, items);
}

/** @param {string} link @param {boolean} isFirst Whether sending it is the thing to do now. */
const invitationView = (link, isFirst) =>
  panel(
    "invitation",
    t("sendLink"),
    "share" in navigator && row(button(t("shareLink"), () => navigator.share({ text: t("comePlay"), url: link }).catch(() => {}), { class: isFirst ? "primary" : "" })),
    h(CopyLink, { id: "link", link }),
    /^(localhost|127\.|\[::1)/.test(location.host) && hint(t("loopback")),
    h(Disclosure, { id: "qr", title: t("qr"), build: () => qrView(link) }),
  );

/** @param {{lobby: string, operator: string}} props */
export function Lobby({ lobby, operator }) {
  const { state, trouble, tell } = useLobby(lobby, operator);
  const task = useTask();
  const title = t("privateTable");
  if (!state || FINAL.includes(trouble?.code)) return frame(title, troubleView(trouble) || waitingView());
  const { guests, rules, number, last } = state;
  const me = guests.find(({ you }) => you);
  if (state.you) return frame(title, troubleView(trouble), waitingView(t("takingSeat")));
  const missing = last?.outcome === "no_show" && state.state === "waiting" && h("p", { id: "no-show", class: "warning" }, t("noShow", { names: namesOf(last.missing.map((name) => ({ name }))) }));
  if (!me) {
    const comeIn = (/** @type {import("../types.js").Wishes} */ { name, phrase }) => {
      keepPhrase(lobby, phrase);
      return tell("guests", { name });
    };
    const closed = state.state === "playing" ? "lobby_playing" : guests.length === SEATS.length && "lobby_full";
    return frame(
      title,
      troubleView(trouble),
      missing,
      h("p", { class: "theirs" }, t("alreadyHere", { names: namesOf(guests) })),
      closed ? troubleView({ code: closed }) : h(WishesForm, { action: t("comeIn"), onSubmit: comeIn }, termsView(rules, operator)),
      hint(t("tableHonesty")),
    );
  }
  const computers = SEATS.length - guests.filter(({ ready }) => ready).length;
  const isWaiting = guests.some(({ ready }) => !ready);
  const act = (/** @type {Parameters<typeof tell>} */ ...args) => task.run(() => tell(...args));
  const leave = () => task.run(() => tell("remove", { seat: me.seat }).then(() => go("")));
  const next = !me.ready
    ? row(button(t("rematch"), () => act("guests", { name: me.name }), { id: "ready", class: "primary" }))
    : me.host
      ? row(button(t(isWaiting ? "startWithout" : computers > 0 ? "startWith" : "startGame", { count: computers }), () => act("start", { number }), { id: "start", class: guests.length > 1 && !isWaiting ? "primary" : "", "aria-disabled": task.busy }))
      : h("p", { role: "status" }, t("waitingForHost"));
  const isInviting = me.host && number === 0;
  const invitation = invitationView(location.origin + location.pathname + lobbyFragment(lobby, operator), isInviting);
  return frame(
    title,
    troubleView(task.trouble ?? trouble),
    missing,
    isInviting && invitation,
    panel("lobby", t("whoIsHere"), guestsView(state, me.host ? (seat) => act("remove", { seat }) : null), me.ready && isWaiting && hint(t("waitingForAll")), next, hint(t("stayHere"))),
    !isInviting && invitation,
    h("section", { class: "panel" }, termsView(rules, operator), row(button(t("leaveLobby"), leave, { id: "leave" }))),
  );
}
