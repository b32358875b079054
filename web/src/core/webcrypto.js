// The primitives, from the platform. `primitives.js` says what each must do.
import { fromBase64, fromHex, toHex } from "./bytes.js";

/** @import { Primitives } from "./primitives.js" */

const PKCS8_ED25519 = "302e020100300506032b657004220420";

/** @type {Primitives} */
export const webCrypto = {
  sha256: async (message) => new Uint8Array(await crypto.subtle.digest("SHA-256", message)),

  async hmacSha512(secret) {
    const key = await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-512" }, false, ["sign"]);
    return async (message) => new Uint8Array(await crypto.subtle.sign("HMAC", key, message));
  },

  async verifier(publicKey) {
    try {
      const key = await crypto.subtle.importKey("raw", publicKey, "Ed25519", false, ["verify"]);
      return (message, sig) => crypto.subtle.verify("Ed25519", key, sig, message);
    } catch (error) {
      if (error instanceof Error && error.name === "DataError") return null;
      throw error;
    }
  },

  async signer(secret) {
    const key = await crypto.subtle.importKey("pkcs8", fromHex(PKCS8_ED25519 + toHex(secret)), "Ed25519", true, ["sign"]);
    const { x = "" } = await crypto.subtle.exportKey("jwk", key);
    return {
      publicKey: fromBase64(x.replaceAll("-", "+").replaceAll("_", "/")),
      sign: async (message) => new Uint8Array(await crypto.subtle.sign("Ed25519", key, message)),
    };
  },
};
