// A studio's game server for Thirty-One. Every three apps that connect make a table.

import { createServer } from "node:net";
import { fileStorage } from "../../file-storage.js";
import { DECK, HAND, ROUNDS, SEATS, TURNS, score } from "../rules.js";
import { listen, wire } from "../wire.js";
import { shuffled } from "../shuffled.js";

const [port = "3100"] = process.argv.slice(2);
const storage = await fileStorage("studio");

/** @typedef {import("../wire.js").Wire & {hello: any}} Player */

/** @param {Player[]} players */
async function host(players) {
  /** @param {(seat: number) => object} message */
  const tell = (message) => players.forEach((player, seat) => player.send(message(seat)));
  const totals = players.map(() => 0);
  try {
    for (let round = 1; round <= ROUNDS; round++) {
      const stock = shuffled(DECK), hands = players.map(() => stock.splice(0, HAND));
      tell((seat) => ({ type: "hand", round, cards: hands[seat] }));
      /** @type {string[]} */
      const discards = [];
      for (let turn = 0, reshuffles = 0; turn < TURNS; turn++) {
        if (stock.length === 0) {
          reshuffles++;
          stock.push(...shuffled(discards.splice(0)));
          tell(() => ({ type: "reshuffled", reshuffles }));
        }
        const mover = turn % SEATS, hand = hands[mover];
        hand.push(...stock.splice(0, 1));
        tell((seat) => ({ type: "drawn", card: seat === mover ? hand.at(-1) : null }));
        const { discard } = await players[mover].ask({ type: "turn" });
        if (!hand.includes(discard)) throw new Error("a player discarded a card that they do not hold");
        discards.push(...hand.splice(hand.indexOf(discard), 1));
      }
      for (const [seat, hand] of hands.entries()) totals[seat] += score(hand);
    }
    await storage.set(`totals-${crypto.randomUUID()}`, JSON.stringify(totals));
    tell((seat) => ({ type: "over", text: `You scored ${totals[seat]}, and the best was ${Math.max(...totals)}.` }));
  } catch (error) {
    tell(() => ({ type: "over", text: "The game was stopped." }));
    throw error;
  }
}

/** @type {Player[]} */
const waiting = [];
const lobby = createServer(async (socket) => {
  const player = wire(socket);
  await player.read().then((hello) => waiting.push({ ...player, hello }), player.close);
  if (waiting.length < SEATS) return;
  const players = waiting.splice(0, SEATS);
  await host(players).catch((error) => console.error(`A table stopped: ${error.message}`));
  for (const { close } of players) close();
});
console.log(`Tables: ${await listen(lobby, port)}`);
