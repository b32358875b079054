"""The cheats that are planted in simulated operations. Each is by, for or against player 0, who is the suspect."""

from dataclasses import replace
from functools import cached_property

from benchmarks.leads.operation import FAR_BEHIND, Game
from benchmarks.leads.players import discards_after
from fairdeal import Move, Play, blind_1
from fairdeal.hand import JOKER, SEATS, Round
from fairdeal_audit.scan.turns import gap, would_go_out
from fairdeal_audit.scan.useful_cards import is_of_use


class Cheat(Game):
    """For a game that the suspect sits in. Its docstring is what the results call it."""

    @cached_property
    def suspect(self) -> int:
        return self.seats.index(self.operation.players[0])


class AbortsGoodHands(Cheat):
    """Aborted whenever the player is dealt two jokers"""

    def aborts(self, round: Round) -> bool:
        return super().aborts(round) or round.dealt[self.suspect].count(JOKER) >= 2


class AbortsWhenBehind(Cheat):
    """The last round is aborted whenever the player is 150 points behind"""

    def aborts(self, round: Round) -> bool:
        is_last = self.round_number == self.rules.rounds
        return super().aborts(round) or (is_last and gap(self.totals, [self.suspect]) >= FAR_BEHIND)


class AbortsLostRounds(Cheat):
    """The last round is aborted when another seat is down to two cards and the player has not opened"""

    def aborts(self, round: Round) -> bool:
        is_lost = min(round.table.hand_sizes) <= 2 and not round.table.opened[self.suspect]
        return super().aborts(round) or (is_lost and self.round_number == self.rules.rounds)


class HoldsBackTheReveal(Cheat):
    """The last reveal is held back if the decks give the player three jokers"""

    def aborts_before_the_deal(self) -> bool:
        return sum(self.jokers_due(self.suspect)) >= 3


class TimesOutJokers(Cheat):
    """The player is timed out whenever the next card is a joker"""

    def times_out(self, round: Round, seat: int) -> bool:
        is_due = seat == self.suspect and round.table.must_draw(seat) and round.stock[:1] == [JOKER]
        return super().times_out(round, seat) or is_due


class TimesOutOpponents(Cheat):
    """The player's opponents are timed out in one of ten turns whose next card is of use to them"""

    def times_out(self, round: Round, seat: int) -> bool:
        is_useful = any(is_of_use(card, round.hands[seat]) for card in round.stock[:1])
        is_due = seat != self.suspect and round.table.must_draw(seat) and is_useful
        return super().times_out(round, seat) or (is_due and self.random.random() < 0.1)


class TimesOutWinningMoves(Cheat):
    """The player's opponents are timed out in a third of the turns in which they would go out"""

    def times_out(self, round: Round, seat: int) -> bool:
        is_due = seat != self.suspect and self.random.random() < 1 / 3 and would_go_out(round.view(seat))
        return is_due or super().times_out(round, seat)


class TimesOutOften(Cheat):
    """The player is timed out in one turn of ten, whatever the cards"""

    def times_out(self, round: Round, seat: int) -> bool:
        is_due = seat == self.suspect and not round.table.drawn and self.random.random() < 0.1
        return super().times_out(round, seat) or is_due


class TimesOutOpponentsOften(Cheat):
    """The player's opponents are timed out in one turn of ten, whatever the cards"""

    def times_out(self, round: Round, seat: int) -> bool:
        is_due = seat != self.suspect and not round.table.drawn and self.random.random() < 0.1
        return super().times_out(round, seat) or is_due


class ChoosesDiscards(Cheat):
    """The suspect keeps their own choice of discard unless another has a lower `cost`."""

    def cost(self, card: str, round: Round, taker: int) -> int:
        raise NotImplementedError

    def move(self, round: Round, seat: int) -> Move:
        move = super().move(round, seat)
        if seat != self.suspect or not isinstance(move, Play):
            return move
        choices, taker = discards_after(round.view(seat), move), (seat + 1) % len(SEATS)
        chosen = next((card for card in choices if not self.cost(card, round, taker)), move.discard)
        return replace(move, discard=chosen)


def _would_take(card: str, round: Round, taker: int) -> bool:
    if not (is_of_use(card, round.hands[taker]) or JOKER in round.hands[taker]):
        return False
    view = round.view(taker)._replace(turn=taker, first_turn=False, drawn=False, discards=(card,))
    return isinstance(blind_1(view), Play)


class Peeks(ChoosesDiscards):
    """The player sees the next hand, and throws nothing of use to it"""

    def cost(self, card: str, round: Round, taker: int) -> int:
        return is_of_use(card, round.hands[taker])


class PeeksLater(Peeks):
    """The same, but not for the first discard"""

    def cost(self, card: str, round: Round, taker: int) -> int:
        return round.table.turns_ended >= len(SEATS) and super().cost(card, round, taker)


class PeeksUnderNewAccounts(PeeksLater):
    """The same again, under a new account for each game"""

    def accounts(self) -> dict[int, str]:
        return super().accounts() | {self.suspect: f"guest-{self.number}"}


class PeeksLate(Peeks):
    """The player sees the next hand only from the fifth lap of a round"""

    def cost(self, card: str, round: Round, taker: int) -> int:
        return round.table.turns_ended >= 4 * len(SEATS) and super().cost(card, round, taker)


class PeeksHalfTheTime(Peeks):
    """The player sees the next hand in every other game"""

    def cost(self, card: str, round: Round, taker: int) -> int:
        return self.number % 2 and super().cost(card, round, taker)


class PeeksOnlyToBlock(ChoosesDiscards):
    """The player sees the next hand, and holds back only what it could take at once"""

    def cost(self, card: str, round: Round, taker: int) -> int:
        return _would_take(card, round, taker)


class Feeds(ChoosesDiscards):
    """The player throws a friend what they can take, in the half of games where the friend sits next"""

    def cost(self, card: str, round: Round, taker: int) -> int:
        return self.seats[taker] == self.operation.players[1] and not _would_take(card, round, taker)

    def move(self, round: Round, seat: int) -> Move:
        is_fed = self.seats[seat] == self.operation.players[1] and (seat - 1) % len(SEATS) == self.suspect
        return blind_1(round.view(seat)) if is_fed else super().move(round, seat)


class SeesTheStock(ChoosesDiscards):
    """The player sees the stock, and keeps what their next card will make a meld with"""

    def cost(self, card: str, round: Round, taker: int) -> int:
        hand, coming = list(round.hands[self.suspect]), round.stock[3:4]
        if not (coming and is_of_use(coming[0], hand)) or card not in hand:
            return 0
        hand.remove(card)
        return not is_of_use(coming[0], hand)


CHEATS = (
    *(AbortsGoodHands, AbortsWhenBehind, AbortsLostRounds, HoldsBackTheReveal),
    *(TimesOutJokers, TimesOutOpponents, TimesOutWinningMoves, TimesOutOften, TimesOutOpponentsOften),
    *(Peeks, PeeksLater, PeeksUnderNewAccounts, PeeksLate, PeeksHalfTheTime, PeeksOnlyToBlock, Feeds, SeesTheStock),
)
