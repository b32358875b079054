// Times the page's verdict in Chromium, with WebCrypto and without: `node tools/bench-page.js CHROMIUM KEY_FILE RECORD`.
// It prints each way's fastest verdict and longest stall of the main thread, in milliseconds.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

import { chromium } from "playwright-core";

import { PAGE } from "./build-page.js";

const REPEATS = 7;
const PATIENCE_MS = 60_000;
/** Loopback is a secure context. A name for it is not, so neither the page nor its worker has `crypto.subtle` there. */
const HOSTS = { with: "127.0.0.1", without: "lan.test" };

/**
 * In the page: watches from the choice of files until the verdict has been drawn.
 * @returns {{timed: Promise<{verdict: string | undefined, ms: number, stall: number}>}}
 */
function watch() {
  const timed = new Promise((resolve) => {
    let [began, last, stall] = [0, 0, 0];
    /** @type {string | undefined} */
    let verdict;
    const tick = () => {
      const now = performance.now();
      [last, stall] = [now, Math.max(stall, now - last)];
      if (verdict) return resolve({ verdict, ms: now - began, stall });
      verdict = document.querySelector("#verdict")?.getAttribute("data-verdict") ?? undefined;
      if (verdict) requestAnimationFrame(() => setTimeout(tick));
      else setTimeout(tick, 4);
    };
    const begin = () => {
      began = last = performance.now();
      tick();
    };
    addEventListener("change", begin, { capture: true, once: true });
  });
  return { timed };
}

const [executablePath, ...files] = process.argv.slice(2);
const html = readFileSync(PAGE);
const server = createServer(({ url }, response) => {
  if (url === "/verify") response.writeHead(200, { "Content-Type": "text/html; charset=utf-8" }).end(html);
  else response.writeHead(404).end();
});
await once(server.listen(0, HOSTS.with), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
const args = ["--disable-background-networking", "--no-proxy-server", `--host-resolver-rules=MAP ${HOSTS.without} ${HOSTS.with}`];
const browser = await chromium.launch({ executablePath, args });

/** One verdict in a fresh profile, as a player gets it. @param {string} host */
async function timeOn(host) {
  const page = await browser.newPage({ viewport: { width: 360, height: 640 } });
  await page.goto(`http://${host}:${port}/verify`);
  if ((await page.evaluate(() => "subtle" in crypto)) !== (host === HOSTS.with)) throw new Error(`WebCrypto is not as expected on ${host}`);
  const watching = await page.evaluateHandle(watch);
  await page.setInputFiles("#files", files);
  const giveUp = setTimeout(() => page.close(), PATIENCE_MS);
  const { verdict, ms, stall } = await watching.evaluate(({ timed }) => timed).finally(() => clearTimeout(giveUp));
  await page.close();
  if (verdict !== "verified") throw new Error(`the benchmark's game is ${verdict} on ${host}`);
  return { ms, stall };
}

try {
  const figures = { with: { ms: Infinity, stall: 0 }, without: { ms: Infinity, stall: 0 } };
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    for (const way of /** @type {const} */ (["with", "without"])) {
      const { ms, stall } = await timeOn(HOSTS[way]);
      figures[way] = { ms: Math.min(figures[way].ms, ms), stall: Math.max(figures[way].stall, stall) };
    }
  }
  console.log(JSON.stringify(figures));
} finally {
  await browser.close();
  server.close();
}
