// The table's worker in Chromium, with a real server that is honest, unreachable or cheating.
import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";

import { Client } from "../../src/index.js";
import { examine } from "../../src/verification/verifier.js";
import { skip } from "../page/browser.js";
import { startProxy } from "../support/proxy.js";
import { memory, pythonReport, run } from "../support/seats.js";
import { installed, startServer } from "../support/server.js";
import { device, onLan } from "./worker-tabs.js";

const server = await startServer();
const proxy = await startProxy(server);
after(() => (proxy.stop(), server.stop()));
beforeEach(() => (proxy.honest(), (proxy.posted.length = 0)));

const [DIRECT, PROXIED] = [onLan(server.url), onLan(proxy.url)];
/** An answer that is not retried. */
const BROKEN = { status: 500, body: {} };
const SOUTH = { name: "South", phrase: "my own words" };
const joinElsewhere = (link) => Client.join(link, { storage: memory(), name: "Other" }).then((client) => client.close());
const reveals = () => proxy.posted.filter(({ type }) => type === "reveal").length;
const abort = ({ game }) => server.post(`/v1/games/${game}/abort`, { reason: "closing" });
const entryOf = async (tab, { game, seat }, entry) => JSON.parse((await tab.entries())[`fairdeal-${game}-${seat}.${entry}`])[entry];

async function invite(origin, table) {
  const { game, links } = await server.openTable(table);
  return { id: { game, seat: 0 }, link: links[0].replace(server.url, origin), other: links[1] };
}

async function sit(tab, origin, table) {
  const invited = await invite(origin, table);
  await tab.call("watch", await tab.call("join", invited.link, SOUTH));
  return invited;
}

async function moveOnce(tab) {
  const { events } = await tab.until((now) => now.due);
  await tab.call("move", await tab.call("hint"), events.length - 1);
  return events.length - 1;
}

/** Changes every answer from now on, and signs it again. */
function cheat(change) {
  proxy.answer = async ({ pass }) => {
    const { body } = await pass();
    if (!body.seal) return { body };
    change(body);
    return proxy.resign(body);
  };
}

async function assertConvicts(t, tab, id, code) {
  const { text, showsLiveHand } = await tab.call("evidence", id);
  const { verdict, findings } = await pythonReport(t, text, server.key);
  assert.deepEqual([verdict, findings[0].code], ["violation", code]);
  return showsLiveHand;
}

test("a game goes through a reload and a killed server to its verdict, and no snapshot holds a secret", { skip }, (t) =>
  device(DIRECT, async (tab) => {
    assert.deepEqual(await tab.run(() => [isSecureContext, "locks" in navigator]), [false, false]);
    const { id, link } = await invite(DIRECT);
    const { rules, seats, ...shown } = await tab.call("preview", link);
    assert.deepEqual([shown, seats.length], [{ ...id, operator: server.key, stored: false, taken: false }, 3]);
    await assert.rejects(tab.call("join", link, { ...SOUTH, rules: { ...rules, rounds: 7 } }), { kind: "untrusted", reason: "other_rules" });
    await tab.call("watch", await tab.call("join", link, { ...SOUTH, rules, lobby: "ours" }));
    const seen = await moveOnce(tab);
    await assert.rejects(tab.call("move", { type: "draw" }, seen), { kind: "refused", reason: "turn_is_over" });
    const snapshots = await tab.snapshots();

    await server.kill();
    const failing = assert.rejects(moveOnce(tab), { kind: "service", code: "unreachable" });
    await Promise.all([failing, tab.until((now) => now.connection === "reconnecting")]);
    tab = await tab.reload();
    assert.equal((await tab.call("preview", link)).stored, true);
    await tab.call("watch", id);
    assert.deepEqual((await tab.snapshots())[0], snapshots.at(-1));
    await server.start();
    const end = await tab.playUntil((now) => now.events.at(-1).type === "end");
    assert.deepEqual([end.report.verdict, end.lobby, end.lock, end.server], ["verified", "ours", end.events[5].prev, DIRECT]);

    const { text, showsLiveHand } = await tab.call("evidence", id);
    assert.deepEqual([(await pythonReport(t, text, server.key)).verdict, showsLiveHand], ["verified", false]);
    const { positions } = (await examine(text)).examination.replay;
    const { secret, link: kept } = await entryOf(tab, id, "seat");
    for (const { events, hand, report, ...rest } of [...snapshots, ...(await tab.snapshots())]) {
      assert.deepEqual(events, end.events.slice(0, events.length));
      assert.deepEqual(hand && [...hand].sort(), positions.get(events.length - 1)?.hands[0].toSorted() ?? null);
      assert.deepEqual(report?.rounds ?? [], end.report.rounds.slice(0, events.filter(({ type }) => type === "score").length));
      assert.doesNotMatch(JSON.stringify([rest, { ...report, rounds: [] }]), new RegExp(`"([A2-9TJQK][SHDC]|JK)"|${secret}|${kept.split(".").at(-2)}`));
    }
    const [{ state, verdict, totals, dealt }] = await tab.call("games");
    assert.deepEqual([state, verdict, totals, dealt], ["ended", "verified", end.report.totals, end.report.rounds.map(({ hands }) => hands[0])]);
  }));

