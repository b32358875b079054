// What an earlier release's table stored, or gave as a copy, must still open.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { adopt } from "../../play/worker/copy.js";
import { evidenceOf } from "../../play/worker/evidence.js";
import { openSeat } from "../../play/worker/seats.js";
import { listGames, lobbyOf } from "../../play/worker/summaries.js";
import { verify } from "../../src/index.js";
import { memory } from "../support/seats.js";
import { ROOT } from "../support/server.js";

const [stored, { copy, record }, { origin, operator, lobby, games }] = ["storage", "copy", "expected"].map((name) =>
  JSON.parse(readFileSync(join(ROOT, "tests", "frozen", "web-table", `${name}.json`), "utf8")),
);
const [forked, aborted] = games;

function deviceWith(entries) {
  const storage = memory(Object.entries(entries));
  return { origin, storage: { ...storage, keys: async () => [...storage.map.keys()] } };
}

test("stored games are listed from their summaries alone, and a lobby's id opens", async () => {
  const device = deviceWith(Object.fromEntries(Object.entries(stored).map(([key, text]) => [key, key.endsWith(".seat") ? "unread" : text])));
  assert.deepEqual(await listGames(device), games.map((game) => ({ ...game, ledger: { state: "none", origin: null, earlierOrigin: null } })));
  assert.equal(await lobbyOf(device.storage, aborted), lobby);
});

test("a stored fork opens as a proof", async () => {
  const { text } = await evidenceOf((await openSeat(deviceWith(stored), forked)).client);
  const { verdict, findings } = await verify(text, { keys: [operator] });
  assert.deepEqual([verdict, findings[0].code], ["violation", "fork"]);
});

test("a copy is adopted, but never over another key's seat", async (t) => {
  t.mock.method(globalThis, "fetch", async () => Response.json(record));
  const device = deviceWith({});
  const { client } = await openSeat(device, await adopt(device, copy));
  assert.deepEqual([client.game, client.seated, client.events()], [aborted.game, true, record.events]);

  const key = `fairdeal-${aborted.game}-0.seat`;
  const entries = { [key]: stored[key].replace(JSON.parse(stored[key]).seat.secret, "0".repeat(64)) };
  const other = deviceWith(entries);
  await assert.rejects(adopt(other, copy), { code: "seat_already_stored" });
  assert.deepEqual(Object.fromEntries(other.storage.map), entries);
});
