// Finds the game that a text names: by its id, its record's address, its page link, its invite or its file's name.
import { asciiDigits, BadInput, cleaned, unspaced } from "./text.js";

/** An invite's route. */
const INVITE = /\/join\/?[?#]/;
/** An invite's id and seat, and then its token, in cleaned text. */
const TOKEN = /(#[0-9a-f ]+\. ?[0-9] ?\.|[0-9a-f]{16}\.[0-9]\.)[0-9a-f ]+/g;
/** The same in a command's arguments as they came, where it may be in pieces. */
const TYPED_TOKEN = /(?:(?:[\p{Nd}a-f]\s*){8}\.\s*\p{Nd}\s*\.|\.\p{Nd}\.(?=[\p{Nd}a-f]{16}))([\p{Nd}a-f\s>\p{Cf}]+)/giu;
/** Enough digits to be worth hiding. */
const PIECE_OF_TOKEN = /[\p{Nd}a-f]{4,}/giu;
/** A tracker's parameter, a key's id, the seat in a file's name, and a label that touches its id. */
const NOT_IDS = /[?&](?!game|id=)[a-z0-9_.-]+=[0-9a-f]+|\+[0-9a-f]{8}\+|-[0-3]\.json|(?:game|id)(?=[0-9a-f]{8})/g;
/** 8:15, 8:15 pm or 8 pm. */
const TIME = /[0-9]{1,2}(?:(?::[0-9]{2})+(?: ?[ap]m)?| [ap]m)/.source;
/** 25/12, 25.12.2026 or 2026-12-25. */
const DATE = /[0-9]{1,2}\/[0-9]{1,2}|(?:[0-9]{1,2}[.-]){2}20[0-9]{2}|20[0-9]{2}(?:[/.-][0-9]{1,2}){2}/.source;
/** 0501234567 or 966 50 123 4567, unless more of an id follows. */
const PHONE = /(?:0|(?:00)?966 ?)[0-9]{2}(?:[0-9]{7,8}|[ -][0-9]{3}[ -][0-9]{4})(?![ -][0-9a-f]{4})/.source;
/** An English word with no letter past f. It counts only after a long run of digits. */
const WORD = /(?:a|be)(?= [a-z])|ace|add|bad|bed|beef|cafe|dad|dead|deaf|face|fade|fed|fee|feed/.source;
const LONG_RUN = /[0-9a-f]{17}\s/;
/** What is made of an id's digits, but must not complete one that was cut. */
const PROSE = new RegExp(`(^|[\\s[(])(?:${TIME}|${DATE}|${PHONE}|(${WORD}))(?![0-9a-z]|\\.[0-3]\\.[0-9a-f]{8})`, "g");
/** One id, pasted again with no space. */
const DOUBLED = /(^|[^0-9a-f])([0-9a-f]{64})\2+/g;
/** 64 digits: together, or else parted by spaces and hyphens. */
const ID = /(^|[^0-9a-f])([0-9a-f]{64})(?![0-9a-f])|(^|[^0-9a-z])([0-9a-f](?:[ -]{0,2}[0-9a-f]){63})(?![0-9a-z])/g;
/** What a damaged id leaves behind. */
const PIECE_OF_ID = /[0-9a-f]{8,}/g;
/** A user's name and password in an address. */
const PASSWORD = /:\/\/[^/]*@/g;
const PASTED = "(pasted text)";

/** @param {string} text */
const lowered = (text) => asciiDigits(cleaned(text)).toLowerCase();

/** @param {string} text */
function withoutProse(text) {
  return text.replace(PROSE, (found, before, word, index) => {
    const isProse = !word || LONG_RUN.test(text.substring(index - 17, index + 1));
    return isProse ? `${before};` : found;
  });
}

/** The id of the one game in the text. Anything else throws `BadInput`. @param {string} text */
export function readGame(text) {
  text = withoutProse(lowered(text)).replace(/\s+/g, " ");
  text = text.replace(TOKEN, "$1").replace(NOT_IDS, "?").replace(DOUBLED, "$1$2");
  const [game, other] = new Set([...text.matchAll(ID)].map((found) => found[2] ?? found[4].replace(/[ -]/g, "")));
  const pieces = text.replace(ID, "$1$3;").match(PIECE_OF_ID);
  if (game) {
    const damaged = pieces?.some((piece) => piece.length > 40 && !game.includes(piece));
    if (other || damaged) throw new BadInput("two_games");
    return game;
  }
  if (pieces) throw new BadInput(pieces.some((piece) => piece.length > 64) ? "long_id" : "short_id");
  throw new BadInput(INVITE.test(text) ? "invite_without_game" : "no_game");
}

/** What a report may call an argument that is no file: never an invite, a password or a secret key. @param {string} text */
export function withoutSecrets(text) {
  let line;
  try {
    line = lowered(text).replace(/\s+/g, " ");
  } catch {
    return PASTED;
  }
  if (line.includes("private key") || line.match(TOKEN) || INVITE.test(unspaced(line))) return PASTED;
  return text.replace(PASSWORD, "://");
}

/**
 * Text that may repeat a command's arguments, without the token of any invite in them, even one in pieces.
 * @param {string} text @param {string[]} args
 */
export function withoutTokens(text, args) {
  const pieces = [...args.join(" ").matchAll(TYPED_TOKEN)].flatMap(([, token]) => token.match(PIECE_OF_TOKEN) ?? []);
  for (const piece of pieces.sort((a, b) => b.length - a.length)) text = text.replaceAll(piece, "...");
  return text;
}
