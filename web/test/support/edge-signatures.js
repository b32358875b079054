// Signatures on which Ed25519 libraries disagree. They come from fixed scalars, and libsodium says which are good.
import { createHash } from "node:crypto";

import { ed25519, ED25519_TORSION_SUBGROUP } from "@noble/curves/ed25519.js";
import { bytesToNumberLE, numberToBytesLE } from "@noble/curves/utils.js";

import { toHex } from "../../src/core/bytes.js";
import { encode } from "../../src/core/encoding.js";

const { Point } = ed25519;
const { BASE, Fn, Fp } = Point;
const TORSION = ED25519_TORSION_SUBGROUP.map((hex) => Point.fromHex(hex));
const written = (number) => toHex(numberToBytesLE(number, 32));
const scalarOf = (...parts) => Fn.create(bytesToNumberLE(createHash("sha512").update(Buffer.concat(parts)).digest()));
const [a, r] = ["key", "nonce"].map((name) => scalarOf(Buffer.from(name)));
const [A, R] = [a, r].map((scalar) => BASE.multiply(scalar));

/** Signs as if the key were `secret` times B, and the nonce's point `nonce` times B. */
function signed(kind, key, point, value, { secret = a, nonce = r, excess = 0n } = {}) {
  const message = encode("player", value);
  const k = scalarOf(Buffer.from(point + key, "hex"), message);
  return { kind, key, value, message: toHex(message), sig: point + written(Fn.create(nonce + k * secret) + excess) };
}

/** Every spelling of a point of small order, canonical or not. */
const SMALL = [...TORSION.map(({ y }) => y), Fp.ORDER, Fp.ORDER + 1n].flatMap((y) => [written(y), written(y + 2n ** 255n)]);
const VALUES = [0, 1, 2, 3];

export const EDGE_SIGNATURES = [
  ...TORSION.flatMap((inKey) => TORSION.flatMap((inR) => VALUES.map((value) => signed("mixed order", A.add(inKey).toHex(), R.add(inR).toHex(), value)))),
  ...[...new Set(SMALL)].flatMap((small) =>
    VALUES.flatMap((value) => [
      signed("small key", small, R.toHex(), value, { secret: 0n }),
      signed("small R", A.toHex(), small, value, { nonce: 0n }),
      signed("small R", A.add(TORSION[1]).toHex(), small, value, { nonce: 0n }),
    ]),
  ),
  ...[1n, 2n, 8n, 14n].map((times) => signed("large S", A.toHex(), R.toHex(), 0, { excess: times * Fn.ORDER })),
  // About half of these are not on the curve, and the second of each pair is not canonical.
  ...Array.from({ length: 17 }, (_, y) => [written(BigInt(y + 2)), written(BigInt(y + 2) + Fp.ORDER)])
    .flat()
    .flatMap((other) => [signed("other key", other, R.toHex(), 0), signed("other R", A.toHex(), other, 0)]),
];
