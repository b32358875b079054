// JSON.parse allows repeated names and any depth, and does not say where it stops. This scan runs before it.
import { Fault } from "./fault.js";
import { excerpt } from "./wording.js";

const MAX_DEPTH = 16;
const SPACE = /[ \t\r\n]*/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const UNESCAPED = /[ !#-[\]-\uffff]*/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y;
const NOT_A_NUMBER = /NaN|-?Infinity/y;
const UNFINISHED_TOKEN = /(?:t|tru?|f|fa|fals?|n|nul?|-|\.|[eE][+-]?|\\(?:u[0-9a-fA-F]{0,3})?)?[ \t\r\n]*$/y;

class Scan {
  at = 0;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  /**
   * Moves past `pattern`, if it comes next.
   * @param {RegExp} pattern
   */
  skip(pattern) {
    pattern.lastIndex = this.at;
    const found = pattern.test(this.text);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  /**
   * Moves past any space, and past `mark` if that comes next.
   * @param {string} mark
   */
  take(mark) {
    if (this.text.charCodeAt(this.at) <= 32) this.skip(SPACE);
    const found = this.text[this.at] === mark;
    if (found) this.at++;
    return found;
  }

  /** @param {string} mark */
  expect(mark) {
    if (!this.take(mark)) throw this.fault();
  }

  /** @param {number} depth */
  value(depth) {
    if (this.take('"')) this.restOfString();
    else if (this.take("{")) this.restOfContainer("}", depth);
    else if (this.take("[")) this.restOfContainer("]", depth);
    else if (!this.skip(SCALAR)) throw this.fault();
  }

  restOfString() {
    for (this.skip(UNESCAPED); this.text[this.at] !== '"'; this.skip(UNESCAPED)) {
      if (!this.skip(ESCAPE)) throw this.fault();
    }
    this.at++;
  }

  /**
   * @param {"}" | "]"} closer
   * @param {number} depth
   */
  restOfContainer(closer, depth) {
    if (depth > MAX_DEPTH) throw new Fault("too_large", "too_deep");
    if (this.take(closer)) return;
    const names = closer === "}" ? new Set() : null;
    do {
      if (names) this.name(names);
      this.value(depth + 1);
    } while (this.take(","));
    this.expect(closer);
  }

  /** @param {Set<string>} names Those that the object already has. */
  name(names) {
    this.expect('"');
    const start = this.at;
    this.restOfString();
    const written = this.text.slice(start, this.at - 1);
    const name = written.includes("\\") ? JSON.parse(`"${written}"`) : written;
    if (names.has(name)) throw new Fault("duplicate_key", "repeated_member", { member: excerpt(name) });
    names.add(name);
    this.expect(":");
  }

  /**
   * Names the likeliest cause of the text not being JSON from here on.
   * @param {boolean} [complete] Whether a whole value has been read.
   */
  fault(complete = false) {
    const { text, at } = this;
    const first = text.trimStart()[0];
    if (first === undefined) return new Fault("not_json", "empty");
    if (first === "<") return new Fault("not_json", "web_page");
    if (first !== "{" && first !== "[") {
      const start = text.search(/\{\s*"/);
      return start < 0 ? this.faultAt("other_text", at) : this.faultAt("text_before", start);
    }
    if (complete) return this.faultAt("text_after", at);
    if (this.skip(NOT_A_NUMBER)) return new Fault("not_json", "not_a_number", { word: text.slice(at, this.at) });
    if (this.skip(UNFINISHED_TOKEN)) return this.faultAt("cut_short", text.trimEnd().length);
    return this.faultAt(/[\u2018-\u201f]/.test(text[at]) ? "curly_quotes" : "damaged", at);
  }

  /**
   * @param {string} reason
   * @param {number} at
   */
  faultAt(reason, at) {
    let [line, column] = [1, 1];
    for (const letter of this.text.slice(0, at)) {
      column = letter === "\n" ? 1 : column + 1;
      if (letter === "\n") line++;
    }
    return new Fault("not_json", reason, { line, column });
  }
}

/**
 * @param {string} text
 * @returns {unknown}
 */
export function parseJson(text) {
  const scan = new Scan(text);
  scan.value(1);
  scan.skip(SPACE);
  if (scan.at < text.length) throw scan.fault(true);
  return JSON.parse(text);
}
