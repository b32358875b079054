// How to play, by this table's house rules, and the tips that teach a first game.
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";

import { drawCards } from "../../ui/cards.js";
import { button, Dialog, hint } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { keep, recall } from "../../ui/memory.js";
import { rulesList, USUAL_RULES } from "./house-rules.js";

/** @param {Record<string, any>} rules @param {boolean} atTable */
function rulesView(rules, atTable) {
  const say = (/** @type {(string | false)[]} */ ...keys) => keys.map((key) => key && h("p", {}, t(`rules.${key}`, rules)));
  const title = (/** @type {string} */ key) => h("h3", {}, t(`rules.${key}`));
  return [
    say("goal"),
    [title("meldsTitle"), say("set"), drawCards(["9S", "9H", "9C"]), say("run"), drawCards(["4D", "5D", "JK", "7D"]), say("values")],
    [title("turnTitle"), say("turn", "take", "dealer", "stock", rules.turn_seconds > 0 && "clock")],
    [title("openingTitle"), say("opening", rules.rising && "rising", "adding", rules.joker_swap && "swap")],
    [title("scoringTitle"), say("out", "hand", rules.hand_doubles && "doubles", !rules.hand_needs_bar && "handFree", "losers")],
    [title("controlsTitle"), say("touch", "keys")],
    atTable ? [title("houseTitle"), rulesList(rules)] : hint(t("rules.usual")),
  ];
}

/** @param {{label: string, rules?: Record<string, any>}} props */
export function RulesButton({ label, rules }) {
  const [isOpen, setOpen] = useState(false);
  return [
    button(label, () => setOpen(true), { id: "open-rules" }),
    isOpen && h(Dialog, { id: "rules", title: t("rulesTitle"), onClose: () => setOpen(false) }, rulesView(rules ?? USUAL_RULES, Boolean(rules))),
  ];
}

/** The tip for this moment. @param {import("../playing.js").Playing} playing */
function lessonsFor({ stage, view, turn }) {
  const isOpen = view.opened[view.seat];
  if (stage === "deal" || stage === "draw") return [stage, ...(view.discards.length > 3 ? ["take"] : [])];
  if (stage !== "lay") return [];
  return isOpen ? ["add"] : turn?.steps.length ? ["opening"] : ["meld", ...(view.hand.includes("JK") ? ["joker"] : []), "discard"];
}

/** Each tip is shown once. @param {{playing: import("../playing.js").Playing}} props */
export function Lesson({ playing }) {
  const [, redraw] = useState(0);
  const learnt = recall("lessons");
  const lesson = learnt.includes("all") ? undefined : lessonsFor(playing).find((name) => !learnt.includes(name));
  const note = (/** @type {string} */ name) => keep("lessons", [...recall("lessons"), name]);
  const learn = (/** @type {string} */ name) => {
    note(name);
    redraw((count) => count + 1);
  };
  useEffect(() => (lesson ? () => note(lesson) : undefined), [lesson]);
  if (!lesson) return null;
  return h(
    "aside",
    { id: "lesson" },
    h("p", { role: "status" }, t(`lesson.${lesson}`, { bar: playing.view.bar })),
    h("div", {}, button(t("gotIt"), () => learn(lesson), { id: "got-it", class: "primary" }), button(t("noTips"), () => learn("all"), { id: "no-tips" })),
  );
}
