// The page as a saved file, with no server.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";

import { CASES, EARLY_TIMEOUT, inputsOf, pathOf } from "../support/conformance.js";
import { assertUsable, DESKTOP, enterKey, FROM_DISK, PHONE, pick, pictureText, skip, statusesOf, verdictOf, visit } from "./browser.js";

const HONEST = readFileSync(pathOf("web/page/samples/honest.json"), "utf8");
const SAMPLE_KEY = JSON.parse(HONEST).events[0].operator;

/** Gives the page a conformance case, with its key. */
async function give(page, name) {
  const [record, { keys, receipts }] = inputsOf(name);
  await enterKey(page, keys.join("\n"));
  if (receipts) await pick(page, "#receipts-file", receipts);
  await pick(page, "#record-file", record);
  return verdictOf(page);
}

describe("from disk", { skip }, () => {
  for (const [locale, device, colorScheme] of [["ar-SA", PHONE, "light"], ["en-GB", DESKTOP, "dark"]]) {
    test(`both samples, in ${locale}, ${device.viewport.width} wide and ${colorScheme}`, () =>
      visit(FROM_DISK, { locale, colorScheme, ...device }, async (page) => {
        assert.equal(await page.getAttribute("html", "dir"), locale === "ar-SA" ? "rtl" : "ltr");
        await page.click("#sample-honest");
        assert.equal(await verdictOf(page), "verified");
        assert.deepEqual(await statusesOf(page), Array(5).fill("confirmed"));
        assert.ok(await page.isVisible("#sample-banner"));
        assert.equal(await page.locator("#hands .card").count(), 57);
        await page.click("#last");
        const lefts = await page.locator(".melds .cards").first().locator(".card").evaluateAll((cards) => cards.map((card) => card.getBoundingClientRect().x));
        assert.deepEqual(lefts, lefts.toSorted((a, b) => a - b), "a meld reads from the left");
        await assertUsable(page);

        await page.click("#sample-cheat");
        assert.equal(await verdictOf(page), "violation");
        assert.deepEqual(await statusesOf(page), [...Array(4).fill("unchecked"), "failed"]);
        await page.click("#to-fault");
        assert.ok(await page.isVisible("#move .fault"));
        await assertUsable(page);
      }));
  }

  test("neither a record, a link nor the samples supply a key", () =>
    visit(`${FROM_DISK}#key=${encodeURIComponent(SAMPLE_KEY)}`, {}, async (page) => {
      await page.click("#sample-honest");
      assert.equal(await verdictOf(page), "verified");
      await pick(page, "#record-file", HONEST);
      assert.equal(await verdictOf(page), "unconfirmed");
      assert.deepEqual(await statusesOf(page), Array(5).fill("unproved"));
      await page.check("#remember");
      await enterKey(page, SAMPLE_KEY);
      assert.equal(await verdictOf(page), "verified");
      assert.ok(await page.isVisible("#sample-banner"));
      assert.doesNotMatch(await page.evaluate(() => JSON.stringify({ ...localStorage })), /demo\.example/);
    }));

  test("a key is the user's, then an earlier visit's, until it is forgotten", () =>
    visit(FROM_DISK, {}, async (page) => {
      await page.check("#remember");
      const [record, { keys }] = inputsOf(CASES.find(({ expect }) => expect.verdict === "verified").name);
      const utf16 = Buffer.from(`\ufeff${record}`, "utf16le");
      await enterKey(page, keys.join("\n"));
      await pick(page, "#record-file", utf16);
      assert.equal(await verdictOf(page), "verified");
      assert.match(await page.innerText("#key-used"), /which you entered/);
      await page.fill("#key", "not a key");
      assert.equal(await page.locator("#verdict").count(), 0);
      await page.click("#use-key");
      assert.match(await page.innerText("#problem"), /not an operator's key/);

      await page.reload();
      await pick(page, "#record-file", utf16.swap16());
      assert.equal(await verdictOf(page), "verified");
      assert.match(await page.innerText("#key-used"), /remembered from an earlier visit/);
      await page.click("#forget");
      await page.click("#use-key");
      assert.equal(await verdictOf(page), "unconfirmed");
    }));

  test("bad files get the command's reasons, whether picked, pasted or dropped", () =>
    visit(FROM_DISK, {}, async (page) => {
      await pick(page, "#record-file", [0x89, 0x50, 0x4e, 0x47]);
      assert.match(await page.innerText("#detail"), /not text in UTF-8 .* save it as UTF-8/);
      await page.click("#paste-box summary");
      await page.fill("#pasted", HONEST.slice(0, 200));
      await page.click("#check-pasted");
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

  test("a wrong score is shown with the true sums, and an unfinished round with no cards", () =>
    visit(FROM_DISK, {}, async (page) => {
      assert.equal(await give(page, "score-points"), "violation");
      assert.equal((await statusesOf(page))[2], "failed");
      assert.equal(await page.locator("#sums .sum").count(), 4);
      assert.equal(await give(page, "in-progress"), "unconfirmed");
      await page.locator("#rounds button[aria-pressed]").last().click();
      assert.match(await page.innerText("#rounds"), /stay secret/);
      assert.equal(await page.locator(".card").count(), 0);
    }));

  test("a rule that is visibly broken in a round in play is named, with or without a key, in both languages", () =>
    visit(FROM_DISK, {}, async (page) => {
      await pick(page, "#record-file", EARLY_TIMEOUT.record);
      assert.match(await page.innerText("#rule-broken"), /the key's holder ended the turn of seat 0 \(\u2068A\u2069\) too soon/);
      assert.doesNotMatch(await page.innerText("body"), /nothing is wrong|no fault/i);
      await enterKey(page, EARLY_TIMEOUT.key);
      assert.equal(await verdictOf(page), "unconfirmed");
      assert.equal((await statusesOf(page))[1], "failed");
      assert.match(await page.innerText("#verdict"), /A rule was broken[^]*the operator ended the turn/);
      assert.doesNotMatch(await page.innerText("body"), /nothing is wrong|no fault/i);
      assert.equal(await page.locator(".card").count(), 0);
      await page.click("#language");
      assert.match(await page.innerText("#verdict"), /وقعت مخالفة[^]*أنهى المشغّل دور المقعد 0/);
      assert.doesNotMatch(await page.innerText("#verdict"), /سليم|لم نجد خطأ/);
      await assertUsable(page);
    }));

  test("the keyboard alone checks a game, traces a card and steps the replay", () =>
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
      const [first, second] = await page.locator("#hands .card").evaluateAll((cards) => cards.map((card) => card.ariaLabel));
      await tabTo(first);
      await page.keyboard.press("ArrowRight");
      await page.keyboard.press("Enter");
      assert.equal(await page.getAttribute("dialog .card", "aria-label"), second);
      await assertUsable(page);
      await page.keyboard.press("Escape");
      assert.equal(await focused(), second);
      await tabTo("next");
      await page.keyboard.press("Space");
      assert.match(await page.innerText("#move"), /Step 2 of [^]*discards/);
    }));

  test("the picture of a sample says that it is one", () =>
    visit(FROM_DISK, {}, async (page) => {
      await page.click("#sample-honest");
      assert.match(await pictureText(page), /^SAMPLE.*A picture proves nothing/);
    }));

  for (const [lack, script, says] of [
    ["Ed25519", "SubtleCrypto.prototype.importKey = () => Promise.reject(new DOMException('', 'NotSupportedError'))", /Ed25519/],
    ["a secure context", "Object.defineProperty(window, 'isSecureContext', { value: false })", /secure pages/],
  ]) {
    test(`without ${lack} there is no verdict`, () =>
      visit(FROM_DISK, { prepare: (page) => page.addInitScript(script) }, async (page) => {
        assert.match(await page.innerText("#problem"), says);
        await page.click("#sample-honest");
        assert.match(await page.innerText("#problem"), says);
        assert.equal(await page.locator("#verdict").count(), 0);
      }));
  }
});
