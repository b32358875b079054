// The studio's app, which plays by itself.

import { connect } from "node:net";
import { fileStorage } from "../../file-storage.js";
import { worst } from "../rules.js";
import { HOST, wire } from "../wire.js";

const [name = "player", port = "3100"] = process.argv.slice(2);
const storage = await fileStorage(name);
const server = wire(connect(Number(port), HOST));

server.send({ name });
/** @type {string[]} */
let hand = [];
let message;
while ((message = await server.read()).type !== "over") {
  if (message.type === "hand") console.log(`Round ${message.round}: ${(hand = message.cards).join(" ")}`);
  if (message.type === "drawn" && message.card) hand.push(message.card);
  if (message.type === "turn") server.send({ discard: hand.splice(hand.indexOf(worst(hand)), 1)[0] });
}
await storage.set("last-game", message.text);
console.log(message.text);
