// Building a turn: examples, and then every position of seeded rounds against the rules themselves.
import assert from "node:assert/strict";
import { test } from "node:test";

import { canTake, takesCards, Turn, waysToAdd, waysToLay } from "../../play/turn.js";
import { asFault } from "../../src/core/faults.js";
import { DECK, sorted } from "../../src/hand/cards.js";
import { meldsAfter } from "../../src/hand/melds.js";
import { Round } from "../../src/hand/round.js";
import { Table } from "../../src/hand/table.js";
import { blind1 } from "../../src/index.js";
import { chance } from "../support/chance.js";

const cards = (text) => text.split(" ");
const run = (text) => ({ do: "run", cards: cards(text) });
const set = (text) => ({ do: "set", cards: cards(text) });
const lay = (turn, text) => waysToLay(turn, cards(text))[0].turn;
const add = (turn, text, index) => waysToAdd(turn, cards(text), index)[0].turn;
const shown = (ways) => ways.map(({ meld, standsFor, points }) => `${meld.cards.join(" ")} = ${standsFor.join(" ")}: ${points}`);
const OPEN = [true, true, false, false];

function viewOf(hand, { swaps = true, ...more } = {}) {
  const table = new Table(chance(0).rules({ opening: 51, joker_swap: swaps, hand_needs_bar: true }), 0);
  return { ...table.view(0, cards(hand)), first_turn: false, drawn: true, discards: ["9C"], hand_sizes: [cards(hand).length, 9, 9, 9], ...more };
}

/** What a task gives, or this if it throws a `Fault`. */
function orElse(task, instead) {
  try {
    return task();
  } catch (error) {
    asFault(error);
    return instead;
  }
}

test("each thing that jokers can stand for is offered, best first", () => {
  const turn = new Turn(viewOf("5S JK JK AH 2D"));
  assert.deepEqual(shown(waysToLay(turn, cards("JK 5S JK"))), [
    "5S JK JK = 5S 6S 7S: 18",
    "JK 5S JK = 5 5S 5: 15",
    "JK 5S JK = 4S 5S 6S: 15",
    "JK JK 5S = 3S 4S 5S: 12",
  ]);
  assert.deepEqual(shown(waysToLay(turn, cards("AH JK JK"))), ["AH JK JK = AH A A: 33", "JK JK AH = QH KH AH: 31", "AH JK JK = AH 2H 3H: 6"]);
});

test("a refusal gives the most telling reason", () => {
  const melds = [set("7S 7H JK"), run("4D JK 6D"), set("9S 9H 9D 9C")];
  const hand = "KS AS 2S 5S 5S 5H 7S 5D 9S JK JK JK";
  const turn = (more, soFar) => new Turn(viewOf(hand, { melds, opened: OPEN, ...more }), soFar);
  const refusals = [
    ["meld_too_short", () => lay(turn(), "5S 5H")],
    ["meld_of_jokers", () => lay(turn(), "JK JK JK")],
    ["set_repeats_suit", () => lay(turn(), "5S 5S 5H")],
    ["set_too_long", () => lay(turn(), "5S 5H 5D JK JK")],
    ["run_past_ace", () => lay(turn(), "2S AS KS")],
    ["no_meld", () => lay(turn(), "2S 5S 7S")],
    ["card_not_held", () => lay(turn(), "2C 5S 7S")],
    ["nothing_to_discard", () => lay(new Turn(viewOf("2S JK JK")), "2S JK JK")],
    ["draw_first", () => lay(turn({ drawn: false }), "2S 5S 7S")],
    ["out_of_turn", () => add(turn({ turn: 2 }), "KS", 0)],
    ["dealer_only_discards", () => turn({ first_turn: true, drawn: false }, { take: true })],
    ["take_after_draw", () => turn({}, { take: true })],
    ["no_place", () => add(turn(), "KS", 0)],
    ["no_place", () => add(turn(), "5D KS", 1)],
    ["set_repeats_suit", () => add(turn(), "7S", 0)],
    ["set_too_long", () => add(turn(), "9S", 2)],
    ["swaps_are_off", () => add(turn({ swaps: false }), "5D", 1)],
    ["no_such_meld", () => add(turn(), "5D", 3)],
    ["taken_not_laid", () => add(turn({ drawn: false, discards: ["7D"] }, { take: true }), "7D", 1)],
    ["taken_not_laid", () => turn({ drawn: false }, { take: true }).play("KS")],
    ["open_first", () => add(turn({ opened: [false, true, true, true] }), "JK", 1).play("KS")],
  ];
  for (const [reason, task] of refusals) assert.throws(task, { name: "Fault", reason }, String(task));
});

