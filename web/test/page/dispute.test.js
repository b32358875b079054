// The report of `fairdeal-audit dispute` on a phone: its link, and its one file, each show the fault on the page.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";

import { PAGE } from "../../tools/build-page.js";
import { installed } from "../support/server.js";
import { assertUsable, pick, saved, skip, verdictOf, visit } from "./browser.js";
import { CHEATS, KEY } from "./cheats.js";

const { honest, stackedDeck, abortedInRound3, wrongScore } = CHEATS;

/** The site's record, the player's file, whether the link needs no file, and how many cards the report marks. */
const DISPUTES = {
  "a receipt for other cards": [honest.data, stackedDeck.receipts, true, 2],
  "two histories": [honest.data, abortedInRound3.data, false, 1],
  "a violation in the record": [wrongScore.data, "", true, 0],
  "a violation in the player's later copy": [CHEATS.inPlay.data, wrongScore.data, false, 0],
};

describe("a dispute's report", { skip }, () => {
  const folder = mkdtempSync(join(tmpdir(), "dispute-"));
  const [recordFile, claimFile, reply] = ["record.json", "claim.json", "reply.html"].map((name) => join(folder, name));
  const site = createServer(({ url }, response) => {
    const page = { "/verify": PAGE, "/reply": reply }[url];
    const body = url === "/v1/operator" ? JSON.stringify({ keys: [{ key: KEY }] }) : readFileSync(page ?? recordFile);
    response.writeHead(200, { "Content-Type": page ? "text/html" : "application/json" }).end(body);
  });
  before(() => once(site.listen(0, "127.0.0.1"), "listening"));
  after(() => {
    site.close();
    rmSync(folder, { recursive: true });
  });

  for (const [name, [record, claim, isOneTap, marked]] of Object.entries(DISPUTES)) {
    test(name, async () => {
      const address = `http://127.0.0.1:${site.address().port}`;
      writeFileSync(recordFile, record);
      writeFileSync(claimFile, claim);
      const asked = ["dispute", recordFile, "--claim", claimFile, "--key", KEY, "--site", address, "--out", reply, "--lang", "ar"];
      assert.equal(spawnSync(installed("fairdeal-audit"), asked).status, 1);
      await visit(`${address}/reply`, { colorScheme: "dark" }, async (page) => {
        if (marked > 0) await assertUsable(page);
        assert.equal(await page.locator(".marked").count(), marked);
        const proof = await saved(page, "ol [download]");
        await page.tap("#check");
        await page.waitForSelector(isOneTap ? "#verdict" : "text=This link needs");
        if (!isOneTap) await pick(page, proof);
        assert.equal(await verdictOf(page), "violation");

        await page.goto("about:blank");
        await page.goto(`${address}/verify`);
        await pick(page, proof);
        assert.equal(await verdictOf(page), "violation");
      });
    });
  }
});
