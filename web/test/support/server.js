// A real fairdeal-server on a free loopback port, with a data folder of its own.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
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

/** Far more than a busy machine needs, and less than a test's time limit, so that the wait is what is named. */
const PATIENCE_MS = 120_000;

/** For a test's own requests, which are not retried: a kept connection may be closed just as it is used again. */
export const ONE_REQUEST = { Connection: "close" };

/** A port that Linux gives to nobody else until `release()`, since a connection holds it. A server may still listen on it. */
async function reservePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (listener.address());
  const near = connect(port, "127.0.0.1").unref();
  const [[far]] = await Promise.all([once(listener, "connection"), once(near, "connect")]);
  far.unref();
  listener.close();
  return { port, release: () => near.end() };
}

/**
 * Waits for a condition, and throws at the deadline.
 * @param {(deadline: AbortSignal) => Promise<boolean>} condition
 */
async function until(condition) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  while (!(await condition(signal))) await sleep(50, null, { signal });
}

/**
 * Starts a server. Call `stop()` when done: it also removes the data folder.
 * @param {string[]} [options] More options for `fairdeal-server run`.
 * @param {(data: string) => Promise<unknown>} [prepare] Fills the data folder first.
 */
export async function startServer(options = [], prepare) {
  const folder = await mkdtemp(join(tmpdir(), "fairdeal-server-"));
  const data = join(folder, "data");
  await prepare?.(data);
  const { port, release } = await reservePort();
  const url = `http://127.0.0.1:${port}`;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("FAIRDEAL_")));
  /** Ends the process with SIGKILL, and resolves once it is gone. */
  let kill = async () => {};

  async function stop() {
    await kill();
    release();
    await rm(folder, { recursive: true, force: true });
  }

  /** Runs it, or runs it again after `kill()`, on the same port and data. */
  async function start() {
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
    kill = async () => {
      process.off("exit", kill);
      child.kill("SIGKILL");
      await ended;
    };
    process.once("exit", kill);
    try {
      await until(async (signal) => {
        if (!running) throw new Error("it exited");
        return fetch(`${url}/healthz`, { headers: ONE_REQUEST, signal }).then((answer) => answer.ok, () => false);
      });
    } catch (cause) {
      await stop();
      throw new Error(`fairdeal-server did not start:\n${log}`, { cause });
    }
  }

  await start();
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
      headers: { ...ONE_REQUEST, Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    if (!answer.ok) throw new Error(`${path}: ${answer.status} ${await answer.text()}`);
    return answer.json();
  }

  /**
   * Opens a table, and returns its id and an invite link for each player's seat. Unless the rules say so it has no
   * clock, which would take the turns of a slow test.
   * @param {{rules?: object, computers?: number[]}} [table]
   * @returns {Promise<{game: string, links: Record<number, string>}>}
   */
  async function openTable({ rules, computers = [1, 2, 3] } = {}) {
    const { game, invites } = await post("/v1/games", { rules: { rounds: 3, turn_seconds: 0, ...rules }, computers });
    const encoded = Buffer.from(key).toString("base64url");
    const links = Object.entries(invites).map(([seat, invite]) => [seat, `${url}/join#${game}.${seat}.${invite}.${encoded}`]);
    return { game, links: Object.fromEntries(links) };
  }

  return { url, key, token, data, post, openTable, kill: () => kill(), start, stop };
}
