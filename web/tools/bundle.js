// Joins a page's modules into one readable script. The same sources always give the same bytes.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

export const WEB = fileURLToPath(new URL("..", import.meta.url));

/** @param {string} name */
export const source = (name) => readFileSync(`${WEB}${name}`, "utf8").replaceAll("\r\n", "\n");

/** The catalogue's groups whose keys the code spells out, so that a page need hold only those that it can say. */
const SPELLED_OUT = ["reasons", "inputs", "advice"];

/**
 * Keeps a page light: samples stay on one line, and catalogues lose the sentences that `code` never asks for.
 * @param {string} code @returns {import("esbuild").Plugin}
 */
const trimming = (code) => ({
  name: "trimming",
  setup({ onLoad }) {
    onLoad({ filter: /\.json$/ }, ({ path }) => ({ contents: `export default JSON.parse(${JSON.stringify(readFileSync(path, "utf8").trim())});` }));
    onLoad({ filter: /messages(-ar|[\\/]en)\.js$/ }, ({ path }) => {
      const text = readFileSync(path, "utf8");
      const groups = JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
      const isSaid = (/** @type {string} */ key) => code.includes(`"${key}"`) || key.startsWith("not_while_");
      for (const group of SPELLED_OUT) groups[group] = Object.fromEntries(Object.entries(groups[group]).filter(([key]) => isSaid(key)));
      return { contents: `export const catalogue = ${JSON.stringify(groups)};` };
    });
  },
});

/** esbuild drops most comments, but not those inside classes and objects. Each module keeps the line that names it. @param {string} code */
const withoutComments = (code) => code.replaceAll("/* @__PURE__ */ ", "").replace(/^ {3,}(?:\/\/.*|\/\*(?:(?!\*\/)[^])*\*\/)\n/gm, "");

/** @param {string} code */
const withTabs = (code) => code.replace(/^(?: {2})+/gm, (spaces) => "\t".repeat(spaces.length / 2 - 1));

/** Each bundled library's copyright, and the MIT licence, which they share. @param {string[]} paths Of the modules. */
function licencesOf(paths) {
  const libraries = [...new Set(paths.flatMap((path) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []))].sort();
  const texts = libraries.map((name) => source(`node_modules/${name}/LICENSE`));
  const terms = texts.map((text) => /Permission is hereby granted, free of charge[^]*/.exec(text)?.[0].trim());
  if (!terms.every(Boolean)) throw new Error("a bundled library is not under the MIT licence");
  const holders = libraries.map((name, i) => `${name}: ${texts[i].match(/^Copyright.*/gm)?.join("; ")}`);
  return `\nThis page holds these libraries, under the MIT licence.\n\n${holders.join("\n")}\n\n${terms[0]}\n`;
}

/** @param {string} entry */
export async function bundle(entry) {
  const joined = (/** @type {string} */ code) =>
    build({
      absWorkingDir: WEB,
      entryPoints: [entry],
      bundle: true,
      format: "iife",
      target: ["chrome95", "safari16"],
      // Preact's own build is minified.
      alias: { preact: "./node_modules/preact/src/index.js", "preact/hooks": "./node_modules/preact/hooks/src/index.js" },
      plugins: [trimming(code)],
      charset: "utf8",
      legalComments: "none",
      metafile: true,
      write: false,
    });
  const { outputFiles, metafile } = await joined((await joined("")).outputFiles[0].text);
  // Arabic stays readable, but invisible characters are spelled out for whoever audits the file.
  const escape = (/** @type {string} */ character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const script = `\n${withTabs(withoutComments(outputFiles[0].text)).replace(/[\u061c\u200b-\u200f\u202a-\u202e\u2066-\u2069]/g, escape)}`;
  if (/<\/script|<!--/i.test(script)) throw new Error(`${entry} holds text that would end its <script> element`);
  return { script, licences: licencesOf(Object.keys(metafile.inputs)) };
}
