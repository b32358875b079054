// A file's bytes as text.
import { Fault } from "./fault.js";

export const MAX_BYTES = 8 * 1024 * 1024;

const strictUtf8 = () => new TextDecoder("utf-8", { fatal: true });

/**
 * Finds where bytes that are not UTF-8 go wrong, for the message.
 * @param {Uint8Array} bytes
 */
function notText(bytes) {
  const mended = new TextEncoder().encode(new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes));
  let at = 0;
  while (at < bytes.length && bytes[at] === mended[at]) at++;
  while ((mended[at] & 0xc0) === 0x80) at--; // Back to the first byte of the replacement character.
  try {
    strictUtf8().decode(bytes.subarray(at), { stream: true });
    return new Fault("not_json", "cut_in_a_letter", { byte: bytes.length });
  } catch {
    return new Fault("not_json", "not_text", { byte: at + 1 });
  }
}

/**
 * @param {Uint8Array | string} data
 * @returns {string} The text, without a byte-order mark.
 */
export function toText(data) {
  const isText = typeof data === "string";
  if (!isText && !ArrayBuffer.isView(data)) throw new TypeError("a file must be a Uint8Array or a string");
  if (data.length > MAX_BYTES || (isText && new TextEncoder().encode(data).length > MAX_BYTES)) {
    throw new Fault("too_large", "too_many_bytes");
  }
  if (isText) return data.replace(/^\ufeff/, "");
  try {
    return strictUtf8().decode(data);
  } catch {
    throw notText(data);
  }
}
