// Seeded choices, so that a failure comes back on every run.
import { createHash } from "node:crypto";

/** @param {string | number} seed */
export function chance(seed) {
  let calls = 0;
  const hex = (bytes) => createHash("shake256", { outputLength: bytes }).update(`${seed} ${calls++}`).digest("hex");
  const below = (limit) => parseInt(hex(4), 16) % limit;
  const pick = (items) => items[below(items.length)];
  const some = (items, count) => {
    const left = [...items];
    return Array.from({ length: Math.min(count, left.length) }, () => left.splice(below(left.length), 1)[0]);
  };
  const flip = () => pick([true, false]);
  const rules = (fixed = {}) => ({
    game: "hand-saudi",
    rounds: 3,
    opening: pick([51, 71, 91]),
    rising: flip(),
    joker_points: pick([15, 30]),
    hand_doubles: flip(),
    joker_swap: flip(),
    hand_needs_bar: flip(),
    turn_seconds: 0,
    ...fixed,
  });
  return { hex, below, pick, some, flip, rules };
}
