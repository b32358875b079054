// Errors as the screens are told of them.
import { Refused, ServiceError, Untrusted } from "../../src/client/errors.js";
import { BadSeat } from "../../src/client/store.js";
import { Fault } from "../../src/core/faults.js";
import { Unsupported } from "../../src/core/keys.js";
import { BadInput } from "../../src/inputs/text.js";

/** @import { Trouble } from "../types.js" */

/** What only the table can run into. */
export class TableError extends Error {
  /** @param {Trouble["kind"]} kind @param {string} code */
  constructor(kind, code) {
    super(`${kind}: ${code}`);
    this.kind = kind;
    this.code = code;
  }
}

/**
 * It leaves out the message, which an unforeseen error may fill with anything.
 * @param {unknown} error
 * @returns {Trouble}
 */
export function troubleOf(error) {
  if (error instanceof TableError) return { kind: error.kind, code: error.code };
  if (error instanceof Untrusted) return { kind: "untrusted", code: error.code, reason: error.reason, facts: error.facts };
  if (error instanceof Refused || error instanceof Fault) return { kind: "refused", code: error.code, reason: error.reason, facts: error.facts };
  if (error instanceof ServiceError) return { kind: "service", code: error.code };
  if (error instanceof BadInput) return { kind: "input", code: "bad_input", reason: error.reason, facts: error.facts };
  if (error instanceof BadSeat) return { kind: "storage", code: error.code };
  return { kind: "bug", code: error instanceof Unsupported ? "unsupported" : "unexpected" };
}
