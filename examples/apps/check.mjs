// Builds each DealSeat, plays deals with it on a real fairdeal-server, and gives its notes and link to fairdeal-verify.
//
//     node examples/apps/check.mjs [kotlin] [dart] [csharp]
//
// It needs the .venv that `make test` makes, and kotlinc and java, dart, or dotnet on PATH. DART_CRYPTO may name a folder that holds
// package:crypto, in place of downloading it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { DealSeat } from "../../web/src/index.js";
import { memory, run } from "../../web/test/support/seats.js";
import { ONE_REQUEST, ROOT, installed, startServer } from "../../web/test/support/server.js";

const PHRASE = 'حظ سعيد 🃏👍🏽 "a\\b" ';
const { DART_CRYPTO } = process.env;
const env = { ...process.env, DOTNET_CLI_TELEMETRY_OPTOUT: "1", DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "1", DOTNET_NOLOGO: "1" };

const LANGUAGES = {
  kotlin: { build: "kotlinc -Werror DealSeat.kt Driver.kt -include-runtime -d app.jar", start: "java -jar app.jar" },
  dart: { build: `dart --suppress-analytics pub get${DART_CRYPTO ? " --offline" : ""}`, start: "dart driver.dart" },
  csharp: { build: "dotnet build --source . --disable-build-servers --output out", start: "dotnet out/Driver.dll" },
};

