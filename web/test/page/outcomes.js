// What the page makes of things that it is given, without a browser.
import { render } from "preact-render-to-string";

import { adding, NOTHING } from "../../page/given.js";
import { outcomeOf } from "../../page/outcome.js";
import { recognise } from "../../page/recognise.js";
import { setLanguage } from "../../ui/language.js";
import { inputsOf } from "../support/conformance.js";

export const file = (data, name = "picked.json") => ({ data, name, from: "file" });
export const typed = (data) => ({ data, name: "", from: "typed" });
export const fromSite = (data) => ({ data, name: "", from: "site" });

/** Each batch is given at one time, after the one before. */
export async function givenAfter(...batches) {
  let given = NOTHING;
  for (const batch of batches) given = adding(given, (await Promise.all([batch].flat().map(recognise))).flat());
  return given;
}

/** As on a site that lists `keys`. */
export async function resultOf(given, keys) {
  const outcome = await outcomeOf({ ...given, keys }, () => {});
  const trust = { sources: new Map(keys.map((key) => [key, "site"])), site: keys, familiar: keys, dropped: [], siteDown: false };
  return { ...outcome, trust, sample: false, frozen: false, page: "https://a.example/verify", things: given.things };
}

export const resultFor = async ({ data, keys, receipts, witnesses = [] }) =>
  resultOf(await givenAfter([data, receipts, ...witnesses].filter((each) => each !== undefined).map((each) => file(each))), keys);

/** A published case. The browser's FileReader is what decodes UTF-16. */
export function caseOf(name) {
  const [bytes, options] = inputsOf(name);
  const utf16 = /utf16-(..)/.exec(name);
  return { data: utf16 ? new TextDecoder(`utf-16${utf16[1]}`).decode(bytes) : bytes, ...options };
}

/** The whole page for a result, with the replay open at `place`. */
export async function htmlOf(result, language, place = { round: null, step: null }) {
  globalThis.location ??= new URL(result.page);
  globalThis.navigator ??= {};
  const { pageView } = await import("../../page/views/page.js");
  setLanguage(language);
  const html = render(pageView({ given: { ...NOTHING, game: result.report.game, things: result.things }, screen: { result }, place }));
  setLanguage("en");
  return html;
}
