// The worked example, before and after, with a key from `fairdeal keygen` and each program in a process of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { copyFile, readFile, readdir, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { build } from "esbuild";
import { HOST, wire } from "../../examples/thirty-one/wire.js";
import { DealSeat, verifyDeal } from "../../src/index.js";
import { PAGE } from "../../tools/build-page.js";
import { skip, statusesOf, verdictOf, visit } from "../page/browser.js";
import { memory, run, scratch } from "../support/seats.js";
import { ROOT, installed } from "../support/server.js";

const example = (...names) => join(ROOT, "web", "examples", "thirty-one", ...names);

/** `play` runs apps to their end, and gives what each printed. */
async function startStudio(t, version, cwd) {
  const env = { ...process.env, SITE_PORT: "0" };
  const child = spawn(process.execPath, [example(version, "server.js"), "0"], { cwd, env, stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const port = (await lines.next()).value.split(":").at(-1);
  const page = version === "after" ? (await lines.next()).value.split(" ")[1] : "";
  const app = async (kind, i) => (await run(process.execPath, [example(kind, "app.js"), `app-${i}`, port], { cwd, env: { ...env, PAGE: page } })).stdout;
  return { port, page, play: (...kinds) => Promise.all(kinds.map(app)) };
}

const linkIn = (printed) => printed.trimEnd().split("\n").at(-1);
const handsIn = (printed) => [...printed.matchAll(/^Round \d: (.+)$/gm)].map((line) => line[1].split(" "));

test("before, three apps play a game", async (t) => {
  const { play } = await startStudio(t, "before", await scratch(t));
  for (const printed of await play("before", "before", "before")) assert.match(printed, /^(Round \d:( \w\w){3}\n){2}You scored \d+/);
});

test("after", async (t) => {
  const cwd = await scratch(t);
  await run(installed("fairdeal"), ["keygen", "--name", "for-tests-only.example", "--out", "keys"], { cwd });
  await copyFile(PAGE, join(cwd, "verify.html"));
  const keys = [await readFile(join(cwd, "keys", "operator.pub"), "utf8")];
  const { port, page, play } = await startStudio(t, "after", cwd);
  const recordOf = async (game) => (await fetch(new URL(`v1/games/${game}`, page))).text();
  const [printed, , fromOldApp] = await play("after", "after", "before");
  const link = linkIn(printed);
  const notes = Buffer.from(link.split("&seen=")[1], "base64url");
  const { game, seat } = JSON.parse(notes);

  await t.test("an app that was not updated still plays", () => assert.match(fromOldApp, /You scored/));

  await t.test("the command confirms a player's hands and all 20 of their draws, through the reshuffles", async () => {
    await writeFile(join(cwd, "notes.json"), notes);
    const call = [`${page}#game=${game}`, "--receipts", "notes.json", "--key", "keys/operator.pub", "--json"];
    const report = JSON.parse((await run(installed("fairdeal-verify"), call, { cwd })).stdout);
    assert.deepEqual([report.verdict, report.notes.map(({ facts }) => facts)], ["deal_verified", [{ seat, hands: 2, drawn: 20 }]]);
    assert.deepEqual(report.rounds.map(({ hands }) => hands[seat]), handsIn(printed));
    assert.deepEqual(report.rounds.map(({ stocks }) => stocks.length), [2, 2]);
  });

  await t.test("the app's link opens the page, which confirms that player's cards", { skip }, () =>
    visit(link, {}, async (opened) => {
      assert.equal(await verdictOf(opened), "deal_verified");
      assert.deepEqual(await statusesOf(opened), ["confirmed", "confirmed", "confirmed", "unchecked"]);
      assert.match(await opened.innerText("body"), new RegExp(`notes of seat ${seat} .* 2 hands and 20 drawn cards`));
    }));

  await t.test("the site gives out neither the saved dealer nor the secret key", async () => {
    for (const path of [`v1/games/${game}.dealer`, "keys/operator.key", `v1/games/${"0".repeat(64)}`]) {
      assert.equal((await fetch(new URL(path, page))).status, 404, path);
    }
  });

  await t.test("a wrong secret aborts the deal, and accuses nobody", async () => {
    const socket = wire(connect(Number(port), HOST));
    const table = socket.ask({ commitment: (await DealSeat.create({ storage: memory() })).commitment });
    const [[stopped], asked] = await Promise.all([play("after", "before"), table.then((told) => (socket.send({ secret: "0".repeat(32) }), told))]);
    socket.close();
    assert.match(stopped, /^The game was stopped/);
    const seen = Buffer.from(linkIn(stopped).split("&seen=")[1], "base64url");
    const { verdict, findings } = await verifyDeal(await recordOf(asked.game), { keys, seen });
    assert.deepEqual([verdict, findings.map(({ code }) => code)], ["unconfirmed", ["aborted"]]);
  });
});

test("the guide shows the whole diff, in under 40 lines", async () => {
  const names = await readdir(example("after"));
  assert.deepEqual(names, await readdir(example("before")));
  const diff = [];
  for (const name of names.toSorted().reverse()) {
    const { stdout } = await run("diff", ["-U0", example("before", name), example("after", name)]).catch((differs) => differs);
    diff.push(`@@ ${name}`, ...stdout.split("\n").slice(2).filter((line) => /^[+-]/.test(line)));
  }
  assert.ok(diff.length < 40, `${diff.length} lines`);
  const guide = await readFile(join(ROOT, "docs", "developers", "dealing.md"), "utf8");
  assert.deepEqual(/^```diff\n(.*?)\n```/ms.exec(guide)[1].split("\n"), diff);
});

test("the game server uses nothing of Hand's engine", async () => {
  const options = { bundle: true, write: false, metafile: true, platform: "node", format: "esm", absWorkingDir: join(ROOT, "web") };
  const { metafile } = await build({ entryPoints: [example("after", "server.js")], ...options });
  const used = Object.keys(Object.values(metafile.outputs)[0].inputs);
  assert.ok(used.includes("src/dealer.js"));
  assert.deepEqual(used.filter((path) => path.includes("/hand/") && path !== "src/hand/cards.js"), []);
});
