import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { verify } from "../src/index.js";
import { catalogue as en } from "../src/messages/en.js";
import { ENGLISH, Formatter } from "../src/messages/formatter.js";
import { buildCatalogue, CATALOGUES } from "../tools/build-page.js";
import { PageFormatter } from "../ui/formatter.js";
import { setLanguage } from "../ui/language.js";
import { EARLY_TIMEOUT, pathOf } from "./support/conformance.js";

const SAMPLES = { move: { type: "draw" }, term: "low", shape: "seat", deal_shape: "hand", cards: ["7D"], quoted: "x" };
const slotsOf = (template) => [...template.matchAll(/\{(\w+):?([^}]*)\}/g)];

test("the catalogue's modules are what the JSON builds", () => {
  for (const [language, path] of Object.entries(CATALOGUES)) {
    assert.ok(readFileSync(path, "utf8") === buildCatalogue(language), `${path} is stale: run \`npm run page\``);
  }
});

test("every reason has Arabic, and shows each of its facts in both languages", () => {
  assert.ok(Object.keys(en.reasons).length > 100);
  for (const language of ["ar", "en"]) {
    setLanguage(language);
    const words = new PageFormatter();
    for (const [reason, english] of Object.entries(en.reasons)) {
      const names = (template) => new Set(slotsOf(template).map(([, name]) => name));
      assert.deepEqual(names(words.catalogue.reasons[reason]), names(english), reason);
      const said = words.reason(reason, Object.fromEntries(slotsOf(english).map(([, name, kind]) => [name, SAMPLES[kind] ?? 7])));
      assert.doesNotMatch(said, /[{}]|undefined|NaN/, reason);
      assert.equal(/\p{Script=Arabic}/u.test(said), language === "ar", reason);
    }
  }
});

test("every reason that the verifier's source names is in the catalogue", () => {
  const files = readdirSync(pathOf("web/src"), { recursive: true }).filter((name) => /^(core|deal|hand|verification).*\.js$/.test(name));
  const source = files.map((name) => readFileSync(pathOf(`web/src/${name}`), "utf8")).join("");
  const raised = [...source.matchAll(/(?:new Fault\("\w+", |(?:illegal|notARecord|outOfOrder|conflict|faultAt|checkScore)\()"(\w+)"/g)];
  assert.ok(raised.length > 90);
  assert.deepEqual(raised.map(([, reason]) => reason).filter((reason) => !(reason in en.reasons)), []);
});

test("each kind of slot", () => {
  const move = { type: "play", take: true, steps: [{ do: "set", cards: ["2S", "2H", "JK"] }, { do: "add", meld: 0, card: "9D", end: "low" }], discard: "TH" };
  assert.equal(ENGLISH.move(move), "take the discard, lay the set 2S 2H JK, add 9D to the low end of meld 0, discard TH");
  for (const [reason, facts, said] of [
    ["other_hand", { found: [], expected: ["2S", "JK"] }, /shown no cards, .* give 2S JK$/],
    ["early_timeout", { waited: 1, allowed: 60_000 }, /only 0\.001 of the turn's 60 seconds/],
    ["wrong_winner", { found: null, expected: 0 }, /as none, .* it 0$/],
    ["wrong_points", { found: [1, -30], expected: [] }, /as 1, -30, and/],
    ["bad_member", { member: "dealer" }, /^'dealer' must be a seat from 0 to 3$/],
    ["repeated_member", { member: "'{why}$&\u202e" }, /member '\\'\{why\}\$&\\u202e' twice/],
    ["a_later_reason", {}, /^a_later_reason$/],
  ]) {
    assert.match(ENGLISH.reason(reason, facts), said);
  }
  const notes = [1, 2].map((count) => ENGLISH.note({ code: "timeouts", facts: { seat: 3, count } }));
  assert.deepEqual(notes, ["Seat 3 ran out of time on 1 turn.", "Seat 3 ran out of time on 2 turns."]);
});

test("the signer and the seats are slots, which a name cannot fill or close", () => {
  const seats = [{ seat: 0, name: '") {signer} 7D' }, { seat: 1, name: "the operator\u202e" }];
  const finding = { code: "illegal_move", reason: "out_of_turn", event: 9, facts: { round: 1, seat: 0, turn: 1 } };
  assert.equal(
    new Formatter({ seats, keyNamed: false }).finding(finding),
    String.raw`In round 1, at event 9, the key's holder signed a move for seat 0 ("\") {signer} 7D") that breaks the rules: ` +
      String.raw`it is seat 1 ("the operator\u202e")'s turn.`,
  );
  setLanguage("en");
  assert.match(new PageFormatter({ seats }).finding(finding), /operator signed a move for seat 0 \(\u2068"\) \{signer\} 7D\u2069\) that/);
});

test("a report names a rule that is visibly broken, and blames the operator only under a trusted key", async () => {
  for (const [keys, signer] of [[[EARLY_TIMEOUT.key], "the operator"], [[], "the key's holder"]]) {
    const report = await verify(EARLY_TIMEOUT.record, { keys });
    const { code, message, facts } = report.notes.at(-1);
    assert.deepEqual([report.verdict, report.findings[0].code, code], ["unconfirmed", "in_progress", "rule_broken"]);
    assert.deepEqual(facts, { code: "early_timeout", reason: "early_timeout", event: 9, facts: { waited: 1, allowed: 60_000, round: 1, seat: 0 } });
    assert.ok(message.startsWith(`In round 1, at event 9, ${signer} ended the turn of seat 0 too soon`), message);
    assert.doesNotMatch(JSON.stringify(report), /nothing is wrong/i);
  }
});
