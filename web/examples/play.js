// Joins a table from an invite link, plays with the computer's policy, and verifies the game.
//
//     node play.js LINK [FOLDER]
//
// Run it again with the same folder to carry on after a crash.

import { mkdir, open, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Client, Invite, ServiceError, blind1 } from "fairdeal";

const [link, folder = "fairdeal-seats"] = process.argv.slice(2);
await mkdir(folder, { recursive: true, mode: 0o700 });

/** @type {import("fairdeal").Storage} */
const storage = {
  get: (key) => readFile(join(folder, key), "utf8").catch((error) => (error.code === "ENOENT" ? null : Promise.reject(error))),
  async set(key, value) {
    const draft = join(folder, `${key}.${process.pid}`);
    await writeFile(draft, value, { mode: 0o600, flush: true });
    await rename(draft, join(folder, key));
    if (process.platform === "win32") return;
    const directory = await open(folder);
    await directory.sync().finally(() => directory.close());
  },
};

const { game, seat } = await Invite.parse(link);
try {
  // The name and the phrase become public for good.
  const client = await Client.join(link, { storage, name: "Example", phrase: "my own words" });
  while (!client.finished) {
    if (client.away) await client.comeBack();
    const events = client.due === "move" ? await client.move(blind1(client.view())) : await client.wait();
    for (const event of events) if (event.type === "score") console.log(`Round ${event.round}: ${event.points.join(" ")}`);
  }
} catch (error) {
  if (!(error instanceof ServiceError && ["frozen", "no_such_game", "erased"].includes(error.code))) throw error;
  console.error(error.message);
  if (!(await storage.get(`fairdeal-${game}-${seat}.seat`))) process.exit(1);
}

// The storage has the evidence, even of a game that the server has lost.
const saved = await Client.resume(game, seat, { storage, catchUp: false });
const file = join(folder, `${game}-${seat}.json`);
await writeFile(file, saved.evidence());
const { verdict } = await saved.verify();
console.log(`${verdict}: ${file}`);
process.exitCode = verdict === "verified" ? 0 : 1;