test("an opening is built up, and is sent with its melds first and their adds inside them", () => {
  const view = viewOf("KS KH KD 7D 6C 7C 8C 2H", { drawn: false, melds: [run("4D 5D 6D")] });
  const short = lay(add(new Turn(view, { take: true }), "7D", 0), "KS KH KD");
  assert.deepEqual([short.openingPoints, short.owesDiscard], [30, true]);
  const owing = lay(short, "8C 6C 7C");
  assert.deepEqual([owing.openingPoints, owing.owesDiscard, takesCards(owing, ["9C"])], [51, true, [2]]);
  const whole = add(owing, "9C", 2);
  assert.deepEqual([whole.openingPoints, whole.owesDiscard, whole.hand], [60, false, ["2H"]]);
  assert.deepEqual(whole.play("2H").steps, [set("KS KH KD"), run("6C 7C 8C 9C"), { do: "add", meld: 0, card: "7D", end: "high" }]);
  assert.equal(short.steps.length, 2);
  assert.throws(() => lay(new Turn({ ...view, drawn: true }), "KS KH KD").play("2H"), { reason: "below_bar", facts: { points: 30, bar: 51 } });
});

test("what needs a freed joker stays after its swap, and the melds are numbered to match", () => {
  const start = new Turn(viewOf("7D 7C 5H 2S 3S AS AH AD AC 4C", { bar: 40, melds: [set("7S 7H JK")] }));
  const [freed] = waysToAdd(start, cards("7D 7C"), 0);
  assert.deepEqual([freed.swapped, freed.turn.hand.includes("JK")], [true, true]);
  const turn = lay(lay(freed.turn, "2S 3S JK"), "AS AH AD");
  const swapped = add(turn, "AC", 2);
  assert.equal(swapped.openingPoints, 44);
  assert.deepEqual(swapped.play("5H").steps, [set("AS AH AD AC"), ...freed.turn.steps, run("2S 3S JK")]);

  const late = add(lay(new Turn({ ...start.view, bar: 30 }), "AS AH AD"), "7D 7C", 0);
  assert.deepEqual(add(late, "JK", 1).play("5H").steps.at(-1), { do: "add", meld: 1, card: "JK" });

  const twice = new Turn(viewOf("5D 2S 3S 4S AS AH AD 9C", { opened: OPEN, melds: [run("4D JK 6D")] }));
  const renumbered = add(lay(lay(add(twice, "5D", 0), "2S 3S JK"), "AS AH AD"), "4S", 1);
  assert.deepEqual(renumbered.play("9C").steps.at(-1), { do: "swap", meld: 2, card: "4S" });
});

test("the discard can be taken only for a new meld, which may need a joker from the table", () => {
  const can = (hand, more) => canTake(viewOf(hand, { drawn: false, ...more }));
  const melds = [run("4D JK 6D"), run("6C 7C 8C")];
  assert.deepEqual([can("9S 9H 2D"), can("TC JC 2D"), can("JC JK 2D"), can("9S 5D 2D", { melds })], [true, true, true, true]);
  assert.deepEqual([can("9S 9H"), can("9S 9C 2D"), can("9S 5D 2D", { melds, swaps: false }), can("9S 9H 2D", { drawn: true })], [false, false, false, false]);
});

/** Every position of some rounds that blind-1 plays, with its move. */
const POSITIONS = [];
for (let seed = 0; seed < 16; seed++) {
  const random = chance(seed);
  const source = { seed: random.hex(96), entropy: random.hex(32), round: 1 };
  const round = new Round(new Table(random.rules({ joker_swap: seed % 4 > 0 }), seed % 4), random.some(DECK, DECK.length), source);
  while (!round.table.finish) {
    const table = round.table.copy();
    const view = table.view(table.turn, round.hands[table.turn]);
    const move = blind1(view);
    POSITIONS.push({ table, view, move });
    await (move.type === "draw" ? round.draw(view.seat) : round.play(view.seat, move));
  }
}

const outcome = (meld) => `${meld.do} ${meld.do === "set" ? sorted(meld.cards) : meld.cards}`;

/** The hand and the melds after a move, which the rules must accept. */
function played({ table, view }, move) {
  const after = table.copy();
  return { hand: sorted(after.play(view.seat, move, view.hand)), melds: after.melds.map(outcome).sort(), finish: after.finish };
}

