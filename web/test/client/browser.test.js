import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { pythonReport } from "../support/seats.js";
import { ROOT, startServer } from "../support/server.js";

const executablePath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
const skip = !executablePath && !process.env.TESTS_NEED_EVERYTHING && "chromium is not on the PATH";

/** Plays in the page until that round is dealt, or to the end. */
const playUntil = async (/** @type {{link: string, round: number}} */ { link, round }) => {
  const { Client, blind1 } = await import(`${location.origin}/src/index.js`);
  const storage = { get: localStorage.getItem.bind(localStorage), set: localStorage.setItem.bind(localStorage) };
  const client = await Client.join(link, { storage, name: "متصفح" });
  while (!client.finished && client.table().round < round) {
    await (client.due === "move" ? client.move(blind1(client.view())) : client.wait());
  }
  return { verdict: (await client.verify()).verdict, evidence: client.evidence() };
};

test("in Chromium, from another origin, a second tab resumes the seat and a reloaded one finishes the game", { skip }, async (t) => {
  assert.ok(executablePath, "chromium is not on the PATH");
  const server = await startServer();
  t.after(server.stop);
  const app = createServer(async ({ url = "" }, response) => {
    const script = /^\/src\/[\w/-]+\.js$/.test(url);
    response.setHeader("Content-Type", script ? "text/javascript" : "text/html");
    response.end(script ? await readFile(join(ROOT, "web", url)) : "<!doctype html><title>An app</title>");
  }).listen(0, "127.0.0.1");
  await once(app, "listening");
  t.after(() => app.close());
  const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
  t.after(() => browser.close());

  const context = await browser.newContext();
  const tabs = [await context.newPage(), await context.newPage()];
  for (const tab of tabs) await tab.goto(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (app.address()).port}/`);
  const link = (await server.openTable()).links[0];
  await tabs[0].evaluate(playUntil, { link, round: 2 });
  assert.equal((await tabs[1].evaluate(playUntil, { link, round: 2 })).verdict, "unconfirmed");
  await tabs[0].reload();
  const { verdict, evidence } = await tabs[0].evaluate(playUntil, { link, round: 4 });
  assert.equal(verdict, "verified");
  assert.equal((await pythonReport(t, evidence, server.key)).verdict, "verified");
});
