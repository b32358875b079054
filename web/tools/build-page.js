// Builds the catalogue's modules, and then page/ into one self-contained, unminified file.
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { bundle, source, WEB } from "./bundle.js";

export const PAGE = `${WEB}fairdeal_web/verify.html`;

/** @param {string} text */
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** Where each language's catalogue goes. The package holds the English alone. */
export const CATALOGUES = { en: `${WEB}src/messages/en.js`, ar: `${WEB}ui/words/messages-ar.js` };

/** A catalogue as a module, since Node 20.0 and older browsers cannot import JSON. @param {string} language */
export function buildCatalogue(language) {
  const groups = JSON.parse(source(`../fairdeal/messages/${language}.json`));
  delete groups.about;
  const heading = `// Generated from fairdeal/messages/${language}.json by \`npm run page\`. Do not edit.`;
  return `${heading}\nexport const catalogue = ${JSON.stringify(groups, null, 2)};\n`;
}

export async function buildPage() {
  const { script, licences } = await bundle("page/main.js");
  const style = `\n${source("ui/style.css")}\n${source("page/style.css")}`;
  const policy = [
    "default-src 'none'",
    `script-src ${hash(script)}`,
    `style-src ${hash(style)}`,
    "worker-src blob:",
    "connect-src 'self'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  /** @type {Record<string, string>} */
  const parts = { policy, style, script, licences };
  return source("page/index.html").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [language, path] of Object.entries(CATALOGUES)) writeFileSync(path, buildCatalogue(language));
  writeFileSync(PAGE, await buildPage());
}
