// Whole games through the table's screens, in real browsers and on a real server.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import puppeteer from "puppeteer-core";

import { Client } from "../../src/index.js";
import { assertOnScreen, assertUsable, DESKTOP, LAN_HOST, onPath, plain, saved, skip, textOf, verdictOf, visit } from "../page/browser.js";
import { startProxy } from "../support/proxy.js";
import { memory, play, pythonReport } from "../support/seats.js";
import { startServer } from "../support/server.js";
import { giveName, handOf, impatient, playOn, stageOf } from "./table.js";

const FIREFOX = onPath("firefox-esr");
const HOSTILE = "<img src=x>\u202eاسم";
const SMALL = { viewport: { width: 320, height: 568 } };
const WHOLE_TABLE = [".seat", "#hand button", "#actions button", "#stock", "#pile", "#bar", "#guide"];

/** Each has a profile of its own, with its own storage. */
const visitAll = ([first, ...rest], use, pages = []) => (first ? visit(...first, (page) => visitAll(rest, use, [...pages, page])) : use(pages));

describe("the table", { skip }, () => {
  let server, table;
  before(async () => {
    server = await startServer(["--open-tables"]);
    table = `${server.url}/play`;
  });
  after(() => server?.stop());

  test("with no network, a first game in Arabic is taught, played and verified, and Python agrees", (t) =>
    visit(table, { locale: "ar-SA", ...SMALL }, async (page) => {
      await page.waitForSelector("#offline[data-ready=true]");
      await assertUsable(page);
      await page.context().setOffline(true);
      await page.context().route("**/*", (route) => route.abort());
      await page.reload();
      await page.click("#new-local");
      await giveName(page, HOSTILE, { phrase: "يا رب", rules: { rounds: "3", joker_swap: "نعم", rising: "لا" } });
      assert.match(await textOf(page, "#lock"), /«يا رب»/);
      await assertUsable(page);
      await page.click("#go-on");
      await page.waitForSelector("#lesson");
      await assertOnScreen(page, ...WHOLE_TABLE, "#lesson");
      await assertUsable(page);
      await page.click("#no-tips");
      await page.click("#open-menu");
      await page.selectOption("#pace", { index: 2 });
      await page.click("#menu .close");

      await playOn(page, { turns: 1, until: "#round-end" });
      const [hand, isOver] = [await handOf(page), await page.isVisible("#round-end")];
      await page.reload();
      await page.waitForSelector("#hand button");
      if (!isOver) assert.deepEqual(await handOf(page), hand);
      await playOn(page, { until: "#round-end" });
      assert.deepEqual(await Promise.all([".checked", ".sum"].map((part) => page.locator(`#round-end ${part}`).count())), [1, 4]);
      await assertUsable(page);
      await playOn(page);
      assert.equal(await verdictOf(page), "verified");
      assert.match(await textOf(page, "#verdict"), /لا تثبت شيئًا لغيرك/);
      assert.equal(await page.locator("img").count(), 0);
      await assertUsable(page);
      const report = await pythonReport(t, String(await saved(page, "#save-evidence")), String(await saved(page, "#save-key")).trim());
      assert.deepEqual([report.verdict, report.seats[0].name, report.rules.joker_swap, report.rules.rising], ["verified", HOSTILE, true, false]);

      await page.click("#home");
      const jokers = report.rounds.flatMap(({ hands }) => hands[0]).filter((card) => card === "JK").length;
      assert.match(await textOf(page, "#luck"), new RegExp(`وعددها: 3[^]*الجواكر في التوزيع: ${jokers}`));
      assert.equal(await page.locator("#past li").count(), 1);
    }));

  test("four friends play through a reload, a stand-in, a copied seat and a killed server, and one tap each starts a rematch", (t) =>
    visit(`${table}#new=friends`, { prepare: impatient }, async (host) => {
      await giveName(host, "South", { rules: { rounds: "3", turn_seconds: "300" } });
      const link = await host.inputValue("#link");
      await assertUsable(host);
      const options = { prepare: impatient };
      const others = [[link.replace("127.0.0.1", LAN_HOST), options], [link, { ...options, ...DESKTOP }], [link, { ...options, locale: "ar" }]];
      await visitAll(others, async (guests) => {
        for (const [i, guest] of guests.entries()) await giveName(guest, i === 0 ? HOSTILE : `Guest ${i}`);
        await host.locator(".guest").nth(3).waitFor();
        await host.click("#home");
        await host.click("#to-lobby");
        await host.click("#start");
        const all = [host, ...guests];
        const fingerprints = await Promise.all(all.map((page) => page.innerText(".fingerprint")));
        assert.equal(new Set(fingerprints).size, 1);
        for (const page of all) await page.click("#go-on");

        const dealt = await Promise.all(all.map((page) => page.waitForSelector("#hand button").then(() => handOf(page))));
        for (const [i, page] of all.entries()) assert.equal(await page.locator(".card").count(), dealt[i].length, "a card besides the hand is shown");
        assert.equal(await host.locator("img").count(), 0);

        await guests[1].click("#open-menu");
        await guests[1].click("#leave");
        await host.getByText("stand-in").waitFor();
        await guests[1].click("#come-back");
        await host.getByText("stand-in").waitFor({ state: "detached" });

        await server.kill();
        await guests[0].getByText("No connection").waitFor();
        await server.start();
        await guests[0].reload();
        await host.click("#open-menu");
        await host.click("#copy-seat");
        await visit(await host.inputValue("#seat-link"), options, async (tablet) => {
          await tablet.waitForSelector("#table");
          assert.doesNotMatch(tablet.url(), /copy=/);
          await Promise.all([tablet, ...guests].map((page) => playOn(page)));
          assert.deepEqual([await verdictOf(tablet), await tablet.isVisible("#rematch")], ["verified", true]);
        });
        await host.reload();
        for (const page of all) assert.equal(await verdictOf(page), "verified");

        const report = await pythonReport(t, String(await saved(guests[0], "#save-evidence")), server.key);
        const seats = ["South", HOSTILE, "Guest 1", "Guest 2"].map((name) => report.seats.find((seat) => seat.name === name).seat);
        assert.equal(report.verdict, "verified");
        assert.deepEqual(dealt.map((hand) => hand.toSorted()), seats.map((seat) => report.rounds[0].hands[seat].toSorted()));
        assert.equal(await host.getAttribute("#to-page", "href"), `verify#game=${report.game}`);

        for (const page of all) await page.click("#rematch");
        await Promise.all(all.map((page) => page.waitForSelector("#lock")));
        assert.ok(!host.url().includes(report.game));
      });
    }));

  test("an operator's invite opens the table, where a keyboard or a drag plays, and a refusal says why", async () => {
    const { links } = await server.openTable();
    await visit(links[0], { prepare: impatient, ...DESKTOP }, async (page) => {
      await giveName(page, "South");
      await page.waitForSelector("#lock");
      assert.match(page.url(), /\/play#game=[0-9a-f]{64}&seat=0$/);
      await page.keyboard.press("Escape");
      await page.waitForSelector("#table:not([data-stage=wait])");
      await assertUsable(page);
      if ((await stageOf(page)) === "draw") {
        await page.keyboard.press("x");
        assert.match(await page.innerText("#guide.alarm"), /First draw/);
        await page.keyboard.press("d");
        await page.waitForSelector("[data-stage=lay]");
      }
      await page.keyboard.press("x");
      assert.match(await page.innerText("#guide.alarm"), /Pick exactly one/);

      const [first, second, third, ...rest] = await handOf(page);
      await page.locator("#hand button").first().focus();
      await page.keyboard.press("Shift+ArrowRight");
      assert.deepEqual(await handOf(page), [second, first, third, ...rest]);
      await page.locator("#hand button").first().dragTo(page.locator("#hand button").nth(2));
      assert.deepEqual([await handOf(page), await page.locator("#hand [aria-pressed=true]").count()], [[first, third, second, ...rest], 0]);
      await page.setViewportSize({ width: 640, height: 360 });
      await assertOnScreen(page, ...WHOLE_TABLE);
      await page.context().setOffline(true);
      await page.locator("#hand button").nth(1).dragTo(page.locator("#pile"));
      await page.getByText("No connection").waitFor();
      await page.context().setOffline(false);
      await page.waitForSelector("[data-stage=draw], #round-end");
      assert.deepEqual(await handOf(page), [first, second, ...rest]);
    });
  });

  /** An invite to the table, through a proxy that gives every other request to `answer`. */
  async function throughProxy(t, link, answer) {
    const proxy = await startProxy(server);
    t.after(() => proxy.stop());
    const html = await (await fetch(table)).text();
    proxy.answer = async (exchange) => {
      if (!exchange.path.startsWith("/play")) return answer(exchange, proxy);
      return exchange.path === "/play" ? { headers: { "Content-Type": "text/html" }, body: html } : { status: 404, body: {} };
    };
    return proxy.link(link).replace("/join", "/play");
  }

  /** Sits at a table whose operator changes the cards that it shows. A seat cannot tell until the round's seed is revealed. */
  async function sitWithCheat(t, change, use) {
    const { game, links } = await server.openTable();
    const link = await throughProxy(t, links[0], async ({ pass }, proxy) => {
      const { body } = await pass();
      if (!body.receipt?.hand.length) return { body };
      body.receipt.hand = change(body.receipt.hand);
      return proxy.resign(body);
    });
    await visit(link, { prepare: impatient, serviceWorkers: "block" }, async (page) => {
      await giveName(page, "South");
      await page.click("#go-on");
      await use(page, game);
    });
  }

  async function buildOpening(page) {
    const pickCards = async (...cards) => {
      for (const card of cards) await page.tap(`[data-id="${card}0"]`);
    };
    await page.tap("[data-stage=draw] #stock");
    await page.waitForSelector("[data-stage=lay]");
    const total = async () => Number((await page.innerText("#bar strong")).split("/")[0]);

    const order = await handOf(page);
    await pickCards("5H", "6H", "JK");
    await page.tap("#lay");
    assert.deepEqual((await page.locator(".way small").allInnerTexts()).map(plain), ["Joker as 7♥, 18 pts", "Joker as 4♥, 15 pts"]);
    await page.locator(".way").last().tap();
    assert.equal(await total(), 15);
    await page.tap("#undo");
    assert.deepEqual(await handOf(page), order);
    for (const cards of [["5H", "6H", "7H"], ["7D", "8D", "9D"]]) await pickCards(...cards).then(() => page.tap("#lay"));
    assert.equal(await total(), 42);
    await pickCards("TD");
    await page.tap("#discard");
    assert.match(await page.innerText("#guide.alarm"), /Your melds are worth 42, and you need \d+ to open/);
    await page.tap(".draft.takes");
    assert.deepEqual([await total(), (await handOf(page)).length], [52, 8]);
  }

  test("an opening is built by taps: a joker's meaning is asked, an add joins its meld, and undo takes it back", async (t) => {
    const shown = ({ length }) => "5H 6H 7H 7D 8D 9D TD JK 2C 4C 6S 8S QS KC 3D".split(" ").slice(0, length).sort();
    // The real server refuses a discard from this hand, so it takes a table where the seat starts with a draw.
    for (let isBuilt = false; !isBuilt; ) {
      await sitWithCheat(t, shown, async (page) => {
        await page.waitForSelector("#table:not([data-stage=wait]), #verdict");
        isBuilt = await page.isVisible("#table[data-stage=draw]");
        if (isBuilt) await buildOpening(page);
      });
    }
  });

  test("an operator that shows other cards than the shuffle gives is caught, and the saved proof convicts it", (t) =>
    sitWithCheat(t, ([first, ...rest]) => [first === "2C" ? "2D" : "2C", ...rest], async (page, game) => {
      await server.post(`/v1/games/${game}/abort`, { reason: "closing" });
      assert.equal(await verdictOf(page), "violation");
      assert.match(await page.getAttribute("#to-page", "href"), /#saw=fault&/);
      await assertUsable(page);
      await page.reload();
      assert.match(await page.innerText("#verdict"), /The operator was caught/);
      const { verdict, findings } = await pythonReport(t, String(await saved(page, "#save-evidence")), server.key);
      assert.deepEqual([verdict, findings[0].reason], ["violation", "other_hand"]);
    }));

  test("a game that someone else played in this seat is not called the player's", async (t) => {
    const { links } = await server.openTable();
    // Outside the browser, so that no join can get by while the page is being left.
    const link = await throughProxy(t, links[0], ({ event, pass }) => (event ? { status: 500, body: {} } : pass()));
    await visit(link, { serviceWorkers: "block" }, async (page) => {
      await giveName(page, "South");
      await page.waitForSelector("#gathering");
      const address = page.url();
      await page.goto("about:blank");
      await play(await Client.join(links[0], { storage: memory(), name: "Other" }));
      await page.goto(address);
      assert.match(await page.innerText("#verdict"), /Not confirmed[^]*Someone else took this seat/);
    });
  });

  test("a friend who has wandered off is named, and the host starts a new game without them", async (t) => {
    const strict = await startServer(["--open-tables", "--seating-seconds", "5"]);
    t.after(() => strict.stop());
    await visit(`${strict.url}/play#new=friends`, {}, async (host) => {
      await giveName(host, "South");
      await visit(await host.inputValue("#link"), {}, (friend) => giveName(friend, "Gone").then(() => friend.waitForSelector("#guests")));
      await host.locator(".guest").nth(1).waitFor();
      await host.click("#start");
      await host.waitForSelector("#gathering");
      const first = host.url();
      assert.match(await textOf(host, "#no-show"), /not everyone came: Gone/);
      await host.click("#start");
      await host.waitForSelector("#lock");
      assert.notEqual(host.url(), first);
    });
  });

  test("a clock against computers is shown once the cards are", () =>
    visit(`${table}#new=local`, { prepare: impatient }, async (page) => {
      await giveName(page, "South", { rules: { turn_seconds: "15" } });
      await page.waitForSelector("#lock");
      assert.equal(await page.locator(".clock").count(), 0);
      await page.click("#go-on");
      assert.match(await page.innerText(".at-own .clock"), /^0:\d\d$/);
    }));

  test("Firefox plays a whole game on the server", { skip: !FIREFOX && "firefox-esr is not on PATH" }, async (t) => {
    const firefox = await puppeteer.launch({ browser: "firefox", executablePath: FIREFOX });
    t.after(() => firefox.close());
    const page = await firefox.newPage();
    await page.goto((await server.openTable()).links[0]);
    await page.evaluate(() => localStorage.setItem("fairdeal / pace", "instant"));
    await page.locator("#name").fill("South");
    await page.locator("#go").click();
    await page.waitForSelector("#lock");
    await playOn(page);
    assert.equal(await page.$eval("#verdict", (panel) => panel.dataset.verdict), "verified");
  });
});
