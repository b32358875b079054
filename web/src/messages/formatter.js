// Turns a fault's reason and facts into a sentence, from the catalogue that Python uses too.
// A template's `{slot}` takes the fact of that name, and `{slot:kind}` says how to show it.
import { catalogue as english } from "./en.js";
import { inAscii, printable } from "./escaping.js";

/** @typedef {Record<string, any>} Facts */
/** @typedef {Record<string, Record<string, string>>} Catalogue A language's templates, by group and then by key. */

const SLOT = /\{(\w+)(?::([^}]*))?\}/g;

/** Words faults for a terminal. For another medium, override `code`, `cards` and `name`. */
export class Formatter {
  /**
   * @param {object} [options]
   * @param {Catalogue} [options.catalogue]
   * @param {{seat: number, name: string}[]} [options.seats] Those whose names are known.
   * @param {boolean} [options.keyNamed] If false, the signer is "the key's holder" and not "the operator".
   */
  constructor({ catalogue = english, seats = [], keyNamed = true } = {}) {
    this.catalogue = catalogue;
    this.seats = seats;
    this.keyNamed = keyNamed;
  }

  /** Which rule was broken, as a clause. @param {string} reason @param {Facts} facts */
  reason(reason, facts) {
    return this.say("reasons", reason, facts);
  }

  /**
   * A report's finding, as a sentence: where it is, who did what, and what was expected.
   * @param {{code: string, reason: string, event: number | null, facts: Facts}} finding
   */
  finding({ code, reason, event, facts }) {
    return fill(this.catalogue.findings[code], {
      where: this.term("round" in facts ? "in_round" : "at_event", { event, round: facts.round }),
      signer: this.term(this.keyNamed ? "operator" : "key_holder"),
      who: "seat" in facts ? this.seat(facts.seat) : this.term("some_seat"),
      file: this.term(facts.file ? `${facts.file}_file` : "file"),
      why: this.reason(reason, facts),
    });
  }

  /**
   * A report's note. One that tells of a fault has that fault's `code`, `reason`, `event` and `facts`.
   * @param {{code: string, facts: any}} note
   */
  note({ code, facts }) {
    if ("reason" in facts) return fill(this.catalogue.notes[code], { finding: this.finding(facts) });
    return this.say("notes", code, facts);
  }

  /** A seat by its number, and by its name if that is known. The term "Seat" starts a sentence. @param {number} seat */
  seat(seat, term = "seat") {
    const number = this.term(term, { seat });
    const taken = this.seats.find((other) => other.seat === seat);
    return taken ? this.term("named_seat", { seat: number, name: this.name(taken.name) }) : number;
  }

  /** A `draw` or a `play`, as what the seat is to do. @param {Facts} move @returns {string} */
  move(move) {
    if (move.type === "draw") return this.say("moves", "draw", move);
    const actions = move.take ? [this.say("moves", "take", move)] : [];
    for (const step of move.steps) actions.push(this.say("moves", step.end ? "add_at_end" : step.do, step));
    return [...actions, this.say("moves", "discard", move)].join(this.term("comma"));
  }

  /**
   * A template of the catalogue, filled in from raw facts. A key that the catalogue lacks is shown as it is.
   * @param {string} group @param {string} key @param {Facts} facts @returns {string}
   */
  say(group, key, facts = {}) {
    if (!Object.hasOwn(this.catalogue[group], key)) return this.code(key);
    return this.catalogue[group][key].replace(SLOT, (_, slot, kind) => this.#slot(facts[slot], kind));
  }

  /** @param {string} key @param {Record<string, unknown>} [ready] */
  term(key, ready = {}) {
    return fill(this.catalogue.terms[key], ready);
  }

  /** Figures and identifiers, which read from left to right in any language. @param {string} text */
  code(text) {
    return printable(text);
  }

  /** @param {string[]} cards */
  cards(cards) {
    return this.code(cards.join(" "));
  }

  /** A stranger's text, in quotation marks that it cannot close. @param {string} text */
  name(text) {
    return printable(JSON.stringify(text));
  }

  /** @param {any} fact @param {string} kind */
  #slot(fact, kind = "") {
    switch (kind) {
      case "seat":
      case "Seat":
        return this.seat(fact, kind);
      case "cards":
        return fact.length > 0 ? this.cards([fact].flat()) : this.term("no_cards");
      case "seconds":
        return this.code(String(fact / 1000));
      case "quoted":
        return this.code(`'${inAscii(fact.replace(/['\\]/g, "\\$&"))}'`);
      case "move":
        return this.move(fact);
      case "term":
        return this.term(fact);
      case "shape":
      case "deal_shape":
        return this.say(`${kind}s`, fact);
      case "":
        return fact === null ? this.term("none") : this.code([fact].flat().join(", "));
    }
    const [one, many] = kind.split("|");
    return fact === 1 ? one : many;
  }
}

/**
 * Any template, filled in with numbers and with text that is ready to show.
 * @param {string} template @param {Record<string, unknown>} ready
 */
export const fill = (template, ready) => template.replace(SLOT, (_, slot) => String(ready[slot]));

export const ENGLISH = new Formatter();
