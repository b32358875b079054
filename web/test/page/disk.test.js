// The page as a saved file, with no server.
import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { EARLY_TIMEOUT, textOf as fileText } from "../support/conformance.js";
import {
  assertOnScreen, assertUsable, DESKTOP, FROM_DISK, give, labelsOf, PHONE, pick, press, saved, savedPicture, skip, statusesOf, textOf, type, verdictOf, visit,
} from "./browser.js";
import { CHEATS, GAME, KEY } from "./cheats.js";
import { caseOf } from "./outcomes.js";

const HONEST = fileText("web/page/samples/honest.json");
const SAMPLE_KEY = JSON.parse(HONEST).events[0].operator;
const SMALL = { viewport: { width: 320, height: 640 } };

describe("from disk", { skip }, () => {
  for (const [locale, device, colorScheme] of [["ar-SA", SMALL, "light"], ["en-GB", DESKTOP, "dark"]]) {
    test(`both samples, in ${locale}, ${device.viewport.width} wide and ${colorScheme}`, () =>
      visit(FROM_DISK, { locale, colorScheme, ...device }, async (page) => {
        assert.equal(await page.getAttribute("html", "dir"), locale === "ar-SA" ? "rtl" : "ltr");
        await assertUsable(page);
        await press(page, "#sample-honest");
        assert.equal(await verdictOf(page), "verified");
        assert.deepEqual(await statusesOf(page), Array(5).fill("confirmed"));
        await assertOnScreen(page, "#sample-banner", "#identity", "#verdict button");
        assert.equal(await page.locator("#hands .card").count(), 57);
        assert.ok(await page.locator("#scores th").evaluateAll((cells) => cells.every((cell) => cell.scrollWidth <= cell.clientWidth)), "a name is cut");
        await assertUsable(page);
        await page.click("#open-replay");
        await page.click("#last");
        const lefts = await page.locator("#replay .melds .cards").first().locator(".card").evaluateAll((cards) => cards.map((card) => card.getBoundingClientRect().x));
        assert.deepEqual(lefts, lefts.toSorted((a, b) => a - b), "a meld reads from the left");
        await page.click("#replay .close");

        await press(page, "#close-game");
        await press(page, "#sample-cheat");
        assert.equal(await verdictOf(page), "violation");
        assert.deepEqual(await statusesOf(page), [...Array(4).fill("unchecked"), "failed"]);
        assert.equal(await page.locator("#fault .marked").count(), 4);
        await page.click("#to-fault");
        assert.ok(await page.isVisible("#move .fault"));
        await assertUsable(page);
        await page.click("#replay .close");
        assert.match((await savedPicture(page)).text, /^(SAMPLE|مثال).*(A picture proves nothing|الصورة لا تثبت)/);
      }));
  }

  test("the replay's controls, table and hands are on one screen, upright and sideways", () =>
    visit(FROM_DISK, PHONE, async (page) => {
      await give(page, caseOf("game"));
      await page.click("#open-replay");
      for (const viewport of [PHONE.viewport, { width: 640, height: 360 }]) {
        await page.setViewportSize(viewport);
        for (const control of ["#first", "#next", "#last", "#previous"]) {
          await page.locator(control).dispatchEvent("click");
          await assertOnScreen(page, "#move", "#replay .card", "#replay button", "#replay input");
          assert.ok(await page.locator(".felt").evaluate((felt) => felt.scrollHeight <= felt.clientHeight), "the table scrolls");
        }
      }
    }));

  test("neither a record, a link nor the samples supply a key", () =>
    visit(`${FROM_DISK}#key=${encodeURIComponent(SAMPLE_KEY)}`, {}, async (page) => {
      await press(page, "#sample-honest");
      assert.equal(await verdictOf(page), "verified");
      await pick(page, HONEST);
      assert.equal(await verdictOf(page), "unconfirmed");
      assert.deepEqual(await statusesOf(page), Array(5).fill("unproved"));
      await page.click("#step-enterKey");
      await page.keyboard.insertText(SAMPLE_KEY);
      await press(page, "#check");
      assert.equal(await verdictOf(page), "verified");
      assert.ok(await page.isVisible("#sample-banner"));
      assert.doesNotMatch(await page.evaluate(() => JSON.stringify({ ...localStorage })), /demo\.example/);
    }));

  test("a key is remembered as soon as the box is ticked, before a game or after, until it is forgotten", () =>
    visit(FROM_DISK, {}, async (page) => {
      const utf16 = Buffer.from(`\ufeff${CHEATS.honest.data}`, "utf16le");
      await type(page, KEY);
      await page.check("#remember");
      await page.reload();
      await pick(page, utf16);
      assert.equal(await verdictOf(page), "verified");
      assert.match(await page.innerText("#identity"), /which you entered and asked to have remembered/);
      await give(page, caseOf("score-points"));
      assert.match(await page.innerText("#verdict"), /The holder of the key[^]*not one that you asked to have remembered/);
      await press(page, "#drop-key");
      await pick(page, utf16);
      await press(page, "#forget");
      assert.equal(await verdictOf(page), "unconfirmed");

      await type(page, KEY.slice(0, -1));
      assert.match(await page.innerText("#problem"), /not an operator's key/);
      assert.deepEqual([await page.locator("#verdict").count(), await page.inputValue("#text")], [0, KEY.slice(0, -1)]);
      await type(page, KEY);
      await page.check("#remember");
      await page.locator("#rounds .tabs button").nth(2).click();
      await page.reload();
      assert.match(await textOf(page, "#problem"), new RegExp(`game ${GAME.slice(0, 8)}[^]*Choose the game's file`));
      await pick(page, utf16.swap16());
      assert.equal(await verdictOf(page), "verified");
      assert.match(await page.innerText("#sums h3"), /round 3/);
    }));

  test("bad files get the command's reasons, whether picked, pasted or dropped", () =>
    visit(FROM_DISK, {}, async (page) => {
      await pick(page, { name: "photo.png", content: [0x89, 0x50, 0x4e, 0x47] });
      assert.match(await page.innerText("#detail"), /photo\.png[^]*not text in UTF-8 .* save it as UTF-8/);
      await type(page, HONEST.slice(0, 200));
      assert.match(await page.innerText("#detail"), /cut short/);
      await page.click("#language");
      assert.match(await page.innerText("#detail"), /الملف ناقص/);
      await assertUsable(page);
      await page.evaluate(() => {
        FileReader.prototype.readAsArrayBuffer = () => console.error("read a file that is too large");
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(8 * 1024 * 1024 + 1)], "large.json"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
      });
      assert.match(await page.innerText("#problem"), /أكبر من 8/);
    }));

  test("things dropped in quick succession all count, and a fork's file is the fork again", () =>
    visit(FROM_DISK, {}, async (page) => {
      await page.evaluate((texts) => {
        for (const text of texts) {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], "dropped"));
          dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }
      }, [CHEATS.honest.data, KEY, CHEATS.abortedInRound3.data]);
      assert.match(await textOf(page, "#verdict"), /The operator signed[^]*Two different histories/);
      assert.match(await textOf(page, "#fault"), /Round 3[^]*North \(seat 0\): [^]*The game is stopped/);
      await assertUsable(page);
      const data = await saved(page, "#step-saveProof");
      await page.reload();
      assert.equal(await give(page, { data, keys: [KEY] }), "violation");
    }));

  test("an unfinished round shows no cards", () =>
    visit(FROM_DISK, {}, async (page) => {
      assert.equal(await give(page, caseOf("in-progress")), "unconfirmed");
      await page.locator("#rounds button[aria-pressed]").last().click();
      assert.match(await page.innerText("#rounds"), /stay secret/);
      assert.equal(await page.locator(".card").count(), 0);
    }));

  test("a rule that is visibly broken in a round in play is named, with or without a key, in both languages", () =>
    visit(FROM_DISK, {}, async (page) => {
      await pick(page, EARLY_TIMEOUT.record);
      assert.match(await textOf(page, "#fault"), /A \(seat 0\) runs out of time[^]*Only 0\.001 of the turn's/);
      assert.doesNotMatch(await page.innerText("#result"), /nothing is wrong|no fault|the operator signed/i);
      await type(page, EARLY_TIMEOUT.key);
      assert.equal(await verdictOf(page), "unconfirmed");
      assert.equal((await statusesOf(page))[1], "failed");
      assert.match(await page.innerText("#verdict"), /A rule was broken[^]*A turn was ended/);
      assert.doesNotMatch(await page.innerText("body"), /nothing is wrong|no fault/i);
      await page.click("#language");
      assert.match(await page.innerText("#verdict"), /وقعت مخالفة[^]*أُنهي دور لاعب/);
      assert.doesNotMatch(await page.innerText("#verdict"), /سليم|لم نجد خطأ/);
      await page.click("#to-fault");
      assert.deepEqual(await Promise.all([".card", ".cards:has(.back)"].map((kind) => page.locator(`.hands ${kind}`).count())), [0, 4]);
      await assertUsable(page);
    }));

  test("the keyboard alone checks a game, steps the replay and traces a card, and a tap outside closes the trace", () =>
    visit(FROM_DISK, DESKTOP, async (page) => {
      const focused = () => page.evaluate(() => document.activeElement.id || document.activeElement.firstChild?.ariaLabel);
      async function tabTo(name) {
        for (let presses = 0; presses < 30 && (await focused()) !== name; presses++) await page.keyboard.press("Tab");
        assert.equal(await focused(), name);
      }
      await tabTo("sample-honest");
      await page.keyboard.press("Enter");
      await verdictOf(page);
      assert.equal(await focused(), "headline");
      await tabTo("open-replay");
      await page.keyboard.press("Enter");
      await tabTo("next");
      await page.keyboard.press("Space");
      assert.match(await page.innerText("#move"), /Step 2 of [^]*discards/);
      await page.keyboard.press("Escape");
      assert.equal(await focused(), "open-replay");
      const [first, second] = await labelsOf(page, "#hands .card");
      await tabTo(first);
      await page.keyboard.press("ArrowRight");
      await page.keyboard.press("Enter");
      assert.equal(await page.getAttribute("#trace .card", "aria-label"), second);
      await assertUsable(page);
      await page.mouse.click(5, 400);
      await page.locator("dialog").waitFor({ state: "detached" });
      assert.equal(await focused(), second);
    }));
});
