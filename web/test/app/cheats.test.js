// Each trick that deal.md names, against apps that follow the guide. Seeds cannot be fixed, so a trick either changes
// a card for certain, or would have to meet the same 11 cards of 22 in order by chance.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { DealSeat, Dealer, verify, verifyDeal } from "../../src/index.js";
import { memory } from "../support/seats.js";
import { Studio, forged, key, outcome, remarks } from "../support/studio.js";

const FINE = "deal_verified";
const both = (said) => [said, said];

/** `play` returns the record to publish, unless that is the dealer's own. */
function trick(name, expected, play) {
  test(name, async () => {
    const studio = await Studio.seated();
    assert.deepEqual(await studio.outcomes((await play(studio)) ?? (await studio.end())), expected);
  });
}

/** A trick in round 1, after an honest start. */
const inPlay = (name, expected, play) =>
  trick(name, expected, async (studio) => {
    await studio.start();
    return play(studio, await studio.dealer.deal(1));
  });

/** An honest game with a reshuffle, whose record is then rewritten. */
const afterwards = (name, said, edit) =>
  trick(name, both(said), async (studio) => {
    await studio.start();
    await studio.reshuffled(await studio.dealer.reshuffle(1, 1, await studio.round(1)));
    return (await forged(await studio.end(), (events) => edit(Object.fromEntries(events.map((event) => [event.type, event])), events))).record;
  });

afterwards("an honest studio is verified", FINE, () => {});

describe("the notes catch", () => {
  inPlay("a stacked hand", [FINE, "mismatch other_hand_seen"], async (studio, { hands, stock }) => {
    await studio.hands([hands[0], hands[1].with(0, stock[0])]);
  });

  inPlay("hands that change seats", both("mismatch other_hand_seen"), async (studio, { hands }) => {
    await studio.hands(hands.toReversed());
  });

  inPlay("a swapped stock card", ["mismatch other_card_drawn", FINE], async (studio, { hands, stock }) => {
    await studio.hands(hands);
    await studio.draws([stock.at(-1), stock[1]]);
  });

  inPlay("a skipped stock card", both("mismatch other_card_drawn"), async (studio, { hands, stock }) => {
    await studio.hands(hands);
    await studio.draws(stock.slice(1));
  });

  inPlay("a card from beyond the stock", both("mismatch too_many_draws"), async (studio, { hands, stock }) => {
    await studio.hands(hands);
    await studio.draws([...stock, "AS"]);
  });

  for (const called of [1, 2]) {
    trick(`a skipped deck, where the next is called round ${called}`, both("mismatch other_hand_seen"), async (studio) => {
      await studio.start({ hand: 16 });
      await studio.dealer.deal(1);
      await studio.round(2, called);
    });
  }

  inPlay("a round that is not in the record", both("mismatch never_dealt"), async (studio, { hands }) => {
    await studio.hands(hands);
    await studio.hands(hands, 2);
  });

  inPlay("a reshuffle that is repeated until it pleases", both("mismatch other_card_drawn"), async (studio, { stock }) => {
    await studio.dealer.reshuffle(1, 1, await studio.round(1));
    await studio.reshuffled(await studio.dealer.reshuffle(1, 2, stock));
  });

  inPlay("a reshuffle that is not logged", both("mismatch extra_stock"), async (studio) => {
    await studio.reshuffled(await studio.round(1));
  });

  inPlay("a reshuffle that is neither logged nor announced", both("mismatch too_many_draws"), async (studio) => {
    await studio.draws(await studio.round(1));
  });

  trick("a commitment left out", [FINE, "mismatch secret_left_out"], async (studio) => {
    await studio.open({ seats: [studio.commitments[0], null] });
    await studio.dealer.reveal([(await studio.lock())[0], null]);
    await studio.round(1);
  });

  trick("dealing with no secret", both("mismatch secret_left_out"), async (studio) => {
    await studio.open({ seats: [null, null] });
    await studio.lock();
    await studio.dealer.reveal([null, null]);
    await studio.round(1);
  });

  trick("commitments that change seats", both("mismatch secret_left_out"), async (studio) => {
    await studio.open({ seats: studio.commitments.toReversed() });
    await studio.dealer.reveal((await studio.lock()).reverse());
    await studio.round(1);
  });

  trick("a second deal with the known secrets, behind the first one's id", both("tampered seen_other_game"), async (studio) => {
    await studio.start();
    const secrets = await studio.lock();
    await studio.open();
    await studio.dealer.reveal(secrets);
    await studio.round(1);
  });
});

describe("the record convicts", () => {
  const flipped = (hex) => (hex[0] === "0" ? "1" : "0") + hex.slice(1);
  afterwards("a changed seed", "violation other_round_seed", ({ close }) => (close.seed = flipped(close.seed)));
  afterwards("a seed held back", "violation abort_seeds", ({ end }) => end.seeds.pop());
  afterwards("a changed secret", "violation secret_not_committed", ({ reveal }) => (reveal.secrets[1] += " and more"));
  afterwards("a committed secret that is dropped", "violation secret_missing", ({ reveal }) => (reveal.secrets[1] = null));
  afterwards("a deal before the reveal", "violation not_at_this_point", (_, events) => events.splice(1, 1));
  afterwards("a round's number that skips a deck", "violation wrong_round", ({ deal }) => (deal.round = 2));
  afterwards("a foreign card in a reshuffle", "violation foreign_card", ({ reshuffle }) => reshuffle.cards.push("JK"));
  afterwards("a second copy of a card in a reshuffle", "violation foreign_card", ({ reshuffle }) => reshuffle.cards.push(reshuffle.cards[0]));
  afterwards("a deck changed after the id was sent", "tampered seen_other_game", ({ open }) => open.rules.deck.reverse());

  trick("one commitment in two seats", both("violation commitment_twice"), async (studio) => {
    await studio.open();
    const { game, record } = await forged(await studio.dealer.record(), ([open]) => open.seats.push(open.seats[0]));
    await studio.lock(game);
    return record;
  });
});

