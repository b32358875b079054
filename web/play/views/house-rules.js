// The house rules: choosing them, and saying them.
import { h } from "preact";

import { chooser } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { keep, recall } from "../../ui/memory.js";

/** @typedef {Record<string, any>} Rules */

/** Each rule's values, the usual one first. @type {Record<string, (number | boolean)[]>} */
const VALUES = {
  rounds: [5, 3, 7],
  opening: [51, 71, 91],
  rising: [true, false],
  joker_points: [30, 15],
  hand_doubles: [true, false],
  joker_swap: [false, true],
  hand_needs_bar: [true, false],
  turn_seconds: [0, 60, 15, 30, 120, 300],
};

/** With friends there is always a clock, so that nobody holds the others up. @param {string} name @param {boolean} local */
const valuesOf = (name, local) => VALUES[name].filter((value) => local || value !== 0);

export const USUAL_RULES = Object.fromEntries(Object.keys(VALUES).map((name) => [name, VALUES[name][0]]));

/** Those chosen last time, as far as they are allowed here. @param {boolean} local @returns {Rules} */
export function lastRules(local) {
  const kept = recall("rules");
  return Object.fromEntries(Object.keys(VALUES).map((name) => [name, valuesOf(name, local).find((value) => kept.includes(`${local} ${name} ${value}`)) ?? valuesOf(name, local)[0]]));
}

/** @param {boolean} local @param {Rules} rules */
export const keepRules = (local, rules) =>
  keep("rules", [...recall("rules").filter((line) => !line.startsWith(`${local} `)), ...Object.entries(rules).map(([name, value]) => `${local} ${name} ${value}`)]);

/** @param {string} name @param {number | boolean} value */
function valueText(name, value) {
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  return name === "turn_seconds" && value === 0 ? t("noClock") : String(value);
}

/** @param {Rules} rules @param {boolean} local @param {(rules: Rules) => void} onChange */
export const rulesChooser = (rules, local, onChange) =>
  Object.keys(VALUES).map((name) => {
    const values = [...valuesOf(name, local)].sort((a, b) => (typeof a === "boolean" ? Number(b) - Number(a) : Number(a) - Number(b)));
    const list = chooser(name, t(`rule.${name}`), values.map((value) => valueText(name, value)), values.indexOf(rules[name]), (i) => onChange({ ...rules, [name]: values[i] }));
    return h("label", { class: "setting" }, t(`rule.${name}`), list);
  });

/** @param {Rules} rules */
export const rulesList = (rules) => h("dl", { class: "house-rules" }, Object.keys(VALUES).map((name) => [h("dt", {}, t(`rule.${name}`)), h("dd", {}, valueText(name, rules[name]))]));
