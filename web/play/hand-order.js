// The order in which the player holds their cards, and which are picked. A card's id tells its copies apart.
import { useLayoutEffect, useState } from "preact/hooks";

import { withoutCard } from "../src/hand/cards.js";
import { arranged } from "../ui/cards.js";
import { keep, recall } from "../ui/memory.js";

/** @param {string} id */
export const cardOf = (id) => id.slice(0, 2);

/**
 * The ids of these cards: those that were held, in their order, and then the new ones.
 * @param {string[]} order @param {string[]} cards
 * @param {string[]} [given] Of two copies, the one that the player gave up.
 */
export function reconciled(order, cards, given = []) {
  let rest = cards;
  const held = [...order.filter((id) => !given.includes(id)), ...order.filter((id) => given.includes(id))].filter(
    (id) => rest.includes(cardOf(id)) && (rest = withoutCard(rest, cardOf(id))),
  );
  const ids = order.filter((id) => held.includes(id));
  for (const card of arranged(rest)) ids.push([0, 1, 2, 3].map((copy) => card + copy).find((id) => !ids.includes(id)) ?? card);
  return ids;
}

/** @param {string[]} ids @param {boolean} byRank */
function sortedIds(ids, byRank) {
  const bySuit = arranged(ids.map(cardOf));
  const place = (/** @type {string} */ id) => (byRank ? 100 * "23456789TJQKA".indexOf(id[0]) + (cardOf(id) === "JK" ? 9999 : 0) : 0) + bySuit.indexOf(cardOf(id));
  return [...ids].sort((a, b) => place(a) - place(b));
}

/**
 * Cards that are laid keep their places until the turn is over, so that an undo puts them back.
 * @param {string} deal Names the deal, so that the order outlasts a reload and no more.
 * @param {string[]} cards @param {number} turnsEnded Changes whenever a turn does.
 */
export function useHand(deal, cards, turnsEnded) {
  const [stored, store] = useState(() => recall("hand"));
  const [chosen, choose] = useState(/** @type {string[]} */ ([]));
  const [given, setGiven] = useState(/** @type {string[]} */ ([]));
  const order = stored[0] === deal ? stored.slice(1) : [];
  const ids = reconciled(order, cards, given);
  const picked = chosen.filter((id) => ids.includes(id));

  /** @param {string[]} next */
  function arrange(next) {
    keep("hand", [deal, ...next]);
    store([deal, ...next]);
  }
  useLayoutEffect(() => {
    if (stored[0] === deal || cards.length === 0) return;
    arrange(ids);
    choose([]);
  });
  useLayoutEffect(() => void (stored[0] === deal && cards.length > 0 && arrange(ids)), [turnsEnded]);

  return {
    ids,
    picked,
    /** Those that have come this turn. */
    fresh: order.length > 0 ? ids.filter((id) => !order.includes(id)) : [],
    pick: choose,
    toggle: (/** @type {string} */ id) => choose(picked.includes(id) ? picked.filter((other) => other !== id) : [...picked, id]),
    /** @param {string[]} leaving */
    give(leaving) {
      setGiven([...leaving, ...given.filter((id) => !ids.includes(id))]);
      choose([]);
    },
    /** @param {string} id @param {number} to */
    move(id, to) {
      const others = ids.filter((other) => other !== id);
      arrange([...others.slice(0, to), id, ...others.slice(to)]);
    },
    /** By suit, or if the hand is already so, by rank. */
    sort() {
      const isBySuit = String(sortedIds(ids, false)) === String(ids);
      arrange(sortedIds(ids, isBySuit));
    },
  };
}

/** @typedef {ReturnType<typeof useHand>} Hand */