describe("nothing comes of", () => {
  test("opening the table again once the secrets are known, even after the apps restart", async () => {
    const studio = await Studio.seated();
    await studio.start();
    await studio.open();
    await assert.rejects(studio.lock(), { name: "Refused", reason: "secret_is_spent" });
    studio.apps = await Promise.all(studio.commitments.map((commitment, seat) => DealSeat.resume(commitment, { storage: studio.storages[seat] })));
    for (const [seat, app] of studio.apps.entries()) await assert.rejects(app.lock(studio.dealer.game, seat), { reason: "secret_is_spent" });
  });

  test("giving a player another seat after the reveal", async () => {
    const studio = await Studio.seated();
    await studio.start();
    await assert.rejects(studio.apps[0].lock(studio.dealer.game, 1), { reason: "secret_is_spent" });
  });

  inPlay("steering a reshuffle by the order of its list", both(FINE), async (studio, { stock }) => {
    await studio.round(1);
    const copy = await Dealer.load(key, studio.dealer.save());
    const fair = await studio.dealer.reshuffle(1, 1, stock);
    assert.deepEqual(await copy.reshuffle(1, 1, stock.toReversed()), fair);
    await studio.reshuffled(fair);
  });

  trick("telling every app that its seat is null", both("unconfirmed no_player_secret"), async (studio) => {
    await studio.open({ seats: [null, null] });
    await Promise.all(studio.apps.map((app, seat) => app.lockWithoutSecret(studio.dealer.game, seat)));
    await studio.dealer.reveal([null, null]);
    await studio.round(1);
  });

  inPlay("hiding a stacked hand by never closing its round", both("unconfirmed deal_in_progress"), async (studio, { hands }) => {
    await studio.hands(hands.toReversed());
    return studio.dealer.record();
  });

  test("passing a deal off as a whole game", async () => {
    const studio = await Studio.seated();
    await studio.start();
    await studio.round(1);
    assert.equal((await verify(await studio.end(), { keys: [key.public] })).verdict, "unreadable");
  });
});

describe("no verdict catches", () => {
  inPlay("a reshuffle of cards that were not the discards", both(FINE), async (studio, { hands }) => {
    await studio.round(1);
    await studio.reshuffled(await studio.dealer.reshuffle(1, 1, hands[0]));
  });

  inPlay("a reshuffle that was not due", both(FINE), async (studio, { hands, stock }) => {
    await studio.hands(hands);
    await studio.reshuffled(await studio.dealer.reshuffle(1, 1, stock));
  });

  inPlay("ending early, having looked at the cards to come", both(FINE), async (studio) => {
    await studio.round(1);
    await (await Dealer.load(key, studio.dealer.save())).deal(2);
  });

  inPlay("aborting on bad cards, which only stays unconfirmed", both("unconfirmed deal_aborted"), async (studio) => {
    await studio.dealer.abort("maintenance");
    return studio.dealer.record();
  });

  trick("a deck with no aces, though the report shows it", both(FINE), async (studio) => {
    const deck = [..."SHDC"].flatMap((suit) => [..."789TJQK"].map((rank) => rank + suit));
    await studio.start({ deck });
    await studio.round(1);
    const report = await verifyDeal(await studio.end(), { keys: [key.public] });
    assert.deepEqual([report.deck, report.deck_name], [deck, null]);
  });

  test("a stacked hand for the studio's own computer", async () => {
    const studio = await Studio.seated();
    studio.apps.pop();
    await studio.open({ seats: [studio.commitments[0], null] });
    await studio.dealer.reveal([...(await studio.lock()), null]);
    const { hands, stock } = await studio.dealer.deal(1);
    await studio.hands([hands[0], stock.slice(-5)]);
    assert.deepEqual(await studio.outcomes(await studio.end()), [FINE]);
  });

  test("a deck skipped behind a cut connection, though the report names the round", async () => {
    const studio = await Studio.seated();
    await studio.start();
    await studio.dealer.deal(1);
    for (const app of studio.apps) app.gap();
    await studio.round(2);
    const record = await studio.end();
    assert.deepEqual(await studio.outcomes(record), both(FINE));
    assert.deepEqual(await remarks(studio.apps[0], record), ["seen_checked", "rounds_not_seen", "stocks_not_seen"]);
  });

  test("a table whose only secret is the studio's own, though the report says that the player gave none", async () => {
    const studio = await Studio.seated();
    const shill = await DealSeat.create({ storage: memory() });
    await studio.open({ seats: [null, shill.commitment] });
    await studio.apps[0].lockWithoutSecret(studio.dealer.game, 0);
    await studio.dealer.reveal([null, await shill.lock(studio.dealer.game, 1)]);
    await studio.round(1);
    const record = await studio.end();
    assert.equal(await outcome(studio.apps[0], record), FINE);
    assert.deepEqual(await remarks(studio.apps[0], record), ["seen_checked", "seen_without_secret"]);
  });
});
