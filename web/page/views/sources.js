// What the check is made from: each file, and the keys. Anything that the player gave can be taken away again.
import { h } from "preact";

import { button, download, hint, panel, row } from "../../ui/dom.js";
import { isolate, t } from "../../ui/language.js";
import { open, recheck, remove, update } from "../state.js";
import { areRemembered, forgetKeys, remember, remembersKeys } from "../trust.js";
import { keySentences, keysUsed } from "../wording.js";

/** @import { Given, Thing } from "../given.js" */

/** @param {Thing} thing */
function thingView(thing) {
  const { kind, from, name, hasEvidence } = thing;
  const what = t(from === "site" ? "thing.site" : hasEvidence ? "thing.evidence" : `thing.${kind}`);
  const where = from === "link" ? t("thing.link") : from === "file" && isolate(name);
  return h("li", {}, h("span", { class: "theirs" }, what, h("small", {}, where)), from !== "site" && button(t("remove"), () => remove(thing)));
}

/** @param {string[]} keys */
export function rememberTick(keys) {
  function onChange(/** @type {Event} */ event) {
    remember(keys, /** @type {HTMLInputElement} */ (event.target).checked);
    update();
  }
  return h("label", { class: "tick" }, h("input", { id: "remember", type: "checkbox", checked: areRemembered(keys), onChange }), t("remember"));
}

function forget() {
  forgetKeys();
  recheck();
}

/** @param {Given} given @param {import("../types.js").AnyResult} [result] */
export function sourcesView({ game, things, keys, witnesses }, result) {
  const isSample = things[0]?.from === "sample";
  const used = result ? keysUsed(result) : keys;
  const listed = things.filter(({ from }, i) => from !== "site" || things.findIndex((other) => other.from === "site") === i);
  const buttons = [
    used.length > 0 && result && !isSample && button(t("saveKey"), () => download(new Blob([`${used.join("\n")}\n`]), "operator.pub"), { id: "save-key" }),
    keys.length > 0 && button(t("step.dropKey"), () => recheck({ keys: [] }), { id: "drop-key" }),
    witnesses.length > 0 && button(t("step.dropWitnesses"), () => recheck({ witnesses: [] }), { id: "drop-witnesses" }),
    remembersKeys() && button(t("forget"), forget, { id: "forget" }),
    (game !== null || things.length > 0) && button(t("closeGame"), () => open([]), { id: "close-game" }),
  ];
  if (!buttons.some(Boolean)) return null;
  return panel(
    "sources",
    t("sourcesTitle"),
    !isSample && listed.length > 0 && h("ul", { class: "things" }, listed.map(thingView)),
    game !== null && h("p", {}, t("gameId"), h("code", {}, game)),
    h("div", { id: "key-used" }, (result ? keySentences(result) : keys.length > 0 ? [t("keyEntered")] : []).map((sentence) => h("p", {}, sentence)), used.map((key) => h("code", {}, key))),
    witnesses.length > 0 && h("p", {}, t("witnessesEntered"), witnesses.map((key) => h("code", {}, key))),
    result?.trust.siteDown && hint(t("key.siteDown")),
    keys.length > 0 && !isSample && [!result && rememberTick(keys), hint(t("keyHint"))],
    row(...buttons),
  );
}
