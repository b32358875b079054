// Hand's deal, draws and discards as a game of boardgame.io. A seat is shown its own hand, and what lies face up.

const { INVALID_MOVE } = require("boardgame.io/core");

const PACK = [..."SHDC"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit)).concat("JK", "JK");

module.exports = {
  name: "hand",

  setup({ random }) {
    const stock = random.Shuffle([...PACK, ...PACK]);
    return { hands: [15, 14, 14, 14].map((size) => stock.splice(0, size)), stock, discards: [], drawn: true };
  },

  // The client cannot make either move ahead of the server, since it is not shown the piles.
  moves: {
    draw: {
      client: false,
      move({ G, playerID, random }) {
        if (G.drawn) return INVALID_MOVE;
        if (G.stock.length === 0) G.stock = random.Shuffle(G.discards.splice(0, G.discards.length - 1));
        G.hands[playerID].push(G.stock.shift());
        G.drawn = true;
      },
    },
    discard: {
      client: false,
      move({ G, playerID, events }, card) {
        const place = G.hands[playerID].indexOf(card);
        if (!G.drawn || place < 0) return INVALID_MOVE;
        G.discards.push(...G.hands[playerID].splice(place, 1));
        G.drawn = false;
        events.endTurn();
      },
    },
  },

  playerView: ({ G, playerID }) => ({
    hand: G.hands[playerID],
    handSizes: G.hands.map((hand) => hand.length),
    stock: G.stock.length,
    discard: G.discards.at(-1),
    drawn: G.drawn,
  }),
};
