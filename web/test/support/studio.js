// A studio that holds the operator's key and may do anything with it, and apps that only follow the guide.

import { digest } from "../../src/core/encoding.js";
import { DealSeat, Dealer, OperatorKey, verifyDeal } from "../../src/index.js";
import { sealerOf } from "../../src/operator-key.js";
import { memory } from "./seats.js";

export const key = await OperatorKey.generate("for-tests-only.example");

/** The record after `edit` has changed its events, chained and sealed again. */
export async function forged(record, edit) {
  const { format, events } = JSON.parse(record);
  edit(events);
  const hashes = [];
  for (const [n, event] of events.entries()) hashes.push(await digest("event", Object.assign(event, { n, prev: hashes.at(-1) ?? null })));
  return { game: hashes[0], record: JSON.stringify({ format, events, seal: await sealerOf(key)(hashes.at(-1)) }) };
}

/** What one app's notes make of a record: the verdict, and each finding's reason. */
export async function outcome(app, record) {
  const { verdict, findings } = await verifyDeal(record, { keys: [key.public], seen: app.notes() });
  return [verdict, ...findings.map(({ reason }) => reason)].join(" ");
}

/** The codes of the report's notes. */
export async function remarks(app, record) {
  return (await verifyDeal(record, { keys: [key.public], seen: app.notes() })).notes.map(({ code }) => code);
}

/** A table of two apps. Each step is honest unless it is given something else. */
export class Studio {
  static async seated() {
    const studio = new Studio();
    studio.storages = [memory(), memory()];
    studio.apps = await Promise.all(studio.storages.map((storage) => DealSeat.create({ storage })));
    studio.commitments = studio.apps.map((app) => app.commitment);
    return studio;
  }

  async open(changes = {}) {
    this.dealer = await Dealer.open(key, { title: "Cheats", deck: "baloot-32", hand: 5, rounds: 3, seats: this.commitments, ...changes });
  }

  /** Sends the id, and takes the secrets. */
  lock(game = this.dealer.game) {
    return Promise.all(this.apps.map((app, seat) => app.lock(game, seat)));
  }

  async start(changes) {
    await this.open(changes);
    await this.dealer.reveal(await this.lock());
  }

  /** Sends the hands, with whatever round number the studio likes. */
  hands(hands, round = 1) {
    return Promise.all(this.apps.map((app, seat) => app.dealt(hands[seat], round)));
  }

  /** The seats draw these cards in turn, from seat 0, and each sees only its own. */
  draws(cards) {
    return Promise.all(cards.flatMap((card, i) => this.apps.map((app, seat) => app.drew(i % 2 === seat ? card : null))));
  }

  async reshuffled(stock) {
    await Promise.all(this.apps.map((app) => app.reshuffled()));
    await this.draws(stock);
  }

  /** Deals a round, and draws its whole stock, which it returns. */
  async round(round, called = round) {
    const { hands, stock } = await this.dealer.deal(round);
    await this.hands(hands, called);
    await this.draws(stock);
    return stock;
  }

  async end() {
    await this.dealer.end();
    return this.dealer.record();
  }

  /** Each app's outcome. */
  outcomes(record) {
    return Promise.all(this.apps.map((app) => outcome(app, record)));
  }
}
