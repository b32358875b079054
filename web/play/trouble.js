// Whatever went wrong, as a sentence for a player.
import { cardsText } from "../ui/cards.js";
import { asSentence, PageFormatter } from "../ui/formatter.js";
import { t } from "../ui/language.js";
import { tableEn } from "../ui/words/table-en.js";

/** @param {any} trouble A `Trouble` from the worker, a `Fault` of the rules, or a refusal of the server's. */
export function troubleText({ kind, code, reason, facts = {} }) {
  const own = [`trouble.${reason}`, `trouble.${code}`].find((key) => key in tableEn);
  if (own) return t(own, { ...facts, cards: cardsText([facts.cards ?? facts.card ?? []].flat().map(String)) });
  if (kind === "storage") return t("trouble.storage");
  if (reason) return asSentence(new PageFormatter().say(kind === "input" ? "inputs" : "reasons", reason, facts));
  return t(kind === "service" ? "trouble.service" : "trouble.bug");
}
