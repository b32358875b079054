// Four of boardgame.io's socket clients, driven as fairdeal-players.mjs is. The argument is the server's address.

const { createInterface } = require("node:readline");
const { Client, LobbyClient } = require("boardgame.io/client");
const { SocketIO } = require("boardgame.io/multiplayer");
const game = require("./boardgame-rules.cjs");

/** Resolves once the client holds the state that so many moves lead to. */
async function sees(client, moves) {
  let unsubscribe;
  await new Promise((resolve) => (unsubscribe = client.subscribe((state) => state?._stateID === moves && resolve())));
  unsubscribe();
}

async function seated(server) {
  const lobby = new LobbyClient({ server });
  const { matchID } = await lobby.createMatch(game.name, { numPlayers: 4 });
  const clients = [];
  for (const playerID of "0123") {
    const { playerCredentials: credentials } = await lobby.joinMatch(game.name, matchID, { playerID, playerName: "Load" });
    const client = Client({ game, matchID, playerID, credentials, multiplayer: SocketIO({ server }), debug: false });
    client.start();
    await sees(client, 0);
    clients.push(client);
  }
  return clients;
}

async function move(clients) {
  const mover = clients[clients[0].getState().ctx.currentPlayer];
  const { G, _stateID } = mover.getState();
  if (G.drawn) mover.moves.discard(G.hand[0]);
  else mover.moves.draw();
  await Promise.all(clients.map((client) => sees(client, _stateID + 1)));
}

async function main() {
  const clients = await seated(process.argv[2]);
  createInterface({ input: process.stdin }).on("line", () => move(clients).then(() => console.log("moved")));
}

main();