test("two tabs that join at once share one seat and both follow it, and a move whose answer is lost still shows", { skip }, () =>
  device(PROXIED, async (first) => {
    const tabs = [first, await first.another()];
    const { id, link } = await invite(PROXIED);
    await Promise.all(tabs.map(async (tab) => tab.call("watch", await tab.call("join", link, SOUTH))));
    assert.equal(new Set(proxy.posted.filter(({ type }) => type === "join").map(({ key }) => key)).size, 1);

    proxy.answer = async ({ event, pass }) => (event ? pass().then(() => BROKEN) : pass());
    const { events } = await first.until((now) => now.due);
    await assert.rejects(moveOnce(first), { kind: "service" });
    for (const tab of tabs) await tab.until(`(now) => now.events[${events.length}]?.seat === 0`);

    await abort(id);
    for (const tab of tabs) assert.equal((await tab.until((now) => now.events.at(-1).type === "abort")).report.verdict, "unconfirmed");
    const [{ state, dealt }] = await first.call("games");
    assert.deepEqual([state, dealt.length], ["aborted", 1]);
    const { receipts } = await entryOf(first, id, "evidence");
    assert.deepEqual(dealt[0].toSorted(), receipts.find(({ hand }) => hand.length > 0).hand.toSorted());
  }));

test("two tabs that are shown different locks at once sign one reveal, and the operator is convicted", { skip }, (t) =>
  device(PROXIED, async (first) => {
    const tabs = [first, await first.another()];
    const { id, link, other } = await invite(PROXIED, { computers: [2, 3] });
    await first.call("join", link, SOUTH);
    await joinElsewhere(other);
    proxy.posted.length = 0;

    // Neither sees what the other has stored before it binds, which leaves only the lock's transaction in the way.
    for (const [index, tab] of tabs.entries()) {
      await tab.run((index) => {
        const [{ get }, { fetch }] = [IDBObjectStore.prototype, globalThis];
        const isHidden = (key) => !globalThis.sees && /\.(evidence|caught)$/.test(key);
        IDBObjectStore.prototype.get = function (key) {
          return get.call(this, isHidden(key) ? "nothing" : key);
        };
        globalThis.fetch = (url, init) => fetch(`${url}${url.includes("?") ? "&" : "?"}tab=${index}`, init);
      }, index);
    }
    proxy.answer = async ({ path, event, pass }) => {
      if (event) return BROKEN;
      const { body } = await pass(path.split("?")[0]);
      body.events.splice(5);
      body.events[4].at += Number(path.at(-1));
      return proxy.resign(body);
    };
    await Promise.all(tabs.map((tab) => tab.call("watch", id)));
    const ends = await Promise.all(tabs.map((tab) => tab.until((now) => now.caught || now.connection === "reconnecting")));
    assert.notEqual(ends[0].lock, ends[1].lock);
    assert.equal(ends.filter(({ caught }) => caught).length, 1);
    assert.equal(new Set(proxy.posted.map(({ sig }) => sig)).size, 1);

    for (const tab of tabs) await tab.run(() => ((globalThis.sees = true), globalThis.api.wake()));
    const signer = tabs[ends.findIndex(({ caught }) => !caught)];
    await signer.until((now) => now.caught);
    const loser = tabs.find((tab) => tab !== signer);
    proxy.answer = async ({ pass }) => {
      const { body } = await pass(`/v1/games/${id.game}`);
      body.events.splice(5);
      body.events[4].at += tabs.indexOf(signer);
      return proxy.resign(body);
    };
    await loser.call("wake");
    await loser.until((now) => now.caught.complete);
    await assertConvicts(t, loser, id, "receipt_conflict");
    assert.equal(new Set(proxy.posted.map(({ sig }) => sig)).size, 1);
  }));

