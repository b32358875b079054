// Two games from `fairdeal demo`, and the key that signed them, which vouches for these two and nothing else.
import cheat from "./samples/cheat.json" with { type: "json" };
import honest from "./samples/honest.json" with { type: "json" };

export const SAMPLE_KEY = /** @type {string} */ (honest.events[0].operator);

/** @param {"honest" | "cheat"} name */
export const sample = (name) => new Blob([JSON.stringify({ honest, cheat }[name])]);
