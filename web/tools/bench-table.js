// Plays a game against the computers by real taps, in Chromium with the CPU throttled four times: `node tools/bench-table.js CHROMIUM`.
// It prints how long each tap took to show, and the longest stall while the computers played, in milliseconds.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

import { chromium } from "playwright-core";

import { WEB } from "./bundle.js";

/** @type {Record<string, string>} */
const TYPES = { "/play": "text/html; charset=utf-8", "/play-sw.js": "text/javascript", "/play.webmanifest": "application/json", "/play-192.png": "image/png", "/play-512.png": "image/png" };

/** In the page. A tap is answered when the first change after it has been painted. */
function watch() {
  const figures = { taps: /** @type {[string, number][]} */ ([]), stall: 0, isWaiting: false };
  /** @type {{at: number, target: string} | null} */
  let tapped = null;
  const onTap = (/** @type {Event} */ { timeStamp, target }) => {
    tapped = { at: timeStamp, target: /** @type {Element} */ (target).closest("[id]")?.id ?? "" };
    figures.isWaiting = true;
  };
  addEventListener("pointerup", onTap, true);
  new MutationObserver(() => {
    const tap = tapped;
    tapped = null;
    const painted = () => {
      if (tap) figures.taps.push([tap.target, performance.now() - tap.at]);
      figures.isWaiting = false;
    };
    if (tap) requestAnimationFrame(() => setTimeout(painted));
  }).observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });

  let last = performance.now();
  setInterval(() => {
    if (document.querySelector("[data-stage=wait]") && !document.querySelector("dialog, .onward") && !figures.isWaiting) figures.stall = Math.max(figures.stall, performance.now() - last);
    last = performance.now();
  }, 8);
  return figures;
}

const server = createServer(({ url = "" }, response) => {
  if (url in TYPES) response.writeHead(200, { "Content-Type": TYPES[url] }).end(readFileSync(`${WEB}fairdeal_web${url === "/play" ? "/play.html" : url}`));
  else response.writeHead(404).end();
});
await once(server.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
const browser = await chromium.launch({ executablePath: process.argv[2], args: ["--disable-background-networking", "--no-proxy-server"] });

try {
  const page = await browser.newPage({ viewport: { width: 360, height: 640 }, hasTouch: true, locale: "en-GB" });
  /** @type {string[]} */
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await page.goto(`${origin}/play#new=local`);
  await page.fill("#name", "South");
  await page.click("#house-rules summary");
  await page.selectOption("#rounds", { label: "3" });
  await page.click("#go");
  await page.click("#go-on");
  await page.click("#no-tips");
  await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 4 });
  const figures = await page.evaluateHandle(watch);

  /** Nothing else runs in the page until the tap is answered. @param {string} selector */
  async function tap(selector) {
    const box = await page.locator(selector).first().boundingBox();
    if (box) await page.touchscreen.tap(box.x + box.width / 2, box.y + box.height / 2);
    await new Promise((resolve) => setTimeout(resolve, 150));
    await page.waitForFunction((watched) => !watched.isWaiting, figures);
  }

  // One round, with every kind of tap in each turn.
  const due = () => page.waitForFunction(() => document.querySelector("#round-end, #table:not([data-stage=wait])"), null, { polling: 300 });
  for (await due(); !(await page.isVisible("#round-end")); await due()) {
    await tap("#hand button");
    if ((await page.locator("#hand button").count()) >= 14) await tap("#sort"); // Sorting a few cards may change nothing.
    await tap("#hint");
    await tap((await page.getAttribute("#table", "data-stage")) === "draw" ? "#stock" : "#discard");
  }
  await tap("#go-on");
  for (const [button, dialog] of [["#open-rules", "#rules"], ["#open-scores", "#so-far"], ["#open-menu", "#menu"]]) {
    await due();
    await tap(button);
    await tap(`${dialog} .close`);
  }
  const elsewhere = requests.filter((url) => !url.replace(/^blob:/, "").startsWith(`${origin}/`)).length;
  console.log(JSON.stringify({ ...(await figures.jsonValue()), requests: requests.length, elsewhere }));
} finally {
  await browser.close();
  server.close();
}
