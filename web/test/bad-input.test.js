import assert from "node:assert/strict";
import { test } from "node:test";

import { canonical } from "../src/core/encoding.js";
import { parseJson } from "../src/core/json-parser.js";
import { importKey } from "../src/core/keys.js";
import { SHAPES } from "../src/hand/events.js";
import { blind1, shuffle, verify } from "../src/index.js";
import { inputsOf, linesOf } from "./support/conformance.js";

const MIB_8 = 8 * 1024 * 1024;
const [bytes, options] = inputsOf("only-open");
const text = bytes.toString();
const withMember = (json) => text.replace("{", () => `{${json},`);
const inEvent = (json) => text.replace('"n":0', () => `"n":0,${json}`);
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

const FILES = [
  ["nothing", " \r\n", "empty"],
  ["a page", "\n<!doctype html>", "web_page"],
  ["prose", "hello", "other_text", { line: 1, column: 1 }],
  ["a greeting first", `hi\n🂡 ${text}`, "text_before", { line: 2, column: 3 }],
  ["a farewell last", "{}\n bye", "text_after", { line: 2, column: 2 }],
  ["half a word", '{"a":tr', "cut_short", { line: 1, column: 8 }],
  ["half a letter", Uint8Array.of(0x7b, 0x22, 0xd8), "cut_in_a_letter", { byte: 3 }],
  ["Latin-1", Uint8Array.of(0x7b, 0x22, 0xe9, 0x22), "not_text", { byte: 3 }],
  ["an encoded surrogate", Uint8Array.of(0x22, 0xed, 0xa0, 0x80, 0x22), "not_text", { byte: 2 }],
  ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le"), "not_text", { byte: 1 }],
  ["UTF-16 with no mark", Buffer.from(text, "utf16le"), "not_text", { byte: 2 }],
  ["a view of part of a buffer", new DataView(Uint8Array.of(0, 0x7b, 0xe9, 0x22).buffer, 1), "not_text", { byte: 2 }],
  ["curly quotes", "{“a”:1}", "curly_quotes", { line: 1, column: 2 }],
  ["a trailing comma", '{"a":1,}', "damaged", { line: 1, column: 8 }],
  ["-Infinity", "[-Infinity]", "not_a_number", { word: "-Infinity" }],
  ["JSON twice", JSON.stringify(text), "quoted_json"],
  ["__proto__ twice", withMember('"__proto__":1,"__proto__":1'), "repeated_member", { member: "__proto__" }],
  ["__proto__ in an event", inEvent('"__proto__":{}'), "bad_seal"],
  ["a name that is not ASCII", inEvent('"é":1'), "not_a_value", { position: 0 }],
  ["a raw lone surrogate", inEvent('"x":"\ud800"'), "not_a_value", { position: 0 }],
  ["an overflow", inEvent('"x":1e999'), "not_a_value", { position: 0 }],
  ["minus zero", text.replace('"n":0', '"n":-0.0'), "in_progress"],
  ["a byte-order mark in a string", `\ufeff${text}`, "in_progress"],
  ["null receipts", withMember('"receipts":null'), "no_receipts"],
  ["16 levels", withMember(`"x":${nested(15)}`), "in_progress"],
  ["17 levels", withMember(`"x":${nested(16)}`), "too_deep"],
  ["8 MiB of brackets", "[".repeat(MIB_8), "too_deep"],
  ["8 MiB of escapes", `["${"\\n".repeat(MIB_8 / 2 - 2)}"]`, "not_an_object"],
  ["8 MiB of one string", inEvent(`"x":"${"a".repeat(MIB_8 - 2000)}"`), "bad_seal"],
  ["four million zeros", inEvent(`"x":[${"0,".repeat(3_999_999)}0]`), "bad_seal"],
  ["exactly 8 MiB", text.padEnd(MIB_8), "in_progress"],
  ["a byte more", new Uint8Array(MIB_8 + 1), "too_many_bytes"],
  ["text that is too large in UTF-8", "é".repeat(MIB_8 / 2 + 1), "too_many_bytes"],
  ["10,001 events", JSON.stringify({ format: "fairdeal/1", events: Array(10_001).fill({}) }), "too_many_events"],
];

for (const [name, data, reason, facts] of FILES) {
  test(`${name}: ${reason}`, async () => {
    const [finding] = (await verify(data, options)).findings;
    assert.equal(finding.reason, reason);
    if (facts) assert.deepEqual(finding.facts, facts);
  });
}

