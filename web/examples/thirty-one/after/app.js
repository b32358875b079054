// The studio's app, which plays by itself.

import { connect } from "node:net";
import { fileStorage } from "../../file-storage.js";
import { worst } from "../rules.js";
import { HOST, wire } from "../wire.js";
import { DealSeat } from "fairdeal";

const [name = "player", port = "3100"] = process.argv.slice(2);
const storage = await fileStorage(name);
const server = wire(connect(Number(port), HOST));

const seat = await DealSeat.create({ storage });
server.send({ name, commitment: seat.commitment });
/** @type {string[]} */
let hand = [];
let message;
while ((message = await server.read()).type !== "over") {
  if (message.type === "table") server.send({ secret: await seat.lock(message.game, message.seat) });
  if (message.type === "hand") await seat.dealt(message.cards, message.round);
  if (message.type === "drawn") await seat.drew(message.card);
  if (message.type === "reshuffled") await seat.reshuffled();
  if (message.type === "hand") console.log(`Round ${message.round}: ${(hand = message.cards).join(" ")}`);
  if (message.type === "drawn" && message.card) hand.push(message.card);
  if (message.type === "turn") server.send({ discard: hand.splice(hand.indexOf(worst(hand)), 1)[0] });
}
await storage.set("last-game", message.text);
console.log(message.text);
console.log(seat.link(process.env.PAGE ?? "http://127.0.0.1:3101/verify"));
