// Paints blocks of text, cards and a QR code down one picture.
import { direction, ltr } from "../ui/language.js";
import { qrOutline } from "../ui/qr.js";

/**
 * @typedef {object} Block
 * @property {string} [text]
 * @property {string} [end] Set at the other end of the row, which is then squeezed and never broken.
 * @property {string} [code] Drawn as a QR code.
 * @property {number} [size]
 * @property {boolean} [bold]
 * @property {string} [ink]
 * @property {string} [back]
 */

const WIDTH = 1080;
const MARGIN = 64;
export const INK = "#1c2623";

/** Breaks at spaces outside isolates, and inside only an address that is too long. @param {CanvasRenderingContext2D} pen @param {string} text */
function wrap(pen, text) {
  const fits = (/** @type {string} */ line) => pen.measureText(line).width <= WIDTH - 2 * MARGIN;
  const address = /^\u2066(\S*)\u2069$/.exec(text);
  const pieces = address ? [...address[1]] : (text.match(/(?:\u2068[^\u2069]*\u2069|\u2066[^\u2069]*\u2069|[^ ])+ */g) ?? []);
  const rows = [""];
  for (const piece of pieces) {
    if (fits(rows[rows.length - 1] + piece)) rows[rows.length - 1] += piece;
    else rows.push(piece);
  }
  return rows.filter(Boolean).map((row) => (address ? ltr(row) : row));
}

/** Returns its height. Each square is a whole number of pixels, even after a chat app has halved the picture. @param {CanvasRenderingContext2D} pen @param {string} text @param {number} top */
function paintCode(pen, text, top) {
  const { size, path } = qrOutline(text);
  const scale = size > 50 ? 8 : 10;
  pen.fillStyle = "#fff";
  pen.fillRect(0, top, WIDTH, size * scale);
  pen.fillStyle = "#000";
  pen.setTransform(scale, 0, 0, scale, Math.round((WIDTH - size * scale) / 2), top);
  pen.fill(new Path2D(path));
  pen.resetTransform();
  return size * scale;
}

/** Draws the blocks from the top, and returns their height. @param {HTMLCanvasElement} canvas @param {Block[]} all */
function paint(canvas, all) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [start, end] = direction() === "rtl" ? [WIDTH - MARGIN, MARGIN] : [MARGIN, WIDTH - MARGIN];
  pen.direction = direction();
  pen.textBaseline = "middle";
  return all.reduce((top, block, i) => {
    if (block.code) return top + paintCode(pen, block.code, top);
    const { text = "", size = 38, back = "#fff" } = block;
    pen.font = `${block.bold ? 700 : 400} ${size}px ${getComputedStyle(document.body).fontFamily}`;
    const rows = block.end ? [text] : wrap(pen, text);
    const [above, below] = [all[i - 1], all[i + 1]].map((other) => (other && other.back === block.back ? 6 : 28));
    const height = above + Math.round(rows.length * size * 1.5) + below;
    pen.fillStyle = back;
    pen.fillRect(0, top, WIDTH, height);
    pen.fillStyle = block.ink ?? INK;
    const middle = (/** @type {number} */ row) => top + above + (row + 0.5) * size * 1.5;
    pen.textAlign = "start";
    rows.forEach((row, r) => pen.fillText(row, start, middle(r), WIDTH - 2 * MARGIN - (block.end ? 260 : 0)));
    pen.textAlign = "end";
    pen.fillText(block.end ?? "", end, middle(0));
    return top + height;
  }, 0);
}

/** @param {Block[]} blocks Those with nothing in them are left out. @param {string} name @returns {Promise<File>} */
export function painted(blocks, name) {
  const all = blocks.filter(({ text, code }) => text || code);
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH });
  canvas.height = paint(canvas, all);
  paint(canvas, all);
  return new Promise((resolve) => canvas.toBlob((blob) => resolve(new File([blob ?? ""], name, { type: "image/png" }))));
}
