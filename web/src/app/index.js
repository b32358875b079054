// What an app with its own sockets needs: for a deal proof, or for a whole game of Hand.

export { Player } from "../client/player.js";
export { DealSeat } from "./deal-seat.js";
