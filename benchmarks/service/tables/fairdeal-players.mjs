// Four of our clients, who only draw and discard. The arguments are their invite links. For each line on its
// input it makes a move, and says so once every seat has seen it.

import { createInterface } from "node:readline";
import { Client } from "../../../web/src/index.js";

const saved = new Map();
const storage = { get: (key) => saved.get(key), set: (key, text) => saved.set(key, text) };

const clients = await Promise.all(
  process.argv.slice(2).map(async (link) => {
    const client = await Client.join(link, { storage, name: "Load" });
    while (client.table().phase !== "playing") await client.wait();
    await client.wait({ seconds: 0 });
    return client;
  }),
);

async function move() {
  const mover = clients.find((client) => client.due === "move");
  const { hand, drawn, first_turn } = mover.view();
  const seen = clients.filter((client) => client !== mover).map((client) => client.wait());
  const made = mover.move(drawn || first_turn ? { type: "play", discard: hand[0] } : { type: "draw" });
  const lasts = (await Promise.all([made, ...seen])).map((events) => events.at(-1).n);
  if (new Set(lasts).size > 1) throw new Error(`the seats saw up to different events: ${lasts}`);
}

createInterface({ input: process.stdin }).on("line", () => move().then(() => console.log("moved")));
