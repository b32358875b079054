// The page on a site that cheats, or is in trouble.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, before, beforeEach, describe, test } from "node:test";

import { PAGE } from "../../tools/build-page.js";
import { assertOnScreen, assertUsable, pick, press, saved, savedPicture, skip, textOf, type, verdictOf, visit } from "./browser.js";
import { CHEATS, GAME, KEY } from "./cheats.js";
import { caseOf } from "./outcomes.js";

const json = (body, headers) => [200, { "Content-Type": "application/json", ...headers }, body];
const html = (status) => [status, { "Content-Type": "text/html" }, "<html>Back soon</html>"];

describe("on a site", { skip }, () => {
  let address, link, answers;
  const site = createServer(({ url }, response) => {
    const [status, headers, body] = url === "/verify" ? [200, { "Content-Type": "text/html" }, readFileSync(PAGE)] : answers[url === "/v1/operator" ? "keys" : "game"];
    response.writeHead(status, headers).end(body);
  });
  before(async () => {
    await once(site.listen(0, "127.0.0.1"), "listening");
    address = `http://127.0.0.1:${site.address().port}/verify`;
    link = `${address}#game=${GAME}`;
  });
  beforeEach(() => (answers = { keys: json(JSON.stringify({ keys: [{ key: KEY }] })), game: json(CHEATS.honest.data) }));
  after(() => site.close());

  test("the proof of a stacked deck is still one in the file, the link, the address and the picture", async () => {
    let passed;
    await visit(link, { permissions: ["clipboard-read"] }, async (page) => {
      assert.equal(await verdictOf(page), "verified");
      assert.match(await textOf(page, "#identity"), new RegExp(`North, East, Computer, Computer[^]*2026[^]*game ${GAME.slice(0, 8)}[^]*for-tests-only`));
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#step-addEvidence")]);
      await chooser.setFiles({ name: "receipts.json", mimeType: "application/json", buffer: Buffer.from(CHEATS.stackedDeck.receipts) });
      await page.waitForSelector("#verdict.violation");
      await assertOnScreen(page, "#verdict button");
      await page.click("#copy-link");
      const { text, code } = await savedPicture(page);
      assert.match(text, /Rules broken.*Round 2, North \(seat 0\)/);
      const links = [page.url(), code, await page.evaluate(() => navigator.clipboard.readText())];
      assert.deepEqual(links, Array(3).fill(code));
      passed = { link: code, file: await saved(page, "#step-saveProof"), fault: await page.innerText("#fault") };
    });
    await visit(passed.link, {}, async (page) => {
      assert.equal(await page.innerText("#fault"), passed.fault);
      await type(page, "hello");
      assert.equal(page.url(), passed.link);
      await type(page, GAME);
      assert.equal(await page.innerText("#fault"), passed.fault);
      await press(page, "#close-game");
      await type(page, passed.link.split("&receipt")[0]);
      assert.match(await page.innerText("#problem"), /needs its sender's file/);
      await pick(page, passed.file);
      assert.equal(await page.innerText("#fault"), passed.fault);
    });
  });

  test("a file is held against the site's copy, a link to their fork asks for the file, and so does one whose site has mended its record", async () => {
    await visit(address, {}, async (page) => {
      await pick(page, CHEATS.abortedInRound3.data);
      assert.match(await page.innerText("#share"), /does not fit in a link/);
      assert.match((await savedPicture(page)).text, /Two different histories.*Total as of round 2 of 5.*Ask the sender for their file/);
      await page.reload();
      assert.match(await page.innerText("#problem"), /needs its sender's file/);
      await assertUsable(page);
      await press(page, "#step-sitesCopy");
      assert.deepEqual([await verdictOf(page), page.url()], ["verified", link]);

      answers.game = json(CHEATS.wrongScore.data);
      await page.reload();
      assert.equal(await verdictOf(page), "violation");
      answers.game = json(CHEATS.honest.data);
      await page.reload();
      assert.match(await page.innerText("#problem"), /needs its sender's file/);
    });
  });

  test("a stranger's key is never taken for the site's, nor its cheat for the operator's", () =>
    visit(address, {}, async (page) => {
      const { data, keys } = caseOf("score-points");
      await type(page, keys[0]);
      await page.check("#remember");
      await page.reload();
      await pick(page, data);
      assert.match(await page.innerText("#verdict"), /The holder of the key that you entered[^]*You entered this key, and it is not this site's/);
      assert.doesNotMatch(await page.innerText("#verdict"), /operator/);
      assert.equal(await page.locator("#link").count(), 0);
      assert.match((await savedPicture(page)).text, /it is not this site's/);
      await type(page, GAME);
      assert.deepEqual([await verdictOf(page), await page.locator(".warning").count()], ["verified", 0]);
    }));

  test("trouble is called trouble, and one button tries again", async () => {
    const well = answers;
    answers = { ...well, keys: html(503) };
    await visit(link, {}, async (page) => {
      assert.match(await page.innerText("#verdict"), /Not confirmed[^]*The site is having trouble/);
      answers = well;
      await press(page, "#step-retry");
      assert.equal(await verdictOf(page), "verified");
      for (const game of [html(502), html(429), html(404), html(200), json('{"maintenance":true}')]) {
        answers = { ...well, game };
        await page.reload();
        assert.match(await page.innerText("#problem"), /The site is having trouble/);
      }
      answers = well;
      await press(page, "#step-retry");
      assert.equal(await verdictOf(page), "verified");
    });
  });

  test("with the network gone, the record and the key at hand are used", () =>
    visit(link, {}, async (page) => {
      await verdictOf(page);
      await page.context().setOffline(true);
      await pick(page, JSON.stringify({ ...JSON.parse(CHEATS.inPlay.data), receipts: CHEATS.inPlay.receipts }));
      assert.equal(await verdictOf(page), "verified");
      await type(page, link);
      assert.match(await page.innerText("#verdict"), /Verified[^]*did not send its copy/);
      await pick(page, CHEATS.stackedDeck.receipts);
      assert.match(await page.innerText("#verdict"), /The operator signed[^]*came from this site/);
    }));

  test("an unfinished game is checked again with one button, and a frozen one will never go on", async () => {
    answers.game = json(CHEATS.inPlay.data);
    await visit(link, {}, async (page) => {
      await verdictOf(page);
      answers.game = json(CHEATS.inPlay.data, { "Fairdeal-Frozen": "true" });
      await press(page, "#step-checkAgain");
      assert.match(await page.innerText("#verdict"), /will never go on/);
      assert.doesNotMatch(await page.innerText("#verdict"), /Check again/);
    });
  });

  test("the round and the replay's step outlast a reload and a change of language", () =>
    visit(address, {}, async (page) => {
      await type(page, GAME.toUpperCase());
      await page.locator("#rounds .tabs button").nth(3).click();
      await assertOnScreen(page, "#finish");
      await page.click("#language");
      await page.reload();
      assert.deepEqual([await page.innerText("#sums h3"), page.url()], ["كيف حُسبت نقاط الجولة 4", `${link}&round=4`]);
      await page.click("#open-replay");
      await page.click("#next");
      await page.waitForURL(/&round=4&step=2$/);
      await page.reload();
      assert.match(await page.innerText("#move"), /الخطوة 2 من/);
    }));
});
