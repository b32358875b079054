// A QR code as one outline, which a canvas and an SVG can both fill.
import { encode } from "uqr";

/** One unit to a square, with the margin that scanners need. @param {string} text */
export function qrOutline(text) {
  const { data, size } = encode(text, { ecc: "L", border: 4 });
  return { size, path: data.flatMap((squares, y) => squares.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("") };
}
