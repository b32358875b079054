// As a command, it makes this process like the platform named, runs one job on the JSON of its input, and prints the result.
import { readFileSync } from "node:fs";

const { subtle } = crypto;
const real = { importKey: subtle.importKey.bind(subtle), exportKey: subtle.exportKey.bind(subtle) };
const unsupported = () => Promise.reject(new DOMException("", "NotSupportedError"));
const bytesOf = async (key) => new Uint8Array(await real.exportKey("raw", key));

/** Puts another check in WebCrypto's place. */
async function checking(isGood) {
  const { ed25519 } = await import("@noble/curves/ed25519.js");
  subtle.importKey = (format, key, algorithm, _, uses) => real.importKey(format, key, algorithm, true, uses);
  subtle.verify = async (_, key, sig, message) => isGood(ed25519, sig, message, await bytesOf(key));
}

const PLATFORMS = {
  whole: () => {},
  "no crypto": () => delete globalThis.crypto,
  "no subtle": () => delete Object.getPrototypeOf(crypto).subtle,
  "no Ed25519": () => (subtle.importKey = (...call) => (call[2] === "Ed25519" ? unsupported() : real.importKey(...call))),
  "no export of keys": () => (subtle.exportKey = unsupported),
  "wrong hashes": () => (subtle.digest = async () => new ArrayBuffer(32)),
  "wrong signatures": () => {
    const sign = subtle.sign.bind(subtle);
    subtle.sign = async (...call) => (call[0] === "Ed25519" ? new ArrayBuffer(64) : sign(...call));
  },
  "a check that accepts all": () => checking(() => true),
  "a check that refuses all": () => checking(() => false),
  "a check with a cofactor": () => checking(({ verify }, ...signed) => verify(...signed)),
  "a check that wants prime order": () => checking(({ Point, verify }, sig, message, key) => Point.fromBytes(key).isTorsionFree() && verify(sig, message, key)),
};

const JOBS = {
  /** Whether each signature is good. */
  async check(vectors) {
    const { importKey, isSigned } = await import("../../src/core/keys.js");
    const keys = new Map();
    for (const { key } of vectors) if (!keys.has(key)) keys.set(key, await importKey(key));
    return Promise.all(vectors.map(({ key, value, sig }) => isSigned(keys.get(key), "player", value, sig)));
  },

  /** Deals a round to an app, and says which jobs WebCrypto was not given. */
  async deal({ secretFile, publicFile }) {
    const { Dealer, DealSeat, OperatorKey, verifyDeal } = await import("../../src/index.js");
    const { hashing, signing, verifying } = await import("../../src/core/primitives.js");
    const { webCrypto } = await import("../../src/core/webcrypto.js");
    const key = await OperatorKey.load(secretFile, publicFile);
    const app = await DealSeat.create({ storage: new Map() });
    const dealer = await Dealer.open(key, { title: "Baloot", deck: "baloot-32", hand: 5, rounds: 1, seats: [app.commitment, null] });
    await dealer.reveal([await app.lock(dealer.game, 0), null]);
    await app.dealt((await dealer.deal(1)).hands[0], 1);
    await dealer.end();
    const [record, seen] = [await dealer.record(), app.notes()];
    const byNoble = [];
    for (const [job, chosen] of Object.entries({ hashing, verifying, signing })) if ((await chosen()) !== webCrypto) byNoble.push(job);
    return { record, seen, byNoble, verdict: (await verifyDeal(record, { keys: [key.public], seen })).verdict };
  },
};

const [platform, job] = process.argv.slice(2);
await PLATFORMS[platform]();
const result = await JOBS[job](JSON.parse(readFileSync(0, "utf8"))).catch(({ name, message }) => ({ name, message }));
console.log(JSON.stringify(result));
