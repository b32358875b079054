// Builds the catalogue's modules, and then page/ and play/, each into one self-contained, unminified file.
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

/** @param {string} folder @param {string[]} allowed What its policy lets it load, beside its own script and style. */
async function buildHtml(folder, allowed) {
  const { script, licences } = await bundle(`${folder}/main.js`);
  const style = `\n${source("ui/style.css")}\n${source(`${folder}/style.css`)}`.replace(/^\/\*.*\*\/\n/gm, "");
  const policy = ["default-src 'none'", `script-src ${hash(script)}`, `style-src ${hash(style)}`, ...allowed, "base-uri 'none'", "form-action 'none'"].join("; ");
  /** @type {Record<string, string>} */
  const parts = { policy, style, script, licences };
  return source(`${folder}/index.html`).replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
}

export const buildPage = () => buildHtml("page", ["worker-src blob:", "connect-src 'self'", "img-src data:"]);

/** Each file by its path. The service worker changes with the table, which is how a browser learns of a new one. */
export async function buildTable() {
  const html = await buildHtml("play", ["worker-src blob: 'self'", "connect-src 'self'", "img-src 'self'", "manifest-src 'self'"]);
  return { [`${WEB}fairdeal_web/play.html`]: html, [`${WEB}fairdeal_web/play-sw.js`]: source("play/service-worker.js").replace("{{hash}}", hash(html).slice(1, -1)) };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [language, path] of Object.entries(CATALOGUES)) writeFileSync(path, buildCatalogue(language));
  writeFileSync(PAGE, await buildPage());
  for (const [path, text] of Object.entries(await buildTable())) writeFileSync(path, text);
}