test("every move of blind-1 can be built", () => {
  const kinds = new Set();
  for (const position of POSITIONS.filter(({ move }) => move.type === "play")) {
    const { view, move } = position;
    if (move.take) assert.ok(canTake(view));
    let turn = new Turn(view, { take: move.take });
    for (const step of move.steps) {
      const index = step.meld ?? turn.melds.length;
      const wanted = outcome(meldsAfter(turn.melds, step)[index]);
      const ways = step.cards ? waysToLay(turn, sorted(step.cards)) : waysToAdd(turn, [step.card], index);
      turn = ways.find(({ meld }) => outcome(meld) === wanted).turn;
      kinds.add(step.do);
    }
    assert.deepEqual(played(position, turn.play(move.discard)), played(position, move));
  }
  assert.deepEqual([...kinds].sort(), ["add", "run", "set", "swap"]);
});

const orders = (items) => (items.length < 2 ? [items] : items.flatMap((item, i) => orders(items.toSpliced(i, 1)).map((rest) => [item, ...rest])));

test("the ways are all that the rules allow, in any order of the cards, and each once", () => {
  const random = chance("ways");
  let found = 0;
  for (let trial = 0; trial < 400; trial++) {
    const pool = cards(random.pick(["QS KS AS AS 2S 3S 4S JK JK JK", "5S 5H 5D 5C 5S 6S JK JK JK"]));
    const picked = random.some(pool, 3 + random.below(2));
    const turn = new Turn(viewOf([...pool, "9H"].join(" "), { opened: OPEN }));
    const legal = orders(picked).flatMap((order) => ["set", "run"].flatMap((kind) => orElse(() => meldsAfter([], { do: kind, cards: order }), [])));
    const ways = orElse(() => waysToLay(turn, picked), []);
    assert.deepEqual(ways.map(({ meld }) => outcome(meld)).sort(), [...new Set(legal.map(outcome))].sort());

    for (const way of ways) {
      const more = random.some(way.turn.hand, 1 + random.below(2));
      const steps = (card, order) => [
        ...[{}, { end: "low" }, { end: "high" }].map((end) => ({ do: "add", meld: 0, card, ...end })),
        ...(order.slice(0, order.indexOf(card)).includes("JK") ? [] : [{ do: "swap", meld: 0, card }]),
      ];
      const onto = (order) => (melds, card) => melds.flatMap((meld) => steps(card, order).flatMap((step) => orElse(() => meldsAfter([meld], step), [])));
      const longer = orders(more).flatMap((order) => order.reduce(onto(order), [way.meld]));
      const adds = orElse(() => waysToAdd(way.turn, more, 0), []);
      assert.deepEqual(adds.map(({ meld }) => outcome(meld)).sort(), [...new Set(longer.map(outcome))].sort(), `${more} on ${way.meld.cards}`);
      assert.deepEqual(takesCards(way.turn, more), adds.length > 0 ? [0] : []);
      found += adds.length;
    }
  }
  assert.ok(found > 100);
});

test("a turn that is built at random is sent as it was shown, or refused for the reason that it showed", () => {
  const random = chance("taps");
  const seen = new Set();
  for (const position of POSITIONS.filter(({ move }) => move.steps?.length > 0)) {
    const { view, move } = position;
    const melds = move.steps.flatMap((step) => (step.cards ? [step.cards, step.cards.slice(0, 3)] : []));
    let turn = new Turn(view, { take: move.take });
    for (let tap = 0; tap < 12; tap++) {
      const [before, picked] = [turn, random.some(turn.hand, 1)];
      const ways =
        melds.length > 0 && random.below(3) === 0
          ? orElse(() => waysToLay(before, random.pick(melds)), [])
          : takesCards(turn, picked).flatMap((index) => waysToAdd(before, picked, index));
      if (ways.length === 0) continue;
      turn = random.pick(ways).turn;
      const [discard, ...kept] = turn.hand;
      const isShort = !view.opened[view.seat] && turn.openingPoints < view.bar;
      if (turn.owesDiscard || (isShort && (kept.length > 0 || view.rules.hand_needs_bar))) {
        assert.throws(() => turn.play(discard), { reason: turn.owesDiscard ? "taken_not_laid" : /^(below_bar|open_first)$/ });
        seen.add(turn.owesDiscard ? "owing" : "short");
      } else if (!isShort) {
        const sent = turn.play(discard);
        const after = played(position, sent);
        assert.deepEqual([after.hand, after.melds], [sorted(kept), turn.melds.map(outcome).sort()]);
        seen.add(sent.steps.length < turn.steps.length ? "merged" : "sent");
      }
    }
  }
  assert.deepEqual([...seen].sort(), ["merged", "owing", "sent", "short"]);
});
