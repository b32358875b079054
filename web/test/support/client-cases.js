// Plays the conformance cases for clients. As a command, it reads cases from its input and prints what it concludes.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Keeper } from "../../src/client/keeper.js";
import { Invite, Refused, Untrusted } from "../../src/index.js";
import { memory } from "./seats.js";

/** @param {Promise<unknown>} receiving */
async function outcomeOf(receiving) {
  try {
    await receiving;
    return { outcome: "accepted", code: null };
  } catch (error) {
    if (!(error instanceof Untrusted)) throw error;
    return { outcome: error.caught ? "caught" : "ignored", code: error.code };
  }
}

/** @type {Map<string, string>} Cases start alike, so most evidence has been verified before. */
const verdicts = new Map();

/** @param {Keeper} keeper */
async function stateOf(keeper) {
  const { participant } = keeper;
  const reveals = await keeper.signing(() => keeper.reveal()).then(
    ({ anchor }) => anchor,
    (error) => (error instanceof Refused || error instanceof Untrusted ? null : Promise.reject(error)),
  );
  const evidence = participant.evidence();
  if (!verdicts.has(evidence)) verdicts.set(evidence, (await participant.verify()).verdict);
  return { last: participant.history.last, due: participant.due, reveals, verdict: verdicts.get(evidence), evidence: JSON.parse(evidence) };
}

/**
 * What the client concludes after each answer.
 * @param {Record<string, any>} told A case's `seat`.
 * @param {any[]} answers
 * @param {boolean} restarts Whether it is loaded from storage again after each.
 */
export async function conclusions({ game, seat, operator, ...secrets }, [record, ...answers], restarts) {
  const invite = await Invite.parse(`https://tables.example/join#${game}.${seat}.ab.${Buffer.from(operator).toString("base64url")}`);
  const storage = memory();
  const first = await outcomeOf(Keeper.start(storage, invite, { name: secrets.name, phrase: secrets.phrase }, async () => record));
  if (first.code) return [first];

  const [[key, text]] = storage.map;
  const stored = JSON.parse(text);
  await storage.set(key, JSON.stringify({ ...stored, seat: { ...stored.seat, ...secrets } }));
  let keeper = await Keeper.load(storage, game, seat);
  const all = [{ ...first, ...(await stateOf(keeper)) }];
  for (const answer of answers) {
    const outcome = await outcomeOf(keeper.receive(answer));
    if (restarts) keeper = await Keeper.load(storage, game, seat);
    all.push({ ...outcome, ...(await stateOf(keeper)) });
  }
  return all;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const { seat, answers, restarts } of JSON.parse(readFileSync(0, "utf8"))) {
    console.log(JSON.stringify(await conclusions(seat, answers, restarts)));
  }
}
