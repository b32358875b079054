// The studio's own sockets: a line of JSON for each message, over TCP on this machine.

import { once } from "node:events";
import { createInterface } from "node:readline";

export const HOST = "127.0.0.1";

/** @typedef {ReturnType<typeof wire>} Wire */

/** @param {import("node:net").Socket} socket */
export function wire(socket) {
  const lines = createInterface({ input: socket })[Symbol.asyncIterator]();
  socket.setNoDelay().setTimeout(600_000, () => socket.end());
  socket.on("error", () => {}); // `read` reports it.

  /** @param {object} message */
  const send = (message) => void socket.write(`${JSON.stringify(message)}\n`);

  /** @returns {Promise<any>} */
  async function read() {
    const { done, value } = await lines.next();
    if (done) throw new Error("the connection was closed");
    return { ...JSON.parse(value) };
  }

  /** @param {object} message */
  function ask(message) {
    send(message);
    return read();
  }

  return { send, read, ask, close: () => void socket.end() };
}

/** Listens, and gives the address. @param {import("node:net").Server} server @param {string} port "0" for any that is free. */
export async function listen(server, port) {
  await once(server.listen(Number(port), HOST), "listening");
  return `${HOST}:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}
