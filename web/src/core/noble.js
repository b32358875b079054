// The primitives in JavaScript, loaded only where WebCrypto fails. `primitives.js` says what each must do.
import { ed25519 } from "@noble/curves/ed25519.js";
import { bytesToNumberLE, concatBytes, equalBytes } from "@noble/curves/utils.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";

/** @import { Primitives } from "./primitives.js" */

const { Point } = ed25519;

/** A key gets a table of its multiples at this signature, by which a table would have paid for itself. */
const TABLE_AT = 8;

/** @type {Primitives} */
export const noble = {
  sha256: async (message) => sha256(message),

  hmacSha512: async (secret) => async (message) => hmac(sha512, secret, message),

  // Not `ed25519.verify`, which multiplies by the cofactor whatever its options, and so accepts more than libsodium.
  async verifier(publicKey) {
    if (!ed25519.utils.isValidPublicKey(publicKey, false)) return null;
    const A = Point.fromBytes(publicKey);
    let checked = 0;
    return async (message, sig) => {
      if (++checked === TABLE_AT) A.precompute();
      const R = sig.subarray(0, 32);
      const S = bytesToNumberLE(sig.subarray(32));
      const k = Point.Fn.create(bytesToNumberLE(sha512(concatBytes(R, publicKey, message))));
      return equalBytes(Point.BASE.multiplyUnsafe(S).subtract(A.multiplyUnsafe(k)).toBytes(), R);
    };
  },

  signer: async (secret) => ({
    publicKey: ed25519.getPublicKey(secret),
    sign: async (message) => ed25519.sign(message, secret),
  }),
};
