// Reads a player's files on the device.
import { MAX_BYTES } from "../src/core/json-parser.js";
import { Problem } from "./problem.js";

const MOST_FILES = 20;

/** @param {Blob} blob @param {"readAsText" | "readAsArrayBuffer"} how @returns {Promise<any>} */
function read(blob, how) {
  if (blob.size > MAX_BYTES) return Promise.reject(new Problem("tooLarge"));
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Problem("cannotOpen"));
    reader[how](blob);
  });
}

/** UTF-16 becomes text. Anything else stays bytes, so that the verifier can say where it is broken. @param {File} file */
async function readFile(file) {
  const bytes = new Uint8Array(await read(file, "readAsArrayBuffer"));
  const mark = bytes[0] * 256 + bytes[1];
  return mark === 0xfffe || mark === 0xfeff ? read(file, "readAsText") : bytes;
}

/** @param {File[]} files @returns {Promise<import("./recognise.js").Input[]>} */
export async function readFiles(files) {
  if (files.length > MOST_FILES) throw new Problem("tooMany");
  return Promise.all(files.map(async (file) => ({ data: await readFile(file), name: file.name, from: /** @type {const} */ ("file") })));
}
