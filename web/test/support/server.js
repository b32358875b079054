// A real fairdeal-server on a free loopback port, with a data folder of its own.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../../", import.meta.url));

/**
 * The path of a command of the Python install.
 * @param {string} name
 */
export function installed(name) {
  return join(ROOT, ".venv", "bin", name);
}

/** @returns {Promise<number>} */
async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return port;
}

/**
 * Starts a server. Call `stop()` when done: it also removes the data folder.
 * @param {string[]} [options] More options for `fairdeal-server run`.
 */
export async function startServer(options = []) {
  const folder = await mkdtemp(join(tmpdir(), "fairdeal-server-"));
  const data = join(folder, "data");
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("FAIRDEAL_")));
  const child = spawn(
    installed("fairdeal-server"),
    ["run", "--data", data, "--port", String(port), "--name", "for-tests-only.example", "--rate", "0", ...options],
    { env, stdio: ["ignore", "ignore", "pipe"] },
  );
  let log = "";
  let running = true;
  child.stderr.on("data", (chunk) => (log = (log + chunk).slice(-4000)));
  child.on("error", (error) => (log += error.message));
  const ended = new Promise((resolve) => child.on("close", resolve)).then(() => (running = false));
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);

  async function stop() {
    process.off("exit", kill);
    kill();
    await ended;
    await rm(folder, { recursive: true, force: true });
  }

  const healthy = () => fetch(`${url}/healthz`).then((answer) => answer.ok, () => false);
  for (let tries = 0; !(await healthy()); tries++) {
    if (!running || tries > 1200) {
      await stop();
      throw new Error(`fairdeal-server did not start:\n${log}`);
    }
    await sleep(50);
  }
  const token = (await readFile(join(data, "api-token"), "utf8")).trim();
  const key = (await readFile(join(data, "operator.pub"), "utf8")).trim();

  /**
   * Posts to one of the operator's routes.
   * @param {string} path
   * @param {object} body
   * @returns {Promise<any>}
   */
  async function post(path, body) {
    const answer = await fetch(url + path, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    if (!answer.ok) throw new Error(`${path}: ${answer.status} ${await answer.text()}`);
    return answer.json();
  }

  /**
   * Opens a table, and returns its id and an invite link for each player's seat.
   * @param {{rules?: object, computers?: number[]}} [table]
   * @returns {Promise<{game: string, links: Record<number, string>}>}
   */
  async function openTable({ rules = { rounds: 3 }, computers = [1, 2, 3] } = {}) {
    const { game, invites } = await post("/v1/games", { rules, computers });
    const encoded = Buffer.from(key).toString("base64url");
    const links = Object.entries(invites).map(([seat, invite]) => [seat, `${url}/join#${game}.${seat}.${invite}.${encoded}`]);
    return { game, links: Object.fromEntries(links) };
  }

  return { url, key, token, data, post, openTable, stop };
}
