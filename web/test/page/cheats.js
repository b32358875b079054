// One honest game of five rounds, and what a dishonest operator with its test-only key could make of it.
import { digest, without } from "../../src/core/encoding.js";
import { keyPair, sign } from "../../src/core/keys.js";
import { textOf } from "../support/conformance.js";

const { events, receipts } = JSON.parse(textOf("web/test/data/five-rounds.json"));
const { privateKey } = await keyPair(Buffer.from([...Array(32).keys()]).toString("hex"));

export const KEY = events[0].operator;
export const GAME = receipts[0].game;

/** The game's first `length` events, and then the forged ones. */
export async function sealed(length, ...forged) {
  const all = events.slice(0, length);
  for (const event of forged) all.push({ ...event, n: all.length, prev: await digest("event", all.at(-1)) });
  return JSON.stringify({ format: "fairdeal/1", events: all, seal: await sign(privateKey, "seal", await digest("event", all.at(-1))) });
}

async function resigned(receipt, changes) {
  const body = without({ ...receipt, ...changes }, ["sig"]);
  return { ...body, sig: await sign(privateKey, "receipt", body) };
}

const receiptsFile = (...some) => JSON.stringify({ format: "fairdeal/1 receipts", receipts: some });
const scores = events.filter(({ type }) => type === "score");
const play = events.find(({ n, type, seat }) => n > scores[1].n && type === "play" && seat === 0);
const abort = { at: play.at, type: "abort", reason: "Stopped", seeds: scores.slice(2).map(({ seed }) => seed) };
const tenMore = (points) => points.map((each, seat) => (seat === 1 ? each + 10 : each));
const { hand } = receipts[1];

export const CHEATS = {
  honest: { data: await sealed(events.length), receipts: receiptsFile(...receipts) },
  changedDiscard: { data: await sealed(play.n, { ...play, discard: play.discard === "2C" ? "3C" : "2C" }, abort), signed: play.discard },
  wrongScore: { data: await sealed(scores[2].n, { ...scores[2], points: tenMore(scores[2].points), totals: tenMore(scores[2].totals) }) },
  abortedInRound3: { data: await sealed(play.n, abort) },
  stackedDeck: { receipts: receiptsFile(receipts[0], await resigned(receipts[1], { hand: [hand[0] === "2C" ? "2D" : "2C", ...hand.slice(1)] })) },
  inPlay: { data: await sealed(scores[1].n - 1), receipts: receipts.slice(0, 3), otherHistory: await resigned(receipts[1], { head: GAME }) },
};