test("a false hand of a round in play stops the game, and the proof is completed when the seed comes out", { skip }, (t) =>
  device(PROXIED, async (tab) => {
    cheat(({ receipt }) => receipt?.hand.pop());
    const { id } = await sit(tab, PROXIED);
    const { caught, due } = await tab.until((now) => now.caught);
    assert.deepEqual([caught.reason, caught.complete, due], ["hand_size", false, false]);
    assert.equal((await tab.call("evidence", id)).showsLiveHand, true);
    await assert.rejects(tab.call("leave"), { kind: "untrusted" });

    proxy.honest();
    await abort(id);
    tab = await tab.reload();
    await tab.call("watch", id);
    assert.equal((await tab.until((now) => now.caught.complete)).report.verdict, "violation");
    await tab.call("unwatch");
    assert.equal(await assertConvicts(t, tab, id, "receipt_conflict"), false);
    assert.deepEqual((await tab.call("games")).map(({ state, verdict }) => [state, verdict]), [["caught", "violation"]]);
  }));

test("a copy plays on beside the first device, accuses nobody, and never reveals", { skip }, (t) =>
  device(PROXIED, async (phone) => {
    const waiting = await sit(phone, PROXIED, { computers: [2, 3] });
    await assert.rejects(phone.call("copy"), { kind: "refused" });
    await phone.call("forget", waiting.id);
    assert.deepEqual(await phone.entries(), {});
    const { id } = await sit(phone, PROXIED);
    await moveOnce(phone);
    const copy = await phone.call("copy");
    assert.match(copy, /^[\w-]{300,600}$/);
    const before = await phone.entries();
    assert.deepEqual([await phone.call("adopt", copy), await phone.entries()], [id, before]);

    await device(PROXIED, async (tablet) => {
      const flipped = copy.slice(0, -40) + (copy.at(-40) === "M" ? "N" : "M") + copy.slice(-39);
      for (const bad of [copy.slice(0, -8), flipped, btoa('["other/1"]'), "مرحبا", "", null, "A".repeat(1e6)]) {
        await assert.rejects(tablet.call("adopt", bad), { kind: "input", code: "bad_copy" });
      }
      await phone.call("unwatch"); // Or it would see the next answers too, and catch the operator.
      for (const change of [({ events }) => events.splice(5), ({ events }) => (events.splice(5), events[4].at++), ({ events }) => events.splice(4)]) {
        cheat(change);
        await assert.rejects(tablet.call("adopt", copy), { kind: "untrusted" });
      }
      assert.deepEqual(await tablet.entries(), {});
      proxy.honest();
      await phone.call("watch", id);
      await tablet.call("watch", await tablet.call("adopt", copy));
      assert.equal(await entryOf(tablet, id, "lock"), await entryOf(phone, id, "lock"));
      const seen = await moveOnce(tablet);
      await phone.until(`(now) => now.events.length > ${seen + 1}`);
      await moveOnce(phone);
      await abort(id);
      for (const tab of [phone, tablet]) {
        const { caught, report } = await tab.until((now) => now.events.at(-1).type === "abort");
        assert.deepEqual([caught, report.findings.map(({ code }) => code)], [null, ["aborted"]]);
      }
    });

    const second = await sit(phone, PROXIED);
    const secondCopy = await phone.call("copy");
    await device(PROXIED, async (tablet) => {
      await tablet.call("adopt", secondCopy);
      // Another table that waits for this seat's reveal.
      proxy.answer = async ({ path, pass }) => {
        const { body } = await pass(path.split("?")[0]);
        body.events.splice(5);
        body.events[4].at++;
        if (body.receipt) body.receipt.hand = [];
        return proxy.resign(body);
      };
      await tablet.call("watch", second.id);
      await tablet.until((now) => now.caught?.complete);
      await assertConvicts(t, tablet, second.id, "receipt_conflict");
    });
    assert.equal(reveals(), 2);
  }));

test("two histories that no receipt tells apart give a fork file", { skip }, (t) =>
  device(PROXIED, async (tab) => {
    const { id, link } = await invite(PROXIED);
    proxy.answer = async ({ event, pass }) => (event ? BROKEN : pass());
    await tab.call("join", link, SOUTH);
    cheat(({ events }) => events[3].at++);
    await tab.call("watch", id);
    await tab.until((now) => now.caught?.complete);
    tab = await tab.reload();
    assert.equal(await assertConvicts(t, tab, id, "fork"), false);
  }));

