// Deals in a browser: from disk, and by link from a real server.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { ONE_REQUEST, startServer } from "../support/server.js";
import { assertUsable, FROM_DISK, give, labelsOf, pick, saved, savedPicture, skip, statusesOf, type, verdictOf, visit } from "./browser.js";
import { COMMITMENT, dealt, notesOf, PUBLISHED, SECRET } from "./deals.js";

const NARROW = { viewport: { width: 320, height: 640 } };

describe("a deal from disk", { skip }, () => {
  test("any deck is drawn and traced, and a stranger's words stay text, in Arabic and the dark", async () => {
    const deck = Array.from({ length: 24 }, (_, i) => (i === 0 ? "valueOf" : `WWWWWW${i}`));
    const deal = await dealt({ title: "<img src=x>\u2069\u202eاسم", deck, hand: 2, seats: 10, rounds: 2, reshuffles: 2 });
    await visit(FROM_DISK, { locale: "ar-SA", colorScheme: "dark", ...NARROW }, async (page) => {
      assert.equal(await give(page, deal), "deal_verified");
      assert.deepEqual(await statusesOf(page), ["confirmed", "confirmed", "confirmed", "unchecked"]);
      assert.ok((await page.innerText("#table-facts")).includes("\u2068<img src=x>\ufffd\ufffdاسم\u2069"));
      await page.click("#secrets summary");
      assert.ok((await page.innerText("#secrets code")).includes("<b>يا رب</b>\ufffd"));
      assert.equal(await page.locator("img, b, .verified").count(), 0);
      assert.deepEqual(await labelsOf(page, "#deck .card"), deck);
      await page.selectOption("#round", { index: 1 });
      assert.match(page.url(), /&round=2$/);
      const { hands, stocks } = deal.cards[1];
      assert.deepEqual(await labelsOf(page, "#hands .card"), hands.flat());
      assert.deepEqual(await labelsOf(page, "#own .card"), [...hands[0], ...stocks.map(([first]) => first)]);
      await page.selectOption("#stock", { index: 2 });
      assert.deepEqual(await page.locator("#stocks .card").allInnerTexts(), stocks[2]);
      assert.deepEqual(await page.locator("#stocks .marked").allInnerTexts(), [stocks[2][0]]);
      await assertUsable(page);
      await page.locator("#stocks .cards button").nth(4).click();
      assert.equal(await page.innerText("dialog .card"), stocks[2][4]);
      assert.match(await page.innerText("dialog li:last-child"), /الورقة 5 من الكومة 2/);
    });
  });

  test("a live round shows no cards, gaps are named, and a signed fault is told from a mismatch", () =>
    visit(FROM_DISK, {}, async (page) => {
      assert.equal(await give(page, PUBLISHED["mid-round"]), "unconfirmed");
      await page.selectOption("#round", { index: 1 });
      assert.match(await page.innerText("#rounds"), /still in play/);
      assert.equal(await page.locator(".card").count(), 0);
      assert.equal(await give(page, PUBLISHED["seen-missed-round"]), "deal_verified");
      assert.match(await page.innerText("#result"), /cover only part of the deal[^]*do not cover these rounds: 1\./);
      assert.equal(await give(page, PUBLISHED["foreign-card"]), "violation");
      assert.deepEqual(await statusesOf(page), ["failed", "unchecked", "unchecked", "unchecked"]);
      assert.deepEqual(await labelsOf(page, "#fault .marked"), ["joker"]);
    }));
});

describe("a deal by link", { skip }, () => {
  let server, game, honest, stacked;
  const bare = () => `${server.url}/verify#game=${game}`;
  const link = (notes) => `${bare()}&seen=${Buffer.from(JSON.stringify(notes)).toString("base64url")}`;

  before(async () => {
    server = await startServer();
    const opened = await server.post("/v1/deals", { title: "Baloot", deck: "baloot-32", hand: 5, rounds: 1, seats: [COMMITMENT, null] });
    game = opened.game;
    async function call(name, body) {
      const headers = { ...ONE_REQUEST, Authorization: `Dealer ${opened.pass}`, "Content-Type": "application/json" };
      return (await fetch(`${server.url}/v1/deals/${game}/${name}`, { method: "POST", headers, body: JSON.stringify(body) })).json();
    }
    await call("reveal", { secrets: [SECRET, null] });
    const { hands, stock } = await call("deal", { round: 1 });
    await call("end", {});
    honest = notesOf(game, [{ hands, stocks: [stock] }]);
    stacked = notesOf(game, [{ hands: [hands[0].with(0, hands[1][0])], stocks: [stock] }]);
  });
  after(() => server?.stop());

  test("it confirms the deal alone, and a cut link confirms nothing", () =>
    visit(link(honest), NARROW, async (page) => {
      assert.equal(await verdictOf(page), "deal_verified");
      assert.deepEqual(await statusesOf(page), ["confirmed", "confirmed", "confirmed", "unchecked"]);
      assert.match(await page.innerText("#verdict"), /Deal only[^]*no move or score[^]*Baloot[^]*2[^]*5[^]*Baloot, 32 cards/);
      assert.doesNotMatch(await page.innerText("#result"), /verified/i);
      await assertUsable(page);
      await page.goto(link(honest).slice(0, -9));
      await page.getByText("damaged or cut short").waitFor();
      await page.reload();
      assert.equal(await verdictOf(page), "unreadable");
      await type(page, bare());
      assert.equal(await verdictOf(page), "deal_verified");
      assert.deepEqual(await statusesOf(page), ["confirmed", "unchecked", "unchecked", "unchecked"]);
    }));

  test("a mismatch is shown in cards, and its link, file and picture all carry it", () =>
    visit(`${server.url}/verify%23${link(stacked).split("#")[1]}`, {}, async (page) => {
      assert.equal(await verdictOf(page), "mismatch");
      assert.match(await page.innerText("#verdict"), /not signed[^]*only the word of whoever made the link/);
      assert.deepEqual(await Promise.all([".card", ".marked"].map((kind) => page.locator(`#fault ${kind}`).count())), [10, 2]);
      assert.equal(await page.locator("#own, #luck, .confirmed").count(), 0);
      await assertUsable(page);
      const { text, code } = await savedPicture(page);
      assert.match(text, /Notes differ.*deal only.*not signed.*Baloot, 32 cards/);
      assert.doesNotMatch(text, /game=/);
      const [shared, file] = [await page.inputValue("#link"), await saved(page, "#save-record")];
      assert.deepEqual([shared, code], Array(2).fill(link(stacked).replace("#", "#saw=fault&")));
      await page.goto(`${server.url}/verify`);
      await pick(page, file);
      assert.equal(await verdictOf(page), "mismatch");
      await page.goto(`${server.url}/verify`);
      await type(page, `look: ${shared}.`);
      assert.match(await page.innerText("#verdict"), /whoever made the link/);
    }));
});
