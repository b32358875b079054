// The command's arguments.
import { isUtf8 } from "node:buffer";
import { parseArgs } from "node:util";

import { Fault } from "../src/core/faults.js";
import { MAX_BYTES } from "../src/core/json-parser.js";
import { parseOperatorKey } from "../src/core/keys.js";
import { withoutSecrets } from "../src/inputs/games.js";
import { readKey, readKeys } from "../src/inputs/keys.js";
import { BadInput } from "../src/inputs/text.js";
import { KINDS } from "../src/verification/record.js";
import { readBounded } from "./files.js";

/** @import { Kind } from "../src/verification/record.js" */

export const USAGE = "usage: fairdeal-verify RECORD... [--key KEY_OR_FILE]... [--receipts FILE] [--only hand|deal] [--json]";

export const HELP = `${USAGE}

Replays a game's record, and says whether it was dealt, played and scored by the rules.
Of a deal proof, it checks the shuffles alone, and no move or score.

  RECORD             a record, or an evidence file, which has receipts inside
  --key KEY_OR_FILE  the operator's public key, or a file with one to a line
  --receipts FILE    your receipts or, for a deal, your app's notes, used in place of those inside the record
  --only hand|deal   refuse the other kind of record: a whole game of Hand, or a deal proof
  --json             one JSON object on one line for each record
  --version          the version

Files are UTF-8. Any one of them may be -, for standard input.
Exit status: 0 verified or deal_verified, 1 tampered, violation or mismatch, 2 unreadable or a wrong call, 3 unconfirmed.
A script that takes 0 to cover moves and scores needs --only hand.`;

const KEY_FILE_ENDINGS = [".pub", ".txt", ".key"];

export class WrongCall extends Error {}

/** @param {string[]} args */
function parse(args) {
  try {
    return parseArgs({
      args,
      allowPositionals: true,
      options: {
        key: { type: "string", multiple: true },
        receipts: { type: "string", multiple: true },
        only: { type: "string", multiple: true },
        json: { type: "boolean" },
        version: { type: "boolean" },
        help: { type: "boolean", short: "h" },
      },
    });
  } catch (error) {
    throw new WrongCall(/** @type {Error} */ (error).message.split(/\.\s/)[0]);
  }
}

/** @param {string[]} args */
export function parseCall(args) {
  const { values, positionals: records } = parse(args);
  const { key: keys = [], receipts = [], only = [], json, help, version } = values;
  if (records.length === 0 && !help && !version) throw new WrongCall("name a record to check");
  if (receipts.length > 1) throw new WrongCall("--receipts takes one file");
  if (only.length > 1 || only.some((kind) => !Object.hasOwn(KINDS, kind))) throw new WrongCall("--only takes one kind: hand or deal");
  if ([...records, ...keys, ...receipts].filter((name) => name === "-").length > 1) {
    throw new WrongCall("only one file can be -, standard input");
  }
  return { records, keys, receipts: receipts.at(0), only: /** @type {Kind | undefined} */ (only.at(0)), json, help, version };
}

/** @param {Uint8Array} bytes */
function keysInFile(bytes) {
  if (bytes.length > MAX_BYTES) throw new BadInput("too_large");
  if (!isUtf8(bytes)) throw new BadInput("not_text");
  return readKeys(new TextDecoder().decode(bytes), { file: true });
}

/** The keys of one `--key`. No message repeats it, unless it is a file's name. @param {string} argument @param {number} number */
async function keysOf(argument, number) {
  if (await parseOperatorKey(argument)) return [argument];
  const bytes = await readBounded(argument);
  try {
    return bytes instanceof Fault ? [await readKey(argument)] : await keysInFile(bytes);
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    if (!(bytes instanceof Fault)) throw new WrongCall(`the key file ${argument}: ${error.message}`);
    if (error.reason === "no_key" && KEY_FILE_ENDINGS.some((ending) => argument.endsWith(ending))) {
      throw new WrongCall(`the key file ${withoutSecrets(argument)} cannot be opened: ${bytes.message}`);
    }
    throw new WrongCall(`--key number ${number}: ${error.message}. Nor can it be opened as a key file: ${bytes.message}`);
  }
}

/** @param {string[]} given Keys, and names of key files. */
export async function namedKeys(given) {
  const keys = [];
  for (const [index, argument] of given.entries()) keys.push(await keysOf(argument, index + 1));
  return [...new Set(keys.flat())];
}
