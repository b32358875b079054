// The page at /verify on a real server.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";

import puppeteer from "puppeteer-core";

import { Client } from "../../src/index.js";
import { PAGE } from "../../tools/build-page.js";
import { inputsOf } from "../support/conformance.js";
import { memory, play } from "../support/seats.js";
import { startServer } from "../support/server.js";
import { assertUsable, DESKTOP, FROM_DISK, LAN_HOST, onPath, PHONE, pick, press, saved, skip, statusesOf, type, verdictOf, visit } from "./browser.js";

const FIREFOX = onPath("firefox-esr");
const NAME = "<img src=x>\u2069\u202eاسم";
const [OTHER_RECORD, { keys: [OTHER_KEY] }] = inputsOf("saved-utf16-le");

describe("served", { skip }, () => {
  let server, game, evidence, unfinished;
  const link = (id) => `${server.url}/verify#game=${id}`;

  before(async () => {
    server = await startServer();
    const seat = async () => Client.join((await server.openTable()).links[0], { storage: memory(), name: NAME });
    const client = await seat();
    await play(client);
    game = client.game;
    evidence = await client.evidence();
    unfinished = (await seat()).game;
  });
  after(() => server?.stop());

  for (const [locale, device, colorScheme] of [["en-GB", PHONE, "light"], ["ar-SA", DESKTOP, "dark"]]) {
    test(`a link checks a game, in ${locale}, ${device.viewport.width} wide and ${colorScheme}`, () =>
      visit(link(game), { locale, colorScheme, ...device }, async (page) => {
        assert.equal(await verdictOf(page), "verified");
        assert.deepEqual(await statusesOf(page), [...Array(4).fill("confirmed"), "unchecked"]);
        assert.match(await page.innerText("#key-used"), /came from this site\.|ومصدره هذا الموقع\./);
        assert.ok((await page.inputValue("#link")) === link(game));
        assert.ok((await page.innerText("#hands")).includes("\u2068<img src=x>\ufffd\ufffdاسم\u2069"));
        assert.equal(await page.locator("img, #sample-banner").count(), 0);
        await assertUsable(page);
        await pick(page, evidence);
        assert.equal(await verdictOf(page), "verified");
        assert.deepEqual(await statusesOf(page), Array(5).fill("confirmed"));
      }));
  }

  test("typed ids: unfinished, unknown and malformed", () =>
    visit(`${server.url}/verify`, {}, async (page) => {
      await type(page, unfinished.toUpperCase().replace(/\d/g, (digit) => `${"٠١٢٣٤٥٦٧٨٩"[digit]} `));
      assert.equal(await verdictOf(page), "unconfirmed");
      assert.equal(await page.locator(".card, .confirmed, .failed").count(), 0);
      await assertUsable(page);
      await type(page, "0".repeat(64));
      assert.match(await page.innerText("#problem"), /no game with that id/);
      await type(page, "12");
      assert.match(await page.innerText("#problem"), /not a game id/);
    }));

  test("an address as apps leave it opens the game", () =>
    visit(server.url, {}, async (page) => {
      assert.equal(page.url(), `${server.url}/verify`);
      const paths = ["/verify#game=ID.", "/verify?game=ID#_=_", "/verify/#game=ID", "/verify%23game=ID", "/?a=1#game=ID?utm_source=x"];
      for (const path of paths) {
        await page.goto("about:blank");
        await page.goto(server.url + path.replace("ID", unfinished));
        assert.equal(await verdictOf(page), "unconfirmed");
        assert.equal(page.url(), link(unfinished));
      }
      await press(page, "#close-game");
      assert.equal(page.url(), `${server.url}/verify`);
    }));

  for (const [locale, two, short] of [["en-GB", /two different/, /64 digits/], ["ar-SA", /لعبتين/, /64 خانة/]]) {
    test(`what a player pastes, in ${locale}`, async () => {
      const invite = (await server.openTable()).links[0];
      const sent = [];
      const prepare = (page) => page.on("request", (request) => sent.push(request.url()));
      await visit(`${server.url}/verify`, { locale, prepare }, async (page) => {
        await type(page, invite.replace("#", "?fbclid=abc#"));
        assert.equal(await verdictOf(page), "unconfirmed");
        assert.ok(!sent.join().includes(invite.split(".").at(-2)), "the token was sent");
        assert.deepEqual([page.url(), await page.inputValue("#text")], [link(invite.split(/[#.]/).at(-4)), ""]);
        await type(page, `${link(game)} ${unfinished}`);
        assert.match(await page.innerText("#problem"), two);
        await type(page, game.slice(0, 8));
        assert.match(await page.innerText("#problem"), short);
        await assertUsable(page);
        await type(page, `[25/12/2026, 8:15 PM] A: «${game}-0.json» 👍`);
        await type(page, `\u200fOperator's key: ${server.key}`);
        assert.equal(await verdictOf(page), "verified");
      });
    });
  }

  test("a key file may have comments, and one that is refused leaves no verdict", () =>
    visit(link(game), {}, async (page) => {
      await verdictOf(page);
      await pick(page, `# in use since March\n${OTHER_KEY}\n`);
      assert.equal(await verdictOf(page), "tampered");
      await pick(page, `${server.key}\n${OTHER_KEY.slice(0, -1)}\n`);
      assert.match(await page.innerText("#problem"), /Line 2/);
      await press(page, "#step-back");
      assert.equal(await verdictOf(page), "tampered");
    }));

  test("a message may hold a link, another site's link is told apart, and no disowned key is trusted", () =>
    visit(`${server.url}/verify`, {}, async (page) => {
      await type(page, `https://other.example/verify#game=${"0".repeat(64)}`);
      assert.match(await page.innerText("#problem"), /for another site/);
      await type(page, `look: ${link(game)}`);
      assert.equal(await verdictOf(page), "verified");
      await type(page, `${OTHER_KEY}\n// revoked: ${server.key}`);
      assert.match(await page.innerText("#problem"), /two different keys/);
      await page.goto(`${server.url}/v1/games/${game}.`);
      assert.equal(page.url(), `${server.url}/v1/games/${game}`);
    }));

  test("an honest record of another game is refused", async () => {
    const body = await (await fetch(`${server.url}/v1/games/${game}`)).text();
    const prepare = (page) => page.route("**/v1/games/*", (route) => route.fulfill({ body }));
    await visit(link(unfinished), { prepare }, async (page) => {
      assert.equal(await verdictOf(page), "tampered");
      assert.match(await page.innerText("#headline"), /different game/);
      assert.equal(await page.locator(".card, .confirmed").count(), 0);
    });
  });

  test("a slow check never paints over a changed input", async () => {
    let hold;
    const held = new Promise((resolve) => (hold = resolve));
    await visit(link(game), { prepare: (page) => page.route(`**/v1/games/${game}`, hold) }, async (page) => {
      const route = await held;
      assert.ok(await page.isVisible("#progress"));
      await type(page, unfinished);
      await Promise.all([page.waitForResponse(`**/v1/games/${game}`), route.continue()]);
      await type(page, server.key);
      assert.deepEqual([await verdictOf(page), page.url()], ["unconfirmed", link(unfinished)]);
    });
  });

  test("another operator's game, and the user's key in place of the site's", () =>
    visit(link(game), {}, async (page) => {
      assert.equal(await verdictOf(page), "verified"); // A verdict takes the focus, so typing waits for it.
      await type(page, OTHER_KEY);
      assert.equal(await verdictOf(page), "tampered");
      await press(page, "#step-dropKey");
      assert.equal(await verdictOf(page), "verified");
      await pick(page, OTHER_RECORD);
      assert.match(await page.innerText("#headline"), /different key/);
    }));

  test("a key that the site drops is warned of, and a site with no keys verifies nothing", () =>
    visit(link(game), {}, async (page) => {
      await verdictOf(page);
      await page.reload();
      assert.match(await page.innerText("#key-used"), /also seen on an earlier visit/);
      await page.route("**/v1/operator", (route) => route.fulfill({ json: { keys: [{ key: OTHER_KEY, current: true }] } }));
      await page.reload();
      assert.match(await page.innerText("#verdict .warning"), /for-tests-only\.example/);
      assert.match(await page.innerText("#key-used"), /this site gave on an earlier visit/);
      await page.route("**/v1/operator", (route) => route.fulfill({ status: 503 }));
      await page.evaluate(() => localStorage.clear());
      await page.reload();
      assert.equal(await verdictOf(page), "unconfirmed");
    }));

  test("a LAN address without TLS, where there is no WebCrypto, gives a verdict", () =>
    visit(link(game).replace("127.0.0.1", LAN_HOST), {}, async (page) => {
      assert.equal(await verdictOf(page), "verified");
      assert.equal(await page.evaluate(() => typeof crypto.subtle), "undefined");
      await pick(page, evidence.replace(/"seal":"./, (start) => start.slice(0, -1) + (start.endsWith("0") ? "1" : "0")));
      assert.equal(await verdictOf(page), "tampered");
    }));

  test("Firefox opens and verifies a game, and catches a cheat", { skip: !FIREFOX && "firefox-esr is not on PATH" }, async (t) => {
    const firefox = await puppeteer.launch({ browser: "firefox", executablePath: FIREFOX });
    t.after(() => firefox.close());
    const page = await firefox.newPage();
    await page.goto(link(game));
    await page.waitForSelector("#verdict[data-verdict=verified]");
    await page.locator("#open-replay").click();
    await page.waitForSelector("dialog[open] .card");
    await page.goto(`${FROM_DISK}#sample=cheat`);
    assert.match(await (await page.waitForSelector("#verdict")).evaluate((panel) => panel.innerText), /Rules broken/);
  });

  test("it works under a path prefix", async () => {
    const paths = [];
    const strip = async (route) => {
      const { pathname } = new URL(route.request().url());
      paths.push(pathname);
      await route.fulfill({ response: await route.fetch({ url: server.url + pathname.replace("/cards", "") }) });
    };
    await visit(`${server.url}/cards/verify#game=${game}`, { prepare: (page) => page.route(`${server.url}/**`, strip) }, async (page) => {
      assert.equal(await verdictOf(page), "verified");
      assert.deepEqual(paths, ["/cards/verify", `/cards/v1/games/${game}`, "/cards/v1/operator"]);
    });
  });

  test("it saves itself, the key and the record for use offline", () =>
    visit(link(game), {}, async (page) => {
      assert.equal(String(await saved(page, "#save-key")), `${server.key}\n`);
      assert.equal(JSON.parse(await saved(page, "#save-record")).events.at(-1).type, "end");
      assert.ok((await saved(page, "#save-copy")).equals(readFileSync(PAGE)));
    }));
});