test("the scan accepts what JSON.parse does, after any one edit", () => {
  const json = '{"a":[-1.5e+3,0,true,null,"\\u00e9\\n"], "b":{}}';
  const outcome = (parse, edited, expected) => {
    try {
      return parse(edited);
    } catch (error) {
      assert.equal(error.name, expected, edited);
      return "refused";
    }
  };
  for (let at = 0; at <= json.length; at++) {
    for (const letter of ["", ...'{}[]",:\\01-.eu \t\n\0\u00a0']) {
      for (const rest of [json.slice(at), json.slice(at + 1), ""]) {
        const edited = json.slice(0, at) + letter + rest;
        assert.deepEqual(outcome(parseJson, edited, "Fault"), outcome(JSON.parse, edited, "SyntaxError"), edited);
      }
    }
  }
});

test("a receipts file replaces the record's own, and is named when at fault", async () => {
  const [record, { keys, receipts }] = inputsOf("game-with-receipts");
  const spoilt = record.toString().replace("{", '{"receipts":7,');
  assert.equal((await verify(spoilt, { keys, receipts })).verdict, "verified");
  assert.deepEqual((await verify(record, { keys, receipts: "" })).findings[0].facts, { file: "receipts" });
});

test("canonical JSON sorts integer-like names and __proto__ as text", () => {
  assert.equal(canonical(JSON.parse('{"9":-0,"__proto__":1,"10":2}')), '{"10":2,"9":0,"__proto__":1}');
});

test("a name's length is in code points", () => {
  assert.deepEqual([32, 33].map((length) => SHAPES.name.fits("🂡".repeat(length))), [true, false]);
});

test("keys of small order and keys that are not canonical are refused, with either sign", async () => {
  const points = [
    "00".repeat(32),
    `01${"00".repeat(31)}`,
    ...["ec", "ed", "ee", "ff"].map((low) => `${low}${"ff".repeat(30)}7f`),
    "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
    "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
  ];
  for (const point of points) {
    assert.equal(await importKey(point), null);
    assert.equal(await importKey(point.slice(0, 62) + (parseInt(point.slice(62), 16) | 0x80).toString(16)), null);
  }
});

test("a malformed key is a wrong call", async () => {
  for (const keys of [["nonsense"], options.keys[0], [`x${options.keys[0]}`]]) {
    await assert.rejects(verify(bytes, { keys }), TypeError);
  }
});

test("so is a file or an option of another type, whatever the record holds", async () => {
  const record = JSON.parse(text);
  const calls = [[], [record], [null], [bytes, options.keys[0]], [bytes, options.keys], [bytes, null], [bytes, { onProgress: 1 }]];
  for (const call of [...calls, ["", { receipts: record }], [bytes, { keys: Array(1) }]]) {
    await assert.rejects(verify(...call), TypeError);
  }
});

test("shuffle takes Python's defaults and any iterable, and refuses what Python does", async () => {
  const source = { seed: "ab".repeat(96), entropy: "cd".repeat(32) };
  const cards = [...Array(20).keys()];
  const deck = await shuffle(cards, { ...source, round: 1, k: 0 });
  assert.deepEqual(await shuffle(cards, source), deck);
  assert.deepEqual(await shuffle(new Set(cards), source), deck);
  const wrong = {
    seed: [undefined, [source.seed], source.seed.toUpperCase()],
    entropy: [undefined, null, 1, "cd", `${source.entropy}\n`],
    round: ["1", 0, 1.5, NaN, null, true, 1n, 2 ** 53],
    k: ["0", -1, null, false],
  };
  for (const [name, values] of Object.entries(wrong)) {
    for (const value of values) {
      await assert.rejects(shuffle(cards, { ...source, [name]: value }), { name: "TypeError", message: new RegExp(`^${name} must`) });
    }
  }
  for (const call of [[cards], [108, source], [{ length: 3 }, source]]) await assert.rejects(shuffle(...call), TypeError);
  await assert.rejects(shuffle(Array(257).keys(), source), RangeError);
});

test("blind1 refuses a view that lacks what it reads, and makes no move of it", () => {
  const [{ view }] = linesOf("conformance/blind-1.jsonl");
  const wrong = [
    ...["rules", "seat", "hand", "first_turn", "drawn", "bar", "opened", "melds", "discards"].map((name) => [name, undefined]),
    ["rules", {}],
    ["bar", "51"],
    ["hand", ["10H"]],
    ["hand", Array(40).fill("2S")],
    ["melds", [{ kind: "set", cards: ["2S", "2H", "2D"] }]],
  ];
  for (const [name, value] of wrong) {
    assert.throws(() => blind1({ ...view, [name]: value }), { name: "TypeError", message: new RegExp(`view's ${name} is`) });
  }
  assert.throws(() => blind1(), TypeError);
});
