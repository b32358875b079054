"""A simulated operation: unsigned games among honest players who differ widely, into which a cheat can be planted."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from random import Random

from benchmarks.leads.players import Habits
from fairdeal import DECK, Move, Play, Rules, blind_1, shuffle
from fairdeal.core import Json
from fairdeal.hand import JOKER, SEATS, TIMEOUTS_BEFORE_AWAY, Round, deal, move_body, round_points, winners
from fairdeal.hand.events import first_dealer
from fairdeal_audit.scan.facts import game_facts
from fairdeal_audit.scan.survey import Survey
from fairdeal_audit.scan.turns import gap
from fairdeal_audit.scan.useful_cards import is_of_use

FAR_BEHIND = 150
_BOT = {"type": "bot"}
Played = tuple[Json, dict[int, str]]
"""A game's facts and accounts, as a survey takes them."""


def surveyed(games: Iterable[Played]) -> Json:
    survey = Survey()
    for facts, accounts in games:
        survey.add(facts, accounts)
    return survey.results()


class Operation:
    """Its size, rules and troubles are drawn from the seed. A game depends only on that and on its own number.

    With `players`, they are that many, all play as often, and a quarter of the tables have a computer.
    """

    def __init__(self, seed: int, players: int | None = None) -> None:
        self.seed, random = seed, Random(seed)
        self.rules = Rules(rounds=3 if players else random.choice((3, 3, 5)), rising=random.random() < 0.8)
        spread = random.choice((0.5, 1, 1.5))
        count = players or random.choice((4, 6, 12, 16, 16, 40))
        self.players = [Habits.draw(random, number, spread) for number in range(count)]
        self.keenness = [1 if players else random.lognormvariate(0, 0.7) for _ in self.players]
        self.computers = (0, 0, 0, 1) if players else random.choice(((0,), (0, 0, 0, 1), (0, 1, 2, 3), (3,)))
        self.failures = random.choice((0, 0.0003, 0.001))
        """The chance in a turn that the operator has to abort, whatever the game."""
        self.hosts_choose = not players and random.random() < 0.3
        """Each table has the bar and the clock that its first player likes."""
        self.is_impatient = random.random() < 0.2
        """It aborts a game as soon as one player is away, whether they lost their connection or quit."""

    def seating(self, number: int) -> list[Habits | None]:
        """Players 0 and 1 are friends, who sit side by side in half of the first one's games."""
        random = Random(f"{self.seed} seats {number}")
        seats: list[Habits | None] = []
        for _ in SEATS:
            keenness = [keen * (player not in seats) for player, keen in zip(self.players, self.keenness, strict=True)]
            seats += random.choices(self.players, keenness)
        if self.players[0] in seats and random.random() < 0.5:
            seats = [*self.players[:2], *(other for other in seats if other not in self.players[:2])]
        people = len(SEATS) - random.choice(self.computers)
        return [*seats[:people], *[None] * (len(SEATS) - people)]

    def game(self, number: int, kind: "type[Game] | None" = None) -> Played:
        return (kind or Game)(self, number).play()


