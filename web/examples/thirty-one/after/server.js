// A studio's game server for Thirty-One. Every three apps that connect make a table.

import { createServer } from "node:net";
import { fileStorage } from "../../file-storage.js";
import { DECK, HAND, ROUNDS, SEATS, TURNS, score } from "../rules.js";
import { listen, wire } from "../wire.js";
import { readFileSync } from "node:fs";
import { createServer as createSite } from "node:http";
import { Dealer, OperatorKey } from "fairdeal";

const [port = "3100"] = process.argv.slice(2);
const storage = await fileStorage("studio");
const key = await OperatorKey.load(readFileSync("keys/operator.key", "utf8"), readFileSync("keys/operator.pub", "utf8"));

/** @typedef {import("../wire.js").Wire & {hello: any}} Player */

/** @param {Player[]} players */
async function host(players) {
  /** @param {(seat: number) => object} message */
  const tell = (message) => players.forEach((player, seat) => player.send(message(seat)));
  const totals = players.map(() => 0);
  const seats = players.map(({ hello }) => hello.commitment ?? null);
  const dealer = await Dealer.open(key, { title: "Thirty-One", deck: DECK, hand: HAND, rounds: ROUNDS, seats }), { game } = dealer;
  async function stored(/** @type {any} */ result = null) { // Nothing leaves before it is stored.
    await storage.set(`${game}.dealer`, dealer.save());
    await storage.set(game, await dealer.record());
    return result;
  }
  await stored();
  try {
    const answers = await Promise.all(players.map(({ ask }, seat) => seats[seat] && ask({ type: "table", game, seat })));
    await stored(await dealer.reveal(answers.map((answer) => answer?.secret ?? null)));
    for (let round = 1; round <= ROUNDS; round++) {
      const { hands, stock } = await stored(await dealer.deal(round));
      tell((seat) => ({ type: "hand", round, cards: hands[seat] }));
      /** @type {string[]} */
      const discards = [];
      for (let turn = 0, reshuffles = 0; turn < TURNS; turn++) {
        if (stock.length === 0) {
          reshuffles++;
          stock.push(...(await stored(await dealer.reshuffle(round, reshuffles, discards.splice(0)))));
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
    await stored(await dealer.end());
    await storage.set(`totals-${crypto.randomUUID()}`, JSON.stringify(totals));
    tell((seat) => ({ type: "over", text: `You scored ${totals[seat]}, and the best was ${Math.max(...totals)}.` }));
  } catch (error) {
    if (!dealer.finished) await stored(await dealer.abort("a player left or broke a rule"));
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
const files = new Map([["/verify", readFileSync("verify.html", "utf8")], ["/v1/operator", JSON.stringify({ keys: [{ key: key.public }] })]]);
const site = createSite(async ({ url = "" }, response) => {
  const [path] = url.split("?"), body = /^\/v1\/games\/[0-9a-f]{64}$/.test(path) ? await storage.get(path.slice(-64)) : files.get(path);
  response.writeHead(body ? 200 : 404, { "Content-Type": path === "/verify" ? "text/html" : "application/json" }).end(body ?? "");
});
console.log(`Page: http://${await listen(site, process.env.SITE_PORT ?? "3101")}/verify`);
