// The result as a picture for a chat. It carries every caveat that the verdict does.
import { h } from "../ui/dom.js";
import { direction, ltr, t } from "../ui/language.js";
import { faultCode, lines } from "./lines.js";
import { pageAddress, served } from "./site.js";
import { headline, keySentences, keyWarning, pointsText, who } from "./wording.js";

/** @typedef {{text: string, end?: string, whole?: boolean, size?: number, bold?: boolean, ink?: string, back?: string}} Block */

const WIDTH = 1080;
const MARGIN = 64;
export const INK = "#1c2623";
export const SOFT = "#55615c";
/** @type {Record<string, {ink: string, back: string}>} */
export const TONES = {
  verified: { ink: "#125c3b", back: "#e0f2e6" },
  violation: { ink: "#9c2420", back: "#fce8e5" },
  unconfirmed: { ink: "#234f7c", back: "#e5eef8" },
  tampered: { ink: "#6f4a00", back: "#fcf0d2" },
  deal_verified: { ink: "#46349b", back: "#edeafb" },
  mismatch: { ink: "#6f4a00", back: "#fcf0d2" },
};

/** Where anyone can check this game again, if this site holds it. @param {import("./types.js").Result} result */
export function linkTo({ report, trust, fetched, sample }) {
  if (!served) return null;
  if (sample) return pageAddress;
  const ours = trust.sources.get(report.operator ?? "")?.startsWith("site") && report.verdict !== "tampered";
  return (fetched && report.findings[0]?.reason !== "not_this_game") || ours ? `${pageAddress}#game=${report.game}` : null;
}

/** @param {import("./types.js").Result} result */
export function picture(result) {
  const { report } = result;
  const tone = TONES[report.verdict];
  const link = linkTo(result);
  const fault = faultCode(report);
  const totals = report.rounds.length > 0 ? report.totals : [];
  return painted(result, [
    { text: `fairdeal · ${t(`badge.${report.verdict}`)}`, bold: true, ...tone },
    { text: headline(report).sentence, size: 60, bold: true, ...tone },
    fault && { text: t(`fault.${fault}`), ...TONES.violation },
    { text: keyWarning(result), ...TONES.tampered },
    ...lines(result).map(({ topic, status }) => ({ text: t(`line.${topic}`), end: t(`status.${status}`), bold: true })),
    ...totals.map((total, seat) => ({ text: who(report, seat), end: pointsText(total), size: 32, back: "#f4f2ec" })),
    ...keySentences(result).map((text) => ({ text, size: 30, ink: SOFT })),
    { text: t(link ? "pictureLink" : "pictureFile"), size: 32, bold: true },
    { text: ltr(link ?? `${report.game}`), size: 28, ink: SOFT },
  ]);
}

/** Breaks at spaces, and inside only a left-to-right isolate that is too long. @param {CanvasRenderingContext2D} pen @param {string} text */
function wrap(pen, text) {
  const fits = (/** @type {string} */ line) => pen.measureText(line).width <= WIDTH - 2 * MARGIN;
  const address = /^\u2066(\S*)\u2069$/.exec(text);
  const pieces = address ? [...address[1]] : text.split(/(?<= )/);
  const rows = [""];
  for (const piece of pieces) {
    if (fits(rows[rows.length - 1] + piece)) rows[rows.length - 1] += piece;
    else rows.push(piece);
  }
  return rows.filter(Boolean).map((row) => (address ? ltr(row) : row));
}

/** Draws the blocks from the top, and returns their height. @param {HTMLCanvasElement} canvas @param {Block[]} all */
function paint(canvas, all) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [start, end] = direction() === "rtl" ? [WIDTH - MARGIN, MARGIN] : [MARGIN, WIDTH - MARGIN];
  pen.direction = direction();
  pen.textBaseline = "middle";
  let top = 0;
  all.forEach((block, i) => {
    const { size = 38, back = "#fff" } = block;
    pen.font = `${block.bold ? 700 : 400} ${size}px ${getComputedStyle(document.body).fontFamily}`;
    // A row that is whole, or has two ends, holds a name: it is squeezed, never broken, so its isolate stays whole.
    const rows = block.end || block.whole ? [block.text] : wrap(pen, block.text);
    const [above, below] = [all[i - 1], all[i + 1]].map((other) => (other && other.back === block.back ? 8 : 32));
    const height = above + Math.round(rows.length * size * 1.5) + below;
    pen.fillStyle = back;
    pen.fillRect(0, top, WIDTH, height);
    pen.fillStyle = block.ink ?? INK;
    const middle = (/** @type {number} */ row) => top + above + (row + 0.5) * size * 1.5;
    pen.textAlign = "start";
    rows.forEach((row, r) => pen.fillText(row, start, middle(r), WIDTH - 2 * MARGIN - (block.end ? 260 : 0)));
    pen.textAlign = "end";
    pen.fillText(block.end ?? "", end, middle(0));
    top += height;
  });
  return top;
}

/** @param {import("./types.js").AnyResult} result @param {(Block | false | undefined)[]} blocks @returns {Promise<File>} */
export function painted(result, blocks) {
  const banner = result.sample && { text: t("sampleBanner"), size: 44, bold: true, ink: "#fff", back: INK };
  const all = /** @type {Block[]} */ ([banner, ...blocks].filter((block) => block && block.text));
  const canvas = h("canvas", { width: String(WIDTH) });
  canvas.height = paint(canvas, all);
  paint(canvas, all);
  const name = result.sample ? "fairdeal-sample.png" : `fairdeal-${result.report.game?.slice(0, 8)}.png`;
  return new Promise((resolve) => canvas.toBlob((blob) => resolve(new File([blob ?? ""], name, { type: "image/png" }))));
}