test("nothing is signed while the storage refuses, and a dropped connection to it is opened again", { skip }, () =>
  device(PROXIED, async (tab) => {
    await tab.run(() => {
      const [{ add }, { transaction }] = [IDBObjectStore.prototype, IDBDatabase.prototype];
      IDBObjectStore.prototype.add = function (text, key) {
        const request = add.call(this, text, key);
        if (key.endsWith(globalThis.unwritable)) this.transaction.abort();
        return request;
      };
      IDBDatabase.prototype.transaction = function (...args) {
        globalThis.database = this;
        return transaction.apply(this, args);
      };
      globalThis.unwritable = ".seat";
    });
    const { link } = await invite(PROXIED);
    await assert.rejects(tab.call("join", link, SOUTH), { kind: "storage" });
    assert.deepEqual(proxy.posted, []);
    await tab.run(() => (globalThis.unwritable = ".lock"));
    await tab.call("watch", await tab.call("join", link, SOUTH));
    await tab.until((now) => now.trouble?.kind === "storage");
    assert.equal(reveals(), 0);
    await tab.run(() => ((globalThis.unwritable = "nothing"), globalThis.database.close()));
    await tab.until((now) => now.due && !now.trouble);
    await tab.run(() => globalThis.database.close());
    await moveOnce(tab);
  }));

test("a wrong invite, a seat that someone else took, a lost game and plain HTTP elsewhere are each named", { skip }, () =>
  device(PROXIED, async (tab) => {
    const { id, link } = await invite(PROXIED);
    await assert.rejects(tab.call("preview", link.replace(PROXIED, DIRECT)), { kind: "input", code: "plain_http" });
    await assert.rejects(tab.call("preview", link.slice(0, -20)), { kind: "input", reason: "invite_key" });
    await assert.rejects(tab.call("watch", id), { kind: "storage", code: "not_stored" });
    await assert.rejects(tab.call("join", link.replace(/\.0\.\w+/, (token) => `.0.${"0".repeat(token.length - 3)}`), SOUTH), { code: "bad_invite" });
    assert.deepEqual(await tab.entries(), {});

    proxy.answer = async ({ event, pass }) => (event ? BROKEN : pass());
    await tab.call("join", link, SOUTH);
    proxy.honest();
    await joinElsewhere(link.replace(PROXIED, server.url));
    await tab.call("watch", id);
    await tab.until((now) => now.connection === "seat_taken");
    assert.equal((await tab.call("preview", link)).taken, true);

    const erased = await sit(tab, PROXIED);
    await tab.call("unwatch");
    await abort(erased.id);
    await run(installed("fairdeal-server"), ["erase", erased.id.game, "--data", server.data]);
    await tab.call("watch", erased.id);
    assert.equal((await tab.until((now) => now.connection === "erased")).due, false);
    assert.deepEqual((await tab.call("games")).map(({ game, state }) => [game, state]), [[erased.id.game, "lost"], [id.game, "lost"]]);
  }));

test("a local game is watched and listed, and a damaged entry hides no other", { skip }, () =>
  device(DIRECT, async (tab) => {
    const ids = [];
    for (let i = 0; i < 3; i++) ids.push(await tab.call("startLocal", { ...SOUTH, rules: { rounds: 3 } }));
    await tab.call("watch", ids[0]);
    const { local, report } = await tab.playUntil((now) => now.report);
    assert.deepEqual([local, report.rounds.length], [true, 1]);
    await assert.rejects(tab.call("copy"), { code: "local_game" });
    await tab.call("unwatch");
    const listed = await tab.call("games");
    assert.deepEqual(listed.map(({ game }) => game), ids.map(({ game }) => game).reverse());

    const key = (index, entry) => `fairdeal-${ids[index].game}-0.${entry}`;
    const shapeless = JSON.stringify({ format: "fairdeal-table-notes/1", summary: { game: ids[0].game } });
    await tab.store({ [key(0, "summary")]: shapeless, [key(1, "summary")]: "{", [key(1, "seat")]: "{" });
    assert.deepEqual(await tab.call("games"), [listed[0], listed[2]]);
    await assert.rejects(tab.call("watch", ids[1]), { kind: "storage", code: "damaged" });
    assert.deepEqual(await tab.run(() => globalThis.openStorage("/other/").keys()), []);
  }));
