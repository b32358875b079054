// Joins a table from an invite link, plays with the computer's policy, and verifies the game.
//
//     node play.js LINK [FOLDER]
//
// Run it again with the same folder to carry on after a crash.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Client, Invite, ServiceError, blind1 } from "fairdeal";
import { fileStorage } from "./file-storage.js";

const [link, folder = "fairdeal-seats"] = process.argv.slice(2);
const storage = await fileStorage(folder);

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
await saved.checkLedger(); // It keeps the proofs that the game is in the operator's ledger, or warns.
const file = join(folder, `${game}-${seat}.json`);
await writeFile(file, saved.evidence());
const { verdict } = await saved.verify();
console.log(`${verdict}: ${file}`);
process.exitCode = verdict === "verified" ? 0 : 1;
