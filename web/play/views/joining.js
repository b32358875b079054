// The ways to a seat: a new game, an operator's invite, and a seat copied from another device.
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";

import { SHAPES } from "../../src/hand/events.js";
import { button, Disclosure, hint, row } from "../../ui/dom.js";
import { isolate, t } from "../../ui/language.js";
import { keep, recall } from "../../ui/memory.js";
import { call } from "../background.js";
import { named, namesOf } from "../board.js";
import { askToPersist } from "../device.js";
import { adoptGuest, keepPhrase, openLobby } from "../lobbies.js";
import { gameFragment, go, lobbyFragment } from "../routes.js";
import { frame, troubleView, useTask, waitingView } from "./frame.js";
import { keepRules, lastRules, rulesChooser, rulesList } from "./house-rules.js";

/** @import { Child } from "../../ui/dom.js" */
/** @import { SeatId, Wishes } from "../types.js" */

const lastName = () => recall("name")[0] ?? "";

/** The address that led here is replaced, since it may hold a secret. @param {SeatId} id */
export function sitDown(id) {
  askToPersist();
  go(gameFragment(id), true);
}

/** Asks for a name and a phrase. @param {{action: string, local?: boolean, onSubmit: (wishes: Wishes) => Promise<unknown>, children?: Child}} props */
export function WishesForm({ action, local = false, onSubmit, children }) {
  const [wishes, setWishes] = useState({ name: lastName(), phrase: "" });
  const task = useTask();
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    const [name, phrase] = [wishes.name, wishes.phrase].map((text) => text.replace(/\s+/g, " ").trim());
    task.run(async () => {
      if (!SHAPES.name.fits(name)) throw { code: "bad_name" };
      if (!SHAPES.phrase.fits(phrase)) throw { code: "bad_phrase" };
      keep("name", [name]);
      await onSubmit({ name, phrase });
    });
  }
  const field = (/** @type {keyof Wishes} */ id) => [
    h("label", { for: id }, t(`wish.${id}`)),
    h("input", { id, type: "text", dir: "auto", autocomplete: "off", value: wishes[id], onInput: (event) => setWishes({ ...wishes, [id]: event.currentTarget.value }) }),
  ];
  return h(
    "form",
    { class: "panel", onSubmit: submit },
    field("name"),
    field("phrase"),
    hint(t("wish.why")),
    !local && hint(t("wish.public")),
    children,
    troubleView(task.trouble),
    row(h("button", { id: "go", class: "primary", "aria-disabled": task.busy }, action)),
  );
}

/** @param {{local: boolean}} props */
export function NewGame({ local }) {
  const [rules, setRules] = useState(() => lastRules(local));
  /** @param {Wishes} wishes */
  async function open(wishes) {
    keepRules(local, rules);
    if (local) return sitDown(await call("startLocal", { ...wishes, rules }));
    const { lobby, operator } = await openLobby(wishes.name, rules);
    keepPhrase(lobby, wishes.phrase);
    go(lobbyFragment(lobby, operator), true);
  }
  return frame(
    t(local ? "playComputers" : "playFriends"),
    h(WishesForm, { action: t(local ? "startGame" : "openTable"), local, onSubmit: open }, h(Disclosure, { id: "house-rules", title: t("rules.houseTitle"), build: () => rulesChooser(rules, local, setRules) })),
    hint(t(local ? "localProof" : "tableHonesty")),
  );
}

/** @param {Record<string, any>} rules @param {string} operator */
export const termsView = (rules, operator) => [
  hint(t("runBy", { name: isolate(operator.split("+").slice(0, 2).join("+")) })),
  h(Disclosure, { id: "house-rules", title: t("rules.houseTitle"), build: () => rulesList(rules) }),
];

/** @param {{link: string}} props */
export function Invited({ link }) {
  const [table, setTable] = useState(/** @type {any} */ (null));
  const task = useTask();
  const look = () =>
    task.run(async () => {
      const found = await call("preview", link);
      if (found.stored) sitDown(await call("join", link, { name: lastName(), phrase: "" }));
      else setTable(found);
    });
  useEffect(() => void look(), []);
  if (!table) return frame(t("invited"), task.trouble ? [troubleView(task.trouble), row(button(t("step.retry"), look))] : waitingView());
  if (table.taken) return frame(t("invited"), troubleView({ code: "seat_taken" }));
  const join = async (/** @type {Wishes} */ wishes) => sitDown(await call("join", link, { ...wishes, rules: table.rules }));
  return frame(
    t("invited"),
    table.seats.length > 0 && h("p", { class: "theirs" }, t("alreadyHere", { names: namesOf(named(table.seats)) })),
    h(WishesForm, { action: t("takeSeat"), onSubmit: join }, termsView(table.rules, table.operator), hint(t("joinIsFinal"))),
    hint(t("tableHonesty")),
  );
}

/** @param {{text: string}} props */
export function Adopt({ text }) {
  const task = useTask();
  const adopt = () =>
    task.run(async () => {
      const id = await call("adopt", text);
      adoptGuest(location.hash, id.game);
      sitDown(id);
    });
  useEffect(() => void adopt(), []);
  return frame(t("copySeat"), task.trouble ? [troubleView(task.trouble), row(button(t("step.retry"), adopt))] : waitingView());
}
