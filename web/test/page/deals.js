// Deals for the page's tests: the published cases, and ones dealt on the spot.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

import { Dealer, OperatorKey } from "../../src/index.js";
import { linesOf, pathOf } from "../support/conformance.js";

export const SECRET = `${"5e".repeat(16)} <b>يا رب</b>\u202e`;
export const COMMITMENT = createHash("sha256").update(SECRET).digest("hex");

/** Notes of a seat that saw its hands, and the first card of every stock. */
export const notesOf = (game, rounds, seat = 0) => ({
  format: "fairdeal/1 seen",
  game,
  seat,
  secret: SECRET,
  rounds: rounds.map(({ hands, stocks }) => ({ hand: hands[seat], stocks: stocks.map((stock) => stock.slice(0, 1)) })),
});

/** A finished deal, in which seat 0 alone gave a secret. Each round reshuffles the whole deck `reshuffles` times. */
export async function dealt({ title = "Test", deck, hand, seats, rounds = 1, reshuffles = 0 }) {
  const key = await OperatorKey.generate("for-tests-only.example");
  const others = Array(seats - 1).fill(null);
  const dealer = await Dealer.open(key, { title, deck, hand, rounds, seats: [COMMITMENT, ...others] });
  await dealer.reveal([SECRET, ...others]);
  const cards = [];
  for (let round = 1; round <= rounds; round++) {
    const { hands, stock } = await dealer.deal(round);
    const stocks = [stock];
    for (let k = 1; k <= reshuffles; k++) stocks.push(await dealer.reshuffle(round, k, deck));
    cards.push({ hands, stocks });
  }
  await dealer.end();
  return { data: await dealer.record(), keys: [key.public], receipts: JSON.stringify(notesOf(dealer.game, cards)), cards };
}

const read = (file) => readFileSync(pathOf(`conformance/deal/${file}`));

/** Each published case, by its name. */
export const PUBLISHED = Object.fromEntries(
  linesOf("conformance/deal/cases.jsonl").map(({ name, record, keys, receipts, expect }) => [
    name,
    { data: read(record), keys, receipts: receipts ? read(receipts) : undefined, expect },
  ]),
);
