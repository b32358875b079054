// Chromium, and pages that fail their test on a script error, a CSP violation or a request to anywhere else.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import axe from "axe-core";
import jsQR from "jsqr";
import { chromium } from "playwright-core";

import { PAGE } from "../../tools/build-page.js";

export const FROM_DISK = pathToFileURL(PAGE).href;
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

/** A program's path, if it is installed. */
export function onPath(name) {
  const path = process.env.PATH.split(delimiter).map((folder) => join(folder, name)).find(existsSync);
  if (!path && process.env.TESTS_NEED_EVERYTHING) throw new Error(`${name} is not on PATH`);
  return path;
}

const executablePath = onPath("chromium");
export const skip = !executablePath && "chromium is not on PATH";

/** A name for loopback that is no secure context, as a LAN address without TLS is not. */
export const LAN_HOST = "phone-lan.test";

const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run", "--no-proxy-server", `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`];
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

/** The page takes its answer away as soon as it is given anything, so the next one is the new one. */
const answered = (page) => page.locator("#progress").waitFor({ state: "detached" });

/** Chooses files together. Each is text, bytes, or `{name, content}`. */
export async function pick(page, ...contents) {
  const file = (each) => ({ name: each.name ?? "picked.json", mimeType: "application/json", buffer: Buffer.from(each.content ?? each) });
  await page.setInputFiles("#files", contents.filter(Boolean).map(file));
  await answered(page);
}

export async function type(page, text) {
  await page.fill("#text", text);
  await page.press("#text", "Enter");
  await answered(page);
}

export async function press(page, selector) {
  await page.click(selector);
  await answered(page);
}

/** Closes any open game, gives the page a record with its keys and receipts, and returns the verdict. */
export async function give(page, { data, keys, receipts }) {
  if (await page.isVisible("#close-game")) await press(page, "#close-game");
  await pick(page, data, receipts, keys.join("\n"));
  return verdictOf(page);
}

/** The whole of each is on the screen, with no scrolling. */
export async function assertOnScreen(page, ...selectors) {
  const { width, height } = page.viewportSize();
  for (const selector of selectors) {
    const boxes = await page.locator(selector).evaluateAll((elements) => elements.map((element) => element.getBoundingClientRect().toJSON()));
    assert.ok(boxes.length > 0, `there is no ${selector}`);
    for (const { left, top, right, bottom } of boxes) assert.ok(left >= 0 && top >= 0 && right <= width && bottom <= height, `${selector} is off the screen`);
  }
}

/** Saves the picture. Returns all the text that is drawn on it, and what a scanner reads from it at half its size. */
export async function savedPicture(page) {
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    globalThis.drawn = "";
    CanvasRenderingContext2D.prototype.fillText = function (...args) {
      globalThis.drawn += args[0];
      fillText.apply(this, args);
    };
  });
  const png = await saved(page, "#save-picture");
  const { text, pixels, size } = await page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]));
    const size = image.width / 2;
    const pen = new OffscreenCanvas(size, size).getContext("2d");
    pen.drawImage(image, 0, image.height - image.width, image.width, image.width, 0, 0, size, size);
    return { text: globalThis.drawn, pixels: new Uint8Array(pen.getImageData(0, 0, size, size).data).toBase64(), size };
  }, png.toString("base64"));
  return { text: plain(text), code: jsQR(new Uint8ClampedArray(Buffer.from(pixels, "base64")), size, size)?.data ?? null };
}

/** Without the marks that set the direction of names, cards and figures. */
export const plain = (text) => text.replace(/[\u2066-\u2069]|\ufe0e/g, "").replaceAll("\u00a0", " ");
export const textOf = async (page, selector) => plain(await page.innerText(selector));
export const labelsOf = (page, selector) => page.locator(selector).evaluateAll((cards) => cards.map((card) => card.ariaLabel));

/** Clicks, and returns the bytes that the page saves. */
export async function saved(page, selector) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return readFileSync(await download.path());
}