class Game:
    """An honest game. A cheat overrides `aborts_before_the_deal`, `aborts`, `times_out` or `move`."""

    def __init__(self, operation: Operation, number: int) -> None:
        self.operation, self.number, self.rules = operation, number, operation.rules
        self.random = random = Random(f"{operation.seed} game {number}")
        self.seats = operation.seating(number)
        self.people = {seat: habits for seat, habits in enumerate(self.seats) if habits}
        if operation.hosts_choose:
            self.rules = replace(self.rules, opening=self.people[0].opening, turn_seconds=self.people[0].turn_seconds)
        self.seeds = [random.randbytes(96).hex() for _ in range(self.rules.rounds)]
        self.entropy = random.randbytes(32).hex()
        self.events: list[Json] = [{"type": "open", "rules": self.rules.to_dict(), "commitments": self.seeds}]
        self.totals, self.round_number = [0 for _ in SEATS], 0
        self.refused: list[list[str]] = []
        self._offline, self._missed = [0 for _ in SEATS], [0 for _ in SEATS]
        """By seat, the turns until the connection is back, and the timeouts in a row."""

    def play(self) -> Played:
        for seat, habits in enumerate(self.seats):
            self.events.append({"type": "join", "seat": seat, "name": habits.name, "sig": ""} if habits else _BOT)
        present = [seat for seat, habits in self.people.items() if self.random.random() >= habits.no_show]
        self.random.shuffle(present)
        if len(present) == len(self.people) and self.aborts_before_the_deal():
            present.pop()
        self.events += [{"type": "reveal", "seat": seat, "sig": ""} for seat in present]
        is_dealt = len(present) == len(self.people)
        if is_dealt and all(map(self._play_round, range(1, self.rules.rounds + 1))):
            self.events.append({"type": "end", "winners": list(winners(self.totals))})
        else:
            self.events.append({"type": "abort"})
        self.events = [event | {"at": 0} for event in self.events]
        return game_facts(self.events, self.seeds, self.entropy if is_dealt else ""), self.accounts()

    def accounts(self) -> dict[int, str]:
        return {seat: habits.account for seat, habits in self.people.items()}

    def dealer(self, number: int) -> int:
        return (first_dealer(self.seeds[0], self.entropy) + number - 1) % len(SEATS)

    def jokers_due(self, seat: int) -> list[int]:
        """In each round's deal."""
        decks = (shuffle(DECK, seed=seed, entropy=self.entropy, round=n) for n, seed in enumerate(self.seeds, 1))
        return [deal(deck, self.dealer(n))[seat].count(JOKER) for n, deck in enumerate(decks, 1)]

    def aborts_before_the_deal(self) -> bool:
        return False

    def aborts(self, round: Round) -> bool:
        """Asked before each turn. As on our server, a table that everyone has left is aborted."""
        is_empty = all(self._missed[seat] >= TIMEOUTS_BEFORE_AWAY for seat in self.people)
        is_held_up = self.operation.is_impatient and max(self._missed) >= TIMEOUTS_BEFORE_AWAY
        return is_empty or is_held_up or self.random.random() < self.operation.failures

    def times_out(self, round: Round, seat: int) -> bool:
        """Asked of a player before a draw, and after it."""
        habits, table, hand = self.people[seat], round.table, round.hands[seat]
        card = round.newest_card if table.drawn else table.discards[-1] if table.discards else None
        is_good = card and (card == JOKER or is_of_use(card, hand))
        slow = habits.slow * (habits.ponders if is_good else 1) * 60 / self.rules.turn_seconds
        return bool(self._offline[seat]) or self.random.random() < slow

    def move(self, round: Round, seat: int) -> Move:
        """A player's."""
        return self.people[seat].move(round.view(seat), self.refused[(seat + 1) % len(SEATS)], self.random)

    def _play_round(self, number: int) -> bool:
        """False if it is aborted."""
        shuffled = partial(shuffle, seed=self.seeds[number - 1], entropy=self.entropy, round=number)
        round = Round(self.rules, self.dealer(number), lambda cards, k: shuffled(cards, k=k))
        self.round_number, self.refused = number, [[] for _ in SEATS]
        self.events.append({"type": "deal"})
        while not round.table.finish:
            if not round.table.drawn and self.aborts(round):
                return False
            self._act(round, round.table.turn)
        points = round_points(round.table, round.hands)
        self.totals = [total + more for total, more in zip(self.totals, points, strict=True)]
        self.events.append({"type": "score"})
        return True

    def _act(self, round: Round, seat: int) -> None:
        if seat in self.people and not round.table.drawn:
            self._connect(seat)
        is_away = self._offline[seat] and self._missed[seat] >= TIMEOUTS_BEFORE_AWAY
        if is_away or seat not in self.people:
            move, signature = blind_1(round.view(seat)), {}
        elif self.times_out(round, seat):
            if round.table.must_draw(seat):
                round.draw(seat)
            round.play(seat, Play(round.newest_card))
            self._missed[seat] += 1
            self.events.append({"type": "timeout", "seat": seat, "discard": round.newest_card})
            return
        else:
            move, signature = self.move(round, seat), {"sig": ""}
            self._missed[seat] = 0
        self.refused[seat] += [move.discard] if isinstance(move, Play) else round.table.discards[-1:]
        round.play(seat, move) if isinstance(move, Play) else round.draw(seat)
        self.events.append(move_body(seat, move) | signature)

    def _connect(self, seat: int) -> None:
        """A turn begins, with the player there or not."""
        habits = self.people[seat]
        self._offline[seat] = max(0, self._offline[seat] - 1)
        if self.random.random() < habits.drops:
            self._offline[seat] += self.random.choice((1, 1, 2, 5))
        if gap(self.totals, [seat]) >= FAR_BEHIND and self.random.random() < habits.quits:
            self._offline[seat] = 1000
