// The command's arguments.
import { isUtf8 } from "node:buffer";
import { parseArgs } from "node:util";

import { Fault } from "../src/core/faults.js";
import { MAX_BYTES } from "../src/core/json-parser.js";
import { parseOperatorKey, parseWitnessKey } from "../src/core/keys.js";
import { withoutSecrets } from "../src/inputs/games.js";
import { readKey, readKeys, readWitnesses } from "../src/inputs/keys.js";
import { BadInput } from "../src/inputs/text.js";
import { KINDS } from "../src/verification/record.js";
import { readBounded } from "./files.js";

/** @import { Kind } from "../src/verification/record.js" */

export const USAGE = "usage: fairdeal-verify RECORD... [--key KEY_OR_FILE]... [--witness KEY_OR_FILE]... [--receipts FILE] [--only hand|deal] [--json]";

export const HELP = `${USAGE}

Replays a game's record, and says whether it was dealt, played and scored by the rules.
Of a deal proof, it checks the shuffles alone, and no move or score.

  RECORD                 a record, or an evidence file, which has receipts inside
  --key KEY_OR_FILE      the operator's public key, or a file with one to a line
  --witness KEY_OR_FILE  a witness's key: the game is unconfirmed unless one has cosigned its place in the ledger
  --receipts FILE        your receipts or, for a deal, your app's notes, used in place of those inside the record
  --only hand|deal       refuse the other kind of record: a whole game of Hand, or a deal proof
  --json                 one JSON object on one line for each record
  --version              the version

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
        witness: { type: "string", multiple: true },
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
  const { key: keys = [], witness: witnesses = [], receipts = [], only = [], json, help, version } = values;
  if (records.length === 0 && !help && !version) throw new WrongCall("name a record to check");
  if (receipts.length > 1) throw new WrongCall("--receipts takes one file");
  if (only.length > 1 || only.some((kind) => !Object.hasOwn(KINDS, kind))) throw new WrongCall("--only takes one kind: hand or deal");
  if ([...records, ...keys, ...witnesses, ...receipts].filter((name) => name === "-").length > 1) {
    throw new WrongCall("only one file can be -, standard input");
  }
  return { records, keys, witnesses, receipts: receipts.at(0), only: /** @type {Kind | undefined} */ (only.at(0)), json, help, version };
}

/** How each flag's argument is read, as a key and as a file's text. */
const READERS = {
  key: { isOne: parseOperatorKey, typed: async (/** @type {string} */ text) => [await readKey(text)], inFile: readKeys },
  witness: { isOne: parseWitnessKey, typed: readWitnesses, inFile: readWitnesses },
};

/** @param {Uint8Array} bytes */
function textOf(bytes) {
  if (bytes.length > MAX_BYTES) throw new BadInput("too_large");
  if (!isUtf8(bytes)) throw new BadInput("not_text");
  return new TextDecoder().decode(bytes);
}

/** The keys of one argument. No message repeats it, unless it is a file's name. @param {keyof typeof READERS} flag @param {string} argument @param {number} number */
async function keysOf(flag, argument, number) {
  const { isOne, typed, inFile } = READERS[flag];
  if (await isOne(argument)) return [argument];
  const bytes = await readBounded(argument);
  try {
    return await (bytes instanceof Fault ? typed(argument) : inFile(textOf(bytes), { file: true }));
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    if (!(bytes instanceof Fault)) throw new WrongCall(`the key file ${argument}: ${error.message}`);
    if (["no_key", "no_witness_key"].includes(error.reason) && KEY_FILE_ENDINGS.some((ending) => argument.endsWith(ending))) {
      throw new WrongCall(`the key file ${withoutSecrets(argument)} cannot be opened: ${bytes.message}`);
    }
    throw new WrongCall(`--${flag} number ${number}: ${error.message}. Nor can it be opened as a key file: ${bytes.message}`);
  }
}

/** @param {keyof typeof READERS} flag @param {string[]} given Keys, and names of key files. */
export async function namedKeys(flag, given) {
  const keys = [];
  for (const [index, argument] of given.entries()) keys.push(await keysOf(flag, argument, index + 1));
  return [...new Set(keys.flat())];
}
