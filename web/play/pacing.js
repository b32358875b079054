// Shows events one at a time, since the computers' moves arrive all at once, and stops where there is something to read.
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { recall } from "../ui/memory.js";

/** @import { GameEvent } from "./types.js" */

/** How much of the usual time each setting gives. @type {Record<string, number>} */
export const PACES = { relaxed: 1.6, usual: 1, instant: 0 };
/** How long each type of event stays before the next, in milliseconds. @type {Record<string, number>} */
const DWELL = { deal: 700, draw: 350, play: 800, timeout: 800, away: 800, back: 800 };
/** Further behind than this, as after a locked screen, the table skips ahead. */
const MOST_BEHIND = 20;

export const pace = () => recall("pace").find((name) => name in PACES) ?? "usual";

/** @param {GameEvent} event @param {number} seat */
const isOwn = (event, seat) => "sig" in event && event.seat === seat;

/** A player who has not yet moved starts before the deal, and sees the deck locked. @param {GameEvent[]} events @param {number} seat */
function startOf(events, seat) {
  const deal = events.findIndex(({ type }) => type === "deal");
  const hasPlayed = events.slice(deal).some((event) => ("seat" in event && event.seat === seat) || event.type === "abort");
  return deal < 0 || hasPlayed ? events.length - 1 : deal - 1;
}

/**
 * @param {GameEvent[]} events @param {number} seat
 * @returns {{shown: number, stop: "lock" | "score" | null, goOn: () => void}} `shown` is the position of the last event shown.
 */
export function usePacing(events, seat) {
  const [shown, setShown] = useState(() => startOf(events, seat));
  const [read, setRead] = useState(-1);
  const shownAt = useRef(0);
  const [current, next] = [events[shown], events[shown + 1]];
  const stop = read === shown ? null : current.type === "score" ? "score" : next?.type === "deal" && next.round === 1 ? "lock" : null;

  useLayoutEffect(() => {
    if (stop || !next) return;
    const behind = events.slice(shown + 1);
    const factor = PACES[pace()];
    const skips = current.type !== "score" && "seat" in next && shown > 4 && next.type !== "reveal" && (factor === 0 || behind.length > MOST_BEHIND);
    const to = skips ? (behind.filter(({ type }) => type === "score").at(-1) ?? behind[behind.length - 1]).n : next.n;
    const dwell = skips || isOwn(next, seat) ? 0 : factor * (DWELL[current.type] ?? 0) * (next.type === "score" ? 2 : 1);
    const show = () => {
      shownAt.current = performance.now();
      setShown(to);
    };
    const wait = shownAt.current + dwell - performance.now();
    if (wait <= 0) return show();
    const timer = setTimeout(show, wait);
    return () => clearTimeout(timer);
  }, [shown, stop, events.length]);

  return { shown, stop, goOn: () => setRead(shown) };
}
