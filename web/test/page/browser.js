// Chromium, and pages that fail their test on a script error, a CSP violation or a request to anywhere else.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

import { PAGE } from "../../tools/build-page.js";

export const FROM_DISK = pathToFileURL(PAGE).href;
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

const executablePath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
if (!executablePath && process.env.TESTS_NEED_EVERYTHING) throw new Error("chromium is not on PATH");
export const skip = !executablePath && "chromium is not on PATH";

const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"];
let launched;
after(async () => (await launched)?.close());

/**
 * Runs `use` on a page at `url`, in a fresh profile. `prepare` runs before the page loads.
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions & {prepare?: (page: import("playwright-core").Page) => unknown}} options
 * @param {(page: import("playwright-core").Page) => Promise<void>} use
 */
export async function visit(url, { prepare, ...options }, use) {
  launched ??= chromium.launch({ executablePath, args });
  const context = await (await launched).newContext({ locale: "en-GB", ...PHONE, ...options });
  const complaints = [];
  const own = url.startsWith("file:") ? url.split("#")[0] : `${new URL(url).origin}/`;
  context.on("request", (request) => {
    if (!request.url().startsWith(own) && !/^(blob|data):/.test(request.url())) complaints.push(`requested ${request.url()}`);
  });
  try {
    const page = await context.newPage();
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error" && !message.text().startsWith("Failed to load resource")) complaints.push(message.text());
    });
    await prepare?.(page);
    await page.goto(url);
    await use(page);
    assert.deepEqual(complaints, []);
  } finally {
    await context.close();
  }
}

/** Axe finds nothing serious, nothing is wider than the screen, and no word or fact is missing. */
export async function assertUsable(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page scrolls sideways");
  assert.doesNotMatch(await page.innerText("body"), /undefined|NaN|\[object|\{\w+\}/);
}

export const verdictOf = (page) => page.getAttribute("#verdict", "data-verdict");
export const statusesOf = (page) => page.locator("#lines li").evaluateAll((items) => items.map((item) => item.dataset.status));

/** Picks a file. `content` is text or bytes. */
export const pick = (page, field, content) =>
  page.setInputFiles(field, { name: "picked.json", mimeType: "application/json", buffer: Buffer.from(content) });

export async function enterKey(page, key) {
  await page.locator("#key-box").evaluate((box) => (box.open = true));
  await page.fill("#key", key);
  await page.click("#use-key");
}

/** Saves the picture, and returns all the text that is drawn on it. */
export async function pictureText(page) {
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    globalThis.drawn = "";
    CanvasRenderingContext2D.prototype.fillText = function (...args) {
      globalThis.drawn += args[0];
      fillText.apply(this, args);
    };
  });
  assert.equal((await saved(page, "#save-picture")).toString("latin1", 1, 4), "PNG");
  return page.evaluate(() => globalThis.drawn);
}

/** Clicks, and returns the bytes that the page saves. */
export async function saved(page, selector) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return readFileSync(await download.path());
}
