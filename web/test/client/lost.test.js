// What players are told when a restore or an erasure has taken their game, or their place in it.

import assert from "node:assert/strict";
import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { Client, blind1, verify } from "../../src/index.js";
import { startProxy } from "../support/proxy.js";
import { memory, run, scratch } from "../support/seats.js";
import { ROOT, installed, startServer } from "../support/server.js";

const command = (/** @type {string[]} */ ...words) => run(installed("fairdeal-server"), words);

const server = await startServer();
const proxy = await startProxy(server);
after(() => (proxy.stop(), server.stop()));

/** @param {{game: string, links: Record<number, string>}} table */
async function seated({ game, links }) {
  const [link, storage] = [proxy.link(links[0]), memory()];
  await Client.join(link, { storage, name: "South" });
  return { game, link, storage };
}

const early = await seated(await server.openTable());
const erased = await seated(await server.openTable());
const empty = await server.openTable();
const backup = join(server.data, "..", "backup");
await command("backup", backup, "--data", server.data);
const joinedSince = await seated(empty);
const openedSince = await seated(await server.openTable());

const restored = await startServer([], async (data) => {
  await cp(server.data, data, { recursive: true, filter: (path) => !path.includes(".sqlite") });
  await command("restore", backup, "--data", data);
  await command("erase", erased.game, "--data", data);
});
after(restored.stop);

beforeEach(() => {
  proxy.honest();
  proxy.server = restored.url;
});

/** @type {typeof proxy.answer} Release 1.0.0 does not tell a seat that a frozen game lacks from a bad pass. */
async function asReleased({ pass }) {
  const answer = await pass();
  return answer.body.code === "frozen" ? { status: 401, body: { code: "bad_pass", detail: "not signed by the player" } } : answer;
}

for (const [who, { game, link, storage }, code, answer] of [
  ["who joined before the backup", early, "frozen"],
  ["who joined since the backup", joinedSince, "frozen"],
  ["who joined since the backup of a released server", joinedSince, "frozen", asReleased],
  ["whose game was opened since the backup", openedSince, "no_such_game"],
  ["whose game was erased", erased, "erased"],
]) {
  test(`a player ${who} is told that the game is lost, keeps the evidence, and accuses nobody`, async () => {
    proxy.answer = answer ?? proxy.answer;
    const lost = { name: "ServiceError", code, message: /this game is lost/ };
    const offline = () => Client.resume(game, 0, { storage, catchUp: false });
    const evidence = (await offline()).evidence();
    for (const act of [(client) => client.wait(), (client) => client.move(blind1(client.view())), (client) => client.leave()]) {
      const client = await offline();
      await assert.rejects(act(client), lost);
      assert.deepEqual([client.due, client.caught, client.evidence()], [null, null, evidence]);
    }
    for (const open of [() => Client.resume(game, 0, { storage }), () => Client.join(link, { storage, name: "South" })]) {
      await assert.rejects(code === "frozen" ? (await open()).wait() : open(), lost);
    }
    assert.equal((await offline()).evidence(), evidence);
    assert.equal((await verify(evidence, { keys: [server.key] })).verdict, "unconfirmed");
  });
}

test("a frozen game whose key was retired is lost too", async () => {
  proxy.answer = async ({ path, pass }) => (path.includes("/view") ? { status: 410, body: { code: "key_retired", detail: "gone" } } : pass());
  const client = await Client.resume(early.game, 0, { storage: early.storage });
  await assert.rejects(client.wait(), { code: "frozen" });
});

test("a stray denial is passed over, and a game that turns out to be there goes on", async () => {
  proxy.server = server.url;
  const { game, storage } = await seated(await server.openTable());
  const client = await Client.resume(game, 0, { storage });
  for (const [status, code] of [[404, "no_such_game"], [401, "bad_pass"], [410, "erased"]]) {
    proxy.answer = async () => (proxy.honest(), { status, body: { code, detail: "no" } });
    assert.notDeepEqual(await client.move(blind1(client.view())), []);
  }
  for (const status of [401, 404]) {
    proxy.answer = async () => ({ status, body: "<html>" });
    await assert.rejects(client.wait(), { code: "http_error" });
    assert.equal(client.due, "move");
  }
  proxy.honest();
  proxy.server = restored.url;
  await assert.rejects(client.wait(), { code: "no_such_game" });
  proxy.server = server.url;
  assert.deepEqual(await client.wait(), []);
  assert.notDeepEqual(await client.move(blind1(client.view())), []);
});

test("the example says that its game is lost, and writes the evidence", async (t) => {
  proxy.server = server.url;
  const { game, links } = await server.openTable();
  proxy.answer = ({ event, pass }) => {
    if (["draw", "play"].includes(event?.type)) proxy.server = restored.url;
    return pass();
  };
  const folder = await scratch(t);
  const example = run(process.execPath, [join(ROOT, "web", "examples", "play.js"), proxy.link(links[0]), folder]);
  await assert.rejects(example, { code: 1, stderr: /^this game is lost.*\n$/, stdout: /^unconfirmed: / });
  assert.notDeepEqual(JSON.parse(await readFile(join(folder, `${game}-0.json`), "utf8")).receipts, []);
});
