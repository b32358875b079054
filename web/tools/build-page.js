// Builds page/ into one self-contained, unminified file. The same sources always give the same bytes.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const WEB = fileURLToPath(new URL("..", import.meta.url));
export const PAGE = `${WEB}fairdeal_web/verify.html`;

/** @param {string} name */
const source = (name) => readFileSync(`${WEB}page/${name}`, "utf8").replaceAll("\r\n", "\n");

/** @param {string} text */
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** @param {string} entry @param {"esm" | "iife"} format */
async function bundle(entry, format) {
  const { outputFiles } = await build({
    absWorkingDir: WEB,
    entryPoints: [`page/${entry}`],
    bundle: true,
    format,
    target: "es2022",
    charset: "utf8",
    write: false,
  });
  // Arabic stays readable, but invisible characters are spelled out for whoever audits the file.
  const escape = (/** @type {string} */ character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const code = outputFiles[0].text.replace(/[\u061c\u200b-\u200f\u202a-\u202e\u2066-\u2069]/g, escape);
  if (/<\/script|<!--/i.test(code)) throw new Error(`${entry} holds text that would end its <script> element`);
  return `\n${code}`;
}

export async function buildPage() {
  const [script, worker] = await Promise.all([bundle("main.js", "esm"), bundle("worker.js", "iife")]);
  const style = `\n${source("style.css")}`;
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
  const parts = { policy, style, script, worker };
  return source("index.html").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(PAGE, await buildPage());