/** A running app. `call` gives the line that it answers. */
function startApp(command, cwd) {
  const [program, ...words] = command.split(" ");
  const child = spawn(program, words, { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(child, "close");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function call(...words) {
    child.stdin.write(`${words.join("|")}\n`);
    return (await lines.next()).value;
  }
  return { call, stop: () => (child.kill("SIGKILL"), closed) };
}

async function openDeal(server, seats) {
  const { game, pass } = await server.post("/v1/deals", { title: "Check", deck: "baloot-32", hand: 5, rounds: 4, seats });
  async function call(name, body = {}) {
    const headers = { ...ONE_REQUEST, Authorization: `Dealer ${pass}`, "Content-Type": "application/json" };
    const answer = await fetch(`${server.url}/v1/deals/${game}/${name}`, { method: "POST", headers, body: JSON.stringify(body) });
    assert.ok(answer.ok, `${name}: ${await answer.clone().text()}`);
    return answer.json();
  }
  return { game, call };
}

/** The command's verdict and remarks, on the game that the app's link names and the notes that it holds. */
async function verdictOf(server, app, game, cwd) {
  const [link, notes] = [await app.call("link", `${server.url}/verify`), await app.call("notes")];
  assert.equal(link, `${server.url}/verify#game=${game}&seen=${Buffer.from(notes).toString("base64url")}`);
  await writeFile(join(cwd, "notes.json"), notes);
  const call = [link, "--receipts", "notes.json", "--key", server.key, "--json"];
  const { stdout } = await run(installed("fairdeal-verify"), call, { cwd }).catch((failed) => failed);
  const { verdict, findings, notes: remarks } = JSON.parse(stdout);
  return [verdict, ...[...findings, ...remarks].map(({ code }) => code)].join(" ");
}

/** Draws, a reshuffle, two kills, a missed round, and at last a stacked hand. */
async function checkDeals(server, start, cwd) {
  let app = start();
  async function restart() {
    await app.stop();
    app = start();
    assert.equal(await app.call("resume"), "done");
  }
  try {
    for (const phrase of ["a\tb", "🃏".repeat(128)]) assert.match(await app.call("create", phrase), /^refused: .*a phrase/);
    assert.equal(await app.call("create", "🃏".repeat(127)), "done");
    await app.call("create", PHRASE);
    const { game, call } = await openDeal(server, [null, await app.call("commitment")]);
    const secret = await app.call("lock", game, 1);
    assert.equal(secret.slice(32), ` ${PHRASE}`);
    await call("reveal", { secrets: [null, secret] });
    const first = await call("deal", { round: 1 });
    await app.call("dealt", 1, ...first.hands[1]);
    for (const [i, card] of first.stock.entries()) await app.call("drew", ...(i % 2 ? [card] : []));
    await app.call("reshuffled");
    await app.call("drew", (await call("reshuffle", { round: 1, k: 1, cards: first.stock })).stock[0]);
    await restart();
    assert.match(await app.call("lock", "0".repeat(64), 1), /^refused: .*another id/);
    assert.equal(await app.call("lock", game, 1), secret);
    await call("deal", { round: 2 });
    for (const round of [3, 4]) await app.call("dealt", round, ...(await call("deal", { round })).hands[1]);
    await call("end");
    await restart();
    assert.equal(await verdictOf(server, app, game, cwd), "deal_verified seen_checked rounds_not_seen stocks_not_seen stocks_not_seen");

    await app.call("create", "");
    const stacked = await openDeal(server, [await app.call("commitment"), null]);
    await stacked.call("reveal", { secrets: [await app.call("lock", stacked.game, 0), null] });
    await app.call("dealt", 1, ...(await stacked.call("deal", { round: 1 })).hands[1]);
    await stacked.call("end");
    assert.equal(await verdictOf(server, app, stacked.game, cwd), "mismatch other_cards");
  } finally {
    await app.stop();
  }
}

/** Every limit and kind of gap must leave the very notes that the JavaScript helper keeps. */
async function checkCounting(start, cwd) {
  const times = (count, ...calls) => Array(count).fill(calls).flat();
  const calls = [
    ["dealt", 7, "b", "AS", "9"], ...times(257, ["drew"]), ...times(1000, ["reshuffled"], ["drew", "KD"]),
    ["gap"], ["dealt", 1, "9", "b", "AS"], ["drew", "2C"], ["dealt", 4], ["drew", "2C"], ["gap"], ["dealt", 2, "2C"], ["dealt", 1, "2C"],
    ["dealt", 1, "3C"], ["drew", "4C"], ["drew", "10 of clubs"], ["drew", "5C"], ["dealt", 7, "♠"], ["dealt", 0], ["dealt", 98, "6C"],
    ["dealt", 98, "6C"], ["drew", "6D"],
    ...times(3, ["dealt", 99, "7C"], ["drew", "8C"]),
  ];
  const [app, model, game] = [start(), await DealSeat.create({ storage: memory() }), "5e".repeat(32)];
  try {
    await app.call("create", "");
    await Promise.all([app.call("lockWithoutSecret", game, 9), model.lockWithoutSecret(game, 9)]);
    for (const [name, ...words] of calls) {
      const made = Promise.resolve(name === "dealt" ? model.dealt(words.slice(1), words[0]) : model[name](...words));
      const expected = await made.then(() => "done", () => "refused");
      assert.equal((await app.call(name, ...words)).split(":")[0], expected, `${name} ${words}`);
    }
    assert.equal(await app.call("link", "https://tables.example/verify"), model.link("https://tables.example/verify"));

    const frozen = (name) => readFile(join(ROOT, "tests", "frozen", "deal-app", name), "utf8");
    await writeFile(join(cwd, "saved"), await frozen("saved-lines.txt"));
    await app.call("resume");
    assert.equal(await app.call("notes"), await frozen("notes.json"));
    await writeFile(join(cwd, "saved"), (await frozen("saved-lines.txt")).slice(0, -9));
    assert.match(await app.call("resume"), /^refused: .*not a whole/);
  } finally {
    await app.stop();
  }
}

async function check(language, server) {
  const { build, start } = LANGUAGES[language];
  const cwd = await mkdtemp(join(tmpdir(), "fairdeal-app-"));
  try {
    await cp(join(ROOT, "examples", "apps", language), cwd, { recursive: true });
    if (DART_CRYPTO) await writeFile(join(cwd, "pubspec_overrides.yaml"), JSON.stringify({ dependency_overrides: { crypto: { path: DART_CRYPTO } } }));
    const [program, ...words] = build.split(" ");
    await run(program, words, { cwd, env });
    await checkDeals(server, () => startApp(start, cwd), cwd);
    await checkCounting(() => startApp(start, cwd), cwd);
    console.log(`${language}: passed`);
  } catch (error) {
    console.log(`${language}: ${error.code === "ENOENT" ? "not run" : "FAILED"}: ${error.message}\n${error.stdout ?? ""}`);
    process.exitCode = 1;
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(LANGUAGES);
if (!asked.every((language) => Object.hasOwn(LANGUAGES, language))) {
  console.error(`the languages are ${Object.keys(LANGUAGES).join(", ")}`);
  process.exit(2);
}
const server = await startServer();
for (const language of asked) await check(language, server);
await server.stop();
