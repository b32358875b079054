// Hashes, signatures and randomness. Each job goes to WebCrypto if that gives the known answers, and otherwise to noble.
import { fromHex, toHex } from "./bytes.js";
import { webCrypto } from "./webcrypto.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {(message: Bytes, sig: Bytes) => Promise<boolean>} Verify Whether [S]B − [k]A encodes to R. S is below the group's order. */
/** @typedef {(message: Bytes) => Promise<Uint8Array>} Sign */
/**
 * @typedef {object} Primitives
 * @property {(message: Bytes) => Promise<Uint8Array>} sha256
 * @property {(secret: Bytes) => Promise<Sign>} hmacSha512
 * @property {(publicKey: Bytes) => Promise<Verify | null>} verifier Null, or never true, for what is not a point on the curve.
 * @property {(secret: Bytes) => Promise<{publicKey: Uint8Array, sign: Sign}>} signer
 */

/** This browser or runtime lacks something that the package needs. The message says what. */
export class Unsupported extends Error {
  name = "Unsupported";

  /** @param {ErrorOptions} [options] */
  constructor(options, message = "this browser or runtime cannot check a game") {
    super(message, options);
  }
}

/**
 * Chooses once, at the first call. A failure is not kept, since loading noble may have needed the network.
 * @param {string} job
 * @param {(primitives: Primitives) => Promise<boolean>} works
 * @returns {() => Promise<Primitives>}
 */
function chooser(job, works) {
  /** @type {Promise<Primitives> | null} */
  let chosen = null;
  async function choose() {
    if (await works(webCrypto).catch(() => false)) return webCrypto;
    const { noble } = await import("./noble.js");
    if (await works(noble)) return noble;
    throw new Error("it gave a wrong answer");
  }
  return () =>
    (chosen ??= choose().catch((cause) => {
      chosen = null;
      throw new Unsupported({ cause }, `WebCrypto cannot ${job} here, and neither can @noble/curves with @noble/hashes: ${cause.message}`);
    }));
}

// RFC 8032 section 7.1, test 2.
const SECRET = "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb";
const KEY = "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c";
const MESSAGE = Uint8Array.of(0x72);

// The key is B plus a point of order 8, R is B, and S is 1 + k. A check with a cofactor accepts both, and one that
// wants a key of prime order accepts neither. Each message is one byte.
const MIXED_ORDER_KEY = "98519eadf35b995233b51b5cd23e9cc5a28b639b5a4af0ec903cb960d81b7819";
const B = `58${"66".repeat(31)}`;
const GOOD = { byte: 2, sig: `${B}591651814fcac240352761f36a9e7b065a9623bb97153c99f7018e9bb94a000e` };
const BAD = { byte: 1, sig: `${B}66682ac491c3d982a4d27230bb26ccee9dd32a18cb41d211ca851d7165429906` };

export const hashing = chooser("hash", async ({ sha256, hmacSha512 }) => {
  const hmac = await hmacSha512(fromHex(SECRET));
  return toHex(await sha256(Uint8Array.from(await hmac(MESSAGE)))) === "5c3c2bb1ce8a52fdfc1856b9f14b64324d76eda07ede8bacfa65e332de7593a7";
});

export const verifying = chooser("check Ed25519 signatures", async ({ verifier }) => {
  const verify = await verifier(fromHex(MIXED_ORDER_KEY));
  const [good, bad] = await Promise.all([GOOD, BAD].map(({ byte, sig }) => verify?.(Uint8Array.of(byte), fromHex(sig))));
  return good === true && bad === false;
});

// A platform may add noise to its signatures, so this one is checked and not compared.
export const signing = chooser("make Ed25519 signatures", async ({ signer }) => {
  const { publicKey, sign } = await signer(fromHex(SECRET));
  const verify = await (await verifying()).verifier(fromHex(KEY));
  return toHex(publicKey) === KEY && verify !== null && verify(MESSAGE, Uint8Array.from(await sign(MESSAGE)));
});

/** @type {(message: Bytes) => Promise<string>} */
export const sha256Hex = async (message) => toHex(await (await hashing()).sha256(message));

/**
 * From the system's random source, for which nothing stands in.
 * @param {number} bytes
 */
export function randomHex(bytes) {
  if (typeof globalThis.crypto?.getRandomValues !== "function") {
    throw new Unsupported({}, "there is no crypto.getRandomValues to make a secret with: in React Native, import react-native-get-random-values first");
  }
  return toHex(crypto.getRandomValues(new Uint8Array(bytes)));
}
