// The player's turn: what each tap does to it, until the discard sends it. Nothing is sent before that, so all of it can be undone.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";

import { asFault } from "../src/core/faults.js";
import { withoutCard } from "../src/hand/cards.js";
import { cardsText } from "../ui/cards.js";
import { t } from "../ui/language.js";
import { call } from "./background.js";
import { cardOf, reconciled, useHand } from "./hand-order.js";
import { troubleText } from "./trouble.js";
import { canTake, takesCards, Turn, waysToAdd, waysToLay } from "./turn.js";

/** @import { Board } from "./board.js" */
/** @import { Move, Snapshot } from "./types.js" */
/** @typedef {ReturnType<typeof waysToLay>[number]} Way */
/**
 * @typedef {object} Draft
 * @property {number} position The point of play that it is for.
 * @property {Turn[]} turns Each step so far, for undoing.
 * @property {Move} [sent]
 * @property {{text: () => string, isRefusal: boolean}} [message] Worded when it is shown, in the language of that moment.
 * @property {{ways: Way[], ids: string[]}} [choice]
 */

const RESEND_MS = 1000;

/** @template T @param {() => T} attempt @returns {T | null} */
function unlessRefused(attempt) {
  try {
    return attempt();
  } catch (error) {
    asFault(error);
    return null;
  }
}

/** @param {Snapshot} snapshot @param {Board} board @param {string[]} held The seat's cards at this point. @param {boolean} isDue */
export function usePlaying({ game, seat, events }, { table, position, round, moves }, held, isDue) {
  const [stored, store] = useState(/** @type {Draft} */ ({ position: -1, turns: [] }));
  const draft = stored.position === position ? stored : { position, turns: [] };
  const view = useMemo(() => table.view(seat, held), [position, String(held)]);
  const untouched = useMemo(() => (isDue && (view.drawn || view.first_turn) ? new Turn(view) : null), [view, isDue]);
  const turn = isDue ? (draft.turns.at(-1) ?? untouched) : null;
  const sent = isDue ? draft.sent : undefined;
  const discarded = sent?.type === "play" ? sent.discard : null;
  const cards = turn?.hand ?? held;
  const hand = useHand(`${game} ${seat} ${round}`, discarded ? withoutCard(cards, discarded) : cards, moves.filter((event) => "discard" in event).length);
  const isShown = useRef(true);
  useEffect(() => () => void (isShown.current = false), []);

  /** What the player is to do. */
  const stage = !isDue || sent ? "wait" : !turn ? "draw" : view.first_turn ? "deal" : "lay";
  const picked = hand.picked.map(cardOf);
  const canMeld = stage === "lay" && turn !== null;

  /** @param {Partial<Draft>} changes */
  const change = (changes) => store({ position, turns: draft.turns, ...changes });
  /** @param {object} trouble */
  const refuse = (trouble) => change({ sent, message: { text: () => troubleText(trouble), isRefusal: true } });

  /** Runs an action if it is its time, and says why not otherwise. @param {string[]} stages @param {(turn: Turn) => unknown} action */
  function during(stages, action) {
    const whyNot = { wait: "not_your_turn", draw: "draw_first", deal: "dealer_only_discards", lay: turn?.take ? "take_after_take" : "already_drawn" };
    if (!stages.includes(stage)) return sent || refuse({ reason: whyNot[stage] });
    try {
      action(/** @type {Turn} */ (turn));
    } catch (error) {
      refuse(asFault(error));
    }
  }

  /** @param {Partial<Draft>} changes For this point of play, unless the game has moved on. */
  const later = (changes) => store((now) => (now.position > position ? now : { position, turns: now.position === position ? now.turns : [], ...changes }));

  /** With no network it is sent again and again. The worker refuses it once its turn is over. @param {Move} move */
  async function send(move) {
    change({ sent: move });
    while (isShown.current) {
      const trouble = await call("move", move, events.length - 1).then(() => null, (failure) => failure);
      if (!trouble) return;
      if (trouble.kind !== "service" || trouble.code === "legal_move_refused") return later({ message: { text: () => troubleText(trouble), isRefusal: true } });
      await new Promise((resolve) => setTimeout(resolve, RESEND_MS));
    }
  }

  /** @param {Way} way @param {string[]} ids */
  function choose(way, ids) {
    hand.give(ids);
    change({ turns: [...draft.turns, way.turn] });
  }

  /** @param {Way[]} ways @param {string[]} ids */
  const offer = (ways, ids) => (ways.length === 1 ? choose(ways[0], ids) : change({ choice: { ways, ids } }));

  /** The hint's steps are laid out, to be undone or sent. @param {Move} move */
  function showHint(move) {
    const say = (/** @type {() => string} */ text) => ({ text, isRefusal: false });
    if (move.type === "draw") return later({ turns: [], message: say(() => t("hint.draw")) });
    const hinted = new Turn(view, move);
    const lays = move.steps.length > 0;
    hand.pick(reconciled(hand.ids, hinted.hand).filter((id) => cardOf(id) === move.discard).slice(0, 1));
    later({ turns: lays ? [hinted] : [], message: say(() => t(lays ? "hint.lay" : "hint.discard", { cards: cardsText([move.discard]) })) });
  }

  return {
    ...{ stage, view, turn, hand, sent, message: draft.message, choice: draft.choice, canUndo: stage === "lay" && draft.turns.length > 0 },
    /** What the picked cards would count as a new meld. */
    points: canMeld && picked.length >= 3 ? unlessRefused(() => waysToLay(turn, picked)[0].points) : null,
    /** The melds that would take the picked cards. */
    takers: canMeld && picked.length > 0 ? takesCards(turn, picked) : [],

    toggle(/** @type {string} */ id) {
      if (draft.message?.isRefusal) change({ sent });
      hand.toggle(id);
    },
    draw: () => during(["draw"], () => send({ type: "draw" })),
    take: () =>
      during(["draw"], () => {
        if (!canTake(view)) return refuse({ reason: "cannot_take", facts: { cards: view.discards.slice(-1) } });
        const taking = new Turn(view, { take: true });
        hand.pick([...hand.picked, ...reconciled(hand.ids, taking.hand).slice(-1)]);
        change({ turns: [taking] });
      }),
    lay: (ids = hand.picked) => during(["lay"], (now) => (ids.length < 3 ? refuse({ reason: "pick_a_meld" }) : offer(waysToLay(now, ids.map(cardOf)), ids))),
    add: (/** @type {number} */ meld, ids = hand.picked) =>
      during(["lay"], (now) => (ids.length === 0 ? refuse({ reason: "pick_to_add" }) : offer(waysToAdd(now, ids.map(cardOf), meld), ids))),
    discard: (ids = hand.picked) =>
      during(["deal", "lay"], (now) => {
        if (ids.length !== 1) return refuse({ reason: "pick_one" });
        send(now.play(cardOf(ids[0])));
        hand.give(ids);
      }),
    choose: (/** @type {Way | null} */ way) => (way && draft.choice ? choose(way, draft.choice.ids) : later({})),
    undo: () => stage === "lay" && change({ turns: draft.turns.slice(0, -1) }),
    hint: () => during(["draw", "deal", "lay"], () => call("hint").then(showHint, refuse)),
  };
}

/** @typedef {ReturnType<typeof usePlaying>} Playing */
