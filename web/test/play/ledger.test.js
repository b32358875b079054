// What the table's screens say of a game in a real server's ledger, and of one that the operator leaves out.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertUsable, saved, skip, verdictOf, visit } from "../page/browser.js";
import { startProxy } from "../support/proxy.js";
import { pythonReport, run } from "../support/seats.js";
import { installed, startServer } from "../support/server.js";
import { giveName, impatient } from "./table.js";

const server = await startServer();
await run(installed("fairdeal-server"), ["ledger", "start", "--data", server.data]);
const proxy = await startProxy(server);
proxy.passesLedger = true;
after(() => (proxy.stop(), server.stop()));

async function sitUntilAborted(page, game) {
  await giveName(page, "South");
  await page.click("#go-on");
  await server.post(`/v1/games/${game}/abort`, { reason: "closing" });
  assert.equal(await verdictOf(page), "unconfirmed");
}

test("an aborted game is shown to be in the ledger, and its saved evidence proves that", { skip }, async (t) => {
  const { game, links } = await server.openTable();
  await visit(links[0], { prepare: impatient }, async (page) => {
    await sitUntilAborted(page, game);
    await page.waitForSelector("#ledger[data-state=listed]");
    await assertUsable(page);
    assert.equal((await pythonReport(t, String(await saved(page, "#save-evidence")), server.key)).ledger, "listed");
  });
});

test("a game that is left out is warned of, there and in the list of games", { skip }, async () => {
  const { game, links } = await server.openTable();
  const html = await (await fetch(`${server.url}/play`)).text();
  proxy.answer = async ({ path, pass }) => {
    if (path.startsWith("/play")) return path === "/play" ? { headers: { "Content-Type": "text/html" }, body: html } : { status: 404, body: {} };
    const answer = await pass();
    return { ...answer, body: { ...answer.body, ledger: undefined } };
  };
  await visit(proxy.link(links[0]).replace("/join", "/play"), { prepare: impatient, locale: "ar", serviceWorkers: "block" }, async (page) => {
    await sitUntilAborted(page, game);
    await page.waitForSelector("#ledger.warning[data-state=left_out]");
    await assertUsable(page);
    await page.click("#home");
    await page.waitForSelector("#ledger-warning");
    assert.equal(await page.locator("#past .warning").count(), 1);
    await assertUsable(page);
  });
});
