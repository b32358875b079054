// The packed tarball, installed in a project of its own: its command, its types, the example and the guide.

import assert from "node:assert/strict";
import { copyFile, mkdtemp, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { run } from "../support/seats.js";
import { ROOT, startServer } from "../support/server.js";

const web = join(ROOT, "web");
const cwd = await mkdtemp(join(tmpdir(), "fairdeal-consumer-"));
const server = await startServer();
after(() => Promise.all([server.stop(), rm(cwd, { recursive: true, force: true })]));

await run("npm", ["pack", "--pack-destination", cwd], { cwd: web });
const [tarball] = await readdir(cwd);
await writeFile(join(cwd, "package.json"), JSON.stringify({ private: true, type: "module" }));
await run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", `./${tarball}`], { cwd });

test("the package holds what a user needs, and brings only noble with it", async () => {
  const packages = (await readdir(join(cwd, "node_modules"))).filter((name) => !name.startsWith("."));
  assert.deepEqual(packages, ["@noble", "fairdeal"]);
  assert.deepEqual((await readdir(join(cwd, "node_modules", "@noble"))).sort(), ["curves", "hashes"]);
  const held = await readdir(join(cwd, "node_modules", "fairdeal"));
  assert.deepEqual(held.sort(), ["LICENSE", "README.md", "bin", "examples", "package.json", "src", "types"]);
});

test("the example plays a game, and the installed command verifies its evidence with WebCrypto and without", async () => {
  const { game, links } = await server.openTable();
  for (const name of ["play.js", "file-storage.js"]) await copyFile(join(web, "examples", name), join(cwd, name));
  const { stdout } = await run(process.execPath, ["play.js", links[0], "seats"], { cwd });
  assert.match(stdout, /^(Round \d: .+\n){3}verified: /);
  const command = join(cwd, "node_modules", ".bin", "fairdeal-verify");
  for (const NODE_OPTIONS of ["", "--import=data:text/javascript,delete(globalThis.crypto)"]) {
    const env = { ...process.env, NODE_OPTIONS };
    const report = await run(command, [join("seats", `${game}-0.json`), "--key", server.key, "--json"], { cwd, env });
    assert.equal(JSON.parse(report.stdout).verdict, "verified");
  }
});

test("the examples of the integrator's guide run in order", async () => {
  const guide = await readFile(join(ROOT, "docs", "developers", "integrating.md"), "utf8");
  const code = [...guide.matchAll(/^```js\n(.*?)^```/gms)].map((block) => block[1]).join("");
  const given = `const [server, token, key] = process.argv.slice(2), kept = new Map();
    const localStorage = { getItem: (name) => kept.get(name) ?? null, setItem: (name, text) => kept.set(name, text) };\n`;
  await writeFile(join(cwd, "guide.js"), given + code);
  const { stdout } = await run(process.execPath, ["guide.js", server.url, server.token, server.key], { cwd });
  const promised = [...code.matchAll(/console\.log\(.*\); \/\/ (.+)/g)].map((line) => line[1]);
  assert.ok(promised.length >= 4);
  assert.deepEqual(stdout.trimEnd().split("\n"), promised);
});

test("a TypeScript project is checked against the types", async () => {
  await writeFile(
    join(cwd, "app.ts"),
    `import { Client, Refused, blind1, verify, type Move, type Storage } from "fairdeal";
    declare const storage: Storage;
    const client: Client = await Client.join("link", { storage, name: "South", rules: { rounds: 3 } });
    const move: Move = blind1(client.view());
    await client.move(move).catch((error: unknown) => error instanceof Refused && error.reason.length);
    const totals: number[] = (await verify(client.evidence(), { keys: ["key"] })).totals;
    // @ts-expect-error
    await Client.join("link", { name: "South" });
    // @ts-expect-error
    await client.move({ type: "play" });
    // @ts-expect-error
    const hand: number = client.view().hand;
    `,
  );
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "app.ts"];
  const checked = await run(join(web, "node_modules", ".bin", "tsc"), options, { cwd }).catch((failed) => failed);
  assert.deepEqual([checked.stdout, checked.code], ["", undefined]);
});
