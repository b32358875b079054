// boardgame.io's server on loopback, with its default transport and its store in memory. It prints its port.

const { Origins, Server } = require("boardgame.io/server");
const game = require("./boardgame-rules.cjs");

Server({ games: [game], origins: [Origins.LOCALHOST] })
  .run({ port: { host: "127.0.0.1", port: 0 } })
  .then(({ appServer }) => console.log(appServer.address().port));
