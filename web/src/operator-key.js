// An operator's signing key, for a `Dealer`.
import { fromBase64, toHex } from "./core/bytes.js";
import { keyPair, parseOperatorKey, sign, writeOperatorKey } from "./core/keys.js";
import { randomHex } from "./core/primitives.js";
import { readKeys } from "./inputs/keys.js";
import { BadInput } from "./inputs/text.js";

/** @import { PrivateKey } from "./core/keys.js" */

const PEM = /-----BEGIN PRIVATE KEY-----([A-Za-z0-9+/=\s]+)-----END PRIVATE KEY-----/;
const BASE64 = /^(?:[^=]{4})*(?:[^=]{2}(?:==)?|[^=]{3}=?)?$/;
/** RFC 8410 in hex: a sequence, its version, the algorithm and the secret. Attributes and the public half may follow. */
const PKCS8 = /^30(?:[0-7].|81..|82....)02010[01]300506032b657004220420(.{64})/;

/** @type {WeakMap<object, PrivateKey>} Here, so that nothing that prints a key can reach its secret half. */
const privateKeys = new WeakMap();
const INSIDE = Symbol();

/** Make it with `load` or `generate`. */
export class OperatorKey {
  /**
   * @private
   * @param {symbol} inside
   * @param {string} publicKey
   * @param {PrivateKey} privateKey
   */
  constructor(inside, publicKey, privateKey) {
    if (inside !== INSIDE) throw new TypeError("make an OperatorKey with OperatorKey.load or OperatorKey.generate");
    /** @readonly The string to publish. */
    this.public = publicKey;
    privateKeys.set(this, privateKey);
    Object.freeze(this);
  }

  /**
   * A new key that lasts only as long as this process, for trying things out. `fairdeal keygen` makes one to keep.
   * @param {string} name It becomes part of the public key.
   */
  static async generate(name) {
    const { privateKey, publicKey } = await keyPair(randomHex(32));
    const written = typeof name === "string" ? await writeOperatorKey(name, publicKey) : "";
    if (!(await parseOperatorKey(written))) throw new TypeError("an operator's name is 1 to 128 ASCII characters, with no space and no +");
    return new OperatorKey(INSIDE, written, privateKey);
  }

  /**
   * The pair that `fairdeal keygen` wrote. It rejects with `TypeError` if either is wrong.
   * @param {string | Uint8Array} secretFile What `operator.key` holds.
   * @param {string | Uint8Array} publicFile What `operator.pub` holds, which gives the key its name.
   */
  static async load(secretFile, publicFile) {
    const { privateKey, publicKey } = await keyPair(secretIn(textOf(secretFile)));
    const missing = "the second argument, the text of operator.pub, does not hold the public half of operator.key";
    const listed = await readKeys(textOf(publicFile), { file: true }).catch((error) => {
      throw error instanceof BadInput ? new TypeError(`${missing}: ${error.message}`) : error;
    });
    for (const key of listed) if ((await parseOperatorKey(key)) === publicKey) return new OperatorKey(INSIDE, key, privateKey);
    throw new TypeError(missing);
  }
}

/** @param {unknown} file */
function textOf(file) {
  if (file instanceof Uint8Array) return new TextDecoder().decode(file);
  if (typeof file === "string") return file;
  throw new TypeError("OperatorKey.load takes what operator.key and operator.pub hold, each as a string or a Uint8Array");
}

/** @param {string} pem */
function secretIn(pem) {
  const base64 = PEM.exec(pem)?.[1].replace(/\s/g, "") ?? "";
  const secret = BASE64.test(base64) && PKCS8.exec(toHex(fromBase64(base64)))?.[1];
  if (secret) return secret;
  throw new TypeError("the first argument is not an unencrypted Ed25519 key in PEM form: give the text of operator.key, and not its name");
}

/**
 * What seals a record's last hash under this key.
 * @param {OperatorKey} key
 * @returns {(head: string | null) => Promise<string>}
 */
export function sealerOf(key) {
  const privateKey = privateKeys.get(key);
  if (!privateKey) throw new TypeError("key is the operator's secret key, from await OperatorKey.load or OperatorKey.generate");
  return (head) => sign(privateKey, "seal", head);
}
