"""docs/policy.md, transcribed plainly and with no thought for speed. Shares nothing with the policy's code."""

from itertools import combinations

from fairdeal.faults import Fault
from fairdeal.hand.cards import JOKER, POINTS, SUITS, card_at
from fairdeal.hand.melds import meld_points
from fairdeal.hand.moves import Draw, Play
from fairdeal.hand.steps import lay
from tests.blind1.brute_force import every_meld, without


def reference(view):
    opened = view.opened[view.seat]
    if view.first_turn:
        return Play(discard(view.hand, opened))
    plan = make_plan(view, None if view.drawn else view.discards[-1])
    if plan:
        return Play(discard(plan.hand, True), tuple(plan.steps), not view.drawn)
    return Play(discard(view.hand, opened)) if view.drawn else Draw()


def make_plan(view, taken):
    if view.opened[view.seat]:
        plan = Plan(view, taken)
        return plan if plan.carry_on() else None

    plan = Plan(view, taken)
    if len(plan.hand) == 15:
        if not view.rules.hand_needs_bar:
            plan.swap()
        melds = plan.lay_best(meld_points, most_left=1)
        if melds and (sum(map(meld_points, melds)) >= view.bar or not view.rules.hand_needs_bar):
            return plan

    plan = Plan(view, taken)
    if (
        sum(map(meld_points, plan.lay_best(plan.shedding) or ())) >= view.bar
        and plan.carry_on()
        and len(plan.hand) == 1
    ):
        return plan

    plan = Plan(view, taken)
    if sum(map(meld_points, plan.lay_best(meld_points) or ())) >= view.bar and plan.carry_on():
        return plan
    return None


def is_candidate(meld):
    cuts = [(meld.cards[:cut], meld.cards[cut:]) for cut in range(3, len(meld.cards) - 2)]
    return all({JOKER} in (set(low), set(high)) for low, high in cuts)


def meld_order(meld):
    suits = [4 if card == JOKER else SUITS.index(card[1]) for card in meld.cards]
    if meld.kind == "run":
        return 0, meld.rank, SUITS.index(meld.suit), len(suits), suits
    return 1, 14 if meld.rank == 1 else meld.rank, 0, len(suits), suits


def candidates(hand):
    melds = [meld for meld in every_meld(hand) if is_candidate(meld)]
    jokers_last = {
        meld._replace(cards=tuple(sorted(meld.cards, key=lambda card: card == JOKER))) if meld.kind == "set" else meld
        for meld in melds
    }
    return sorted(jokers_last, key=meld_order)


def lay_downs(hand, melds):
    """Every lay-down, with the cards that it leaves."""
    yield [], hand
    melds = [meld for meld in melds if without(hand, meld.cards)]
    for index, meld in enumerate(melds):
        for more, left in lay_downs(without(hand, meld.cards), melds[index:]):
            yield [meld, *more], left


def add_step(number, card, end):
    return {"do": "add", "meld": number, "card": card} | ({"end": end} if end else {})


class Plan:
    def __init__(self, view, taken):
        self.hand = view.hand + ((taken,) if taken else ())
        self.table, self.rules, self.taken, self.steps = view.melds, view.rules, taken, []

    def carry_on(self):
        self.swap()
        if self.lay_best(self.shedding) is None:
            return False
        while steps := next(filter(self.may_add, self.adds()), None):
            self.make(steps)
            made = len(self.steps)
            self.swap()
            if len(self.steps) > made:
                self.lay_best(self.shedding)
        return True

    def lay_best(self, score, most_left=15):
        melds = candidates(self.hand)
        scores = {meld: score(meld) for meld in melds}
        choices = [
            choice
            for choice, left in lay_downs(self.hand, melds)
            if len(left) <= most_left and (not self.taken or any(self.taken in meld.cards for meld in choice))
        ]
        if not choices:
            return None
        best = max(choices, key=lambda choice: (sum(map(scores.get, choice)), [choice.count(meld) for meld in melds]))
        self.make([{"do": meld.kind, "cards": list(meld.cards)} for meld in best])
        self.taken = None
        return best

    def shedding(self, meld):
        return sum(-1 if card == JOKER or self.fits(card) else 100 + POINTS[card] for card in meld.cards)

    def fits(self, card):
        return any(self.is_legal([add_step(number, card, end)]) for number, end in self.ends("run", "set"))

    def swap(self):
        while self.rules.joker_swap and len(self.hand) >= 2:
            free = without(self.hand, [self.taken]) if self.taken else self.hand
            steps = [
                {"do": "swap", "meld": number, "card": card}
                for number, meld in enumerate(self.table)
                for card in (
                    [card_at(meld.rank + index, meld.suit) for index in range(len(meld.cards))]
                    if meld.kind == "run"
                    else [card_at(meld.rank, suit) for suit in SUITS]
                )
                if card in free
            ]
            legal = [step for step in steps if self.is_legal([step])]
            if not legal:
                return
            self.make(legal[:1])
            self.hand += (JOKER,)

    def adds(self):
        real = sorted(set(self.hand) - {JOKER}, key=lambda card: SUITS.index(card[1]))
        for kind, jokers in [("run", 0), ("set", 0), ("run", 1), ("run", 2), ("run", 3), ("run", 4)]:
            for number, end in self.ends(kind):
                for card in real:
                    yield [add_step(number, each, end) for each in [JOKER] * jokers + [card]]
        for number, end in self.ends("run", "set"):
            yield [add_step(number, JOKER, end)]

    def ends(self, *kinds):
        for number, meld in enumerate(self.table):
            if meld.kind in kinds:
                for end in ("low", "high") if meld.kind == "run" else (None,):
                    yield number, end

    def may_add(self, steps):
        return without(self.hand, [step["card"] for step in steps]) and self.is_legal(steps)

    def is_legal(self, steps):
        try:
            lay(steps, self.table, joker_swap=True)
        except Fault:
            return False
        return True

    def make(self, steps):
        self.table = lay(steps, self.table, joker_swap=True)
        self.steps += steps
        for step in steps:
            self.hand = without(self.hand, step.get("cards") or [step["card"]])


def discard(hand, opened):
    def total(card, melds):
        return sum((0, 1, 8)[sum(other in hand for other in meld if other != card)] for meld in melds if card in meld)

    def order(card):
        sets = total(card, [[card[0] + suit for suit in suits] for suits in combinations(SUITS, 3)])
        runs = total(card, [[card_at(low + index, card[1]) for index in range(3)] for low in range(1, 13)])
        worth = 0 if len(hand) <= 3 else min(sets, runs) if hand.count(card) == 2 else sets + runs
        return (worth, -POINTS[card], card) if opened else (worth * POINTS[card], POINTS[card], card)

    return min((card for card in hand if card != JOKER), key=order, default=JOKER)
