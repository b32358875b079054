"""Carries out a player's commands, and holds what the screen shows. It draws nothing."""

from collections.abc import Sequence

from fairdeal import Draw, Move, Refused, blind_1
from fairdeal_play.table import narration
from fairdeal_play.table.cards import JOKER, shown, typed, with_symbols
from fairdeal_play.table.commands import MOVES, Command, Mistake, read_command
from fairdeal_play.table.connection import Connection
from fairdeal_play.table.narration import history, move_text, steps_text
from fairdeal_play.table.results import round_result, scores_page
from fairdeal_play.table.turn import Choice, Turn, ways_to_add, ways_to_lay, ways_to_swap

LOG_LINES = 13
MOST_CHOICES = 6


class Session:
    """One thread calls `refresh` and `enter`."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.snapshot = connection.snapshot()
        self.history = history(self.snapshot)
        self.by_suit = True
        self.width = 80
        """Of the screen, which keeps it up to date."""
        self.page: list[str] = []
        self.page_turns = 0
        """How many screens of the page have been read. Past its end, the table shows again."""
        self.message = ""
        self.is_refusal = False
        self.is_result_fresh = False
        """The last round's result stays on the screen until the player's first turn of the next is over."""
        self.choices: list[Choice] = []
        self.has_quit = False
        self._hint: Move | None = None
        self._turns = [Turn(self.snapshot.view)] if self.snapshot.view else []

    @property
    def turn(self) -> Turn | None:
        return self._turns[-1] if self._turns else None

    @property
    def is_over(self) -> bool:
        has_ended = self.snapshot.table["phase"] in ("ended", "aborted")
        return has_ended or self.has_quit or self.connection.failure is not None

    def refresh(self) -> None:
        """Catch up with the game. A turn in the making is kept for as long as it can still be played."""
        before, now = self.snapshot, self.connection.snapshot()
        if now is before:
            return
        self.snapshot, self.history = now, history(now)
        self.is_result_fresh |= len(now.results) > len(before.results)
        if now.view != before.view:
            self._turns = [Turn(now.view)] if now.view else []
            self._hint, self.choices = None, []
            if before.is_my_turn or now.is_my_turn:
                self._say("")
        if any(event["type"] == "timeout" and event["seat"] == now.seat for event in now.events[len(before.events) :]):
            self._say("Your time ran out, so a card was drawn and discarded for you.", is_refusal=True)

    def enter(self, line: str) -> None:
        if line.strip():
            self.page, self.page_turns = [], 0
        else:
            self.page_turns += 1
        try:
            self._carry_out(read_command(line))
        except Mistake as mistake:
            self._say(str(mistake), is_refusal=True)
        except Refused as refusal:
            self._say(f"Not allowed: {with_symbols(str(refusal))}.", is_refusal=True)

    def _carry_out(self, command: Command) -> None:
        if command.verb in MOVES:
            self._move(command, self._my_turn())
            return
        if command.verb not in ("", "answer", "sort") or self.is_refusal:
            self._say("")
        match command.verb:
            case "answer":
                self._answer(command)
            case "undo" | "clear":
                self._undo(everything=command.verb == "clear")
            case "sort":
                self.by_suit = command.option == "suit" if command.option else not self.by_suit
            case "help":
                self.page = narration.HELP
            case "rules":
                self.page = narration.rules_page(self.snapshot.rules)
            case "scores":
                last = round_result(self.snapshot.results[-1], self.snapshot) if self.snapshot.results else []
                self.page = [*scores_page(self.snapshot, self.width), *last]
            case "log":
                self.page = [line.text for line in self.history[-LOG_LINES:]]
            case "leave":
                if not self.snapshot.view:
                    raise Mistake("Nothing is dealt yet, so there is no turn to leave. Type quit to close the table.")
                self.connection.send(self.connection.client.leave)
                self.refresh()
            case "back":
                if not self.connection.is_paused and not self.snapshot.is_away:
                    raise Mistake("You are not away.")
                self.connection.send(self.connection.client.come_back)
                self.refresh()
                self._say("Welcome back.")
            case "quit":
                self.has_quit = True

    def _my_turn(self) -> Turn:
        if self.connection.is_paused or self.snapshot.is_away:
            raise Mistake("You are away. Type back to play again.")
        if not self.turn:
            raise Mistake("The cards are not dealt yet.")
        if not self.snapshot.is_my_turn:
            raise Mistake(f"It is not your turn: {self.snapshot.name(self.turn.view.turn)} is to play.")
        return self.turn

    def _move(self, command: Command, turn: Turn) -> None:
        verb, cards = command.verb, command.cards
        match verb:
            case "hint":
                self._hint = blind_1(turn.view)
                afresh = ", in place of this turn's steps" if len(self._turns) > 1 else ""
                self._say(f"Hint{afresh}: {move_text(self._hint)}. Type ok to do that.")
            case "ok":
                if not self._hint:
                    raise Mistake("There is no hint to accept. Type hint for one, or discard to end your turn.")
                self._send(self._hint)
            case "draw":
                if turn.take:
                    raise Mistake("You have taken the discard. Type clear to put it back, and then draw.")
                self._send(Draw())
            case "take":
                self._take(turn, cards)
            case "discard":
                if len(cards) != 1:
                    raise Mistake(f"Name one card, as in: discard {typed(turn.hand[0])}")
                self._send(turn.play(cards[0]))
            case _:
                self._lay(command, turn)

    def _take(self, turn: Turn, cards: Sequence[str]) -> None:
        """Cards named with it are laid with the discard."""
        taken = turn if turn.take else Turn(turn.view, take=True)
        top = turn.view.discards[-1]
        if len(cards) > 1:
            cards = cards if top in cards else [*cards, top]
            taken.check_can_lay(cards)
            self._offer(taken, ways_to_lay(taken, cards, "meld"))
        elif cards and cards[0] != top:
            raise Mistake(f"Only the top discard, {shown(top)}, can be taken.")
        else:
            self._keep(taken)
            self._say(f"You took {shown(top)}. Nobody sees that until you discard, and undo puts it back.")

    def _lay(self, command: Command, turn: Turn) -> None:
        verb, cards = command.verb, command.cards
        if verb == "swap":
            if not turn.view.rules.joker_swap:
                raise Mistake("Not allowed: this table's rules do not let a joker be swapped.")
            cards = tuple(card for card in cards if card != JOKER)
        if not cards or (verb == "swap" and len(cards) > 1):
            example = {"add": "add 8h, or add 8h to 2", "swap": "swap 8h", "run": "run 7s 8s 9s"}
            raise Mistake(f"Name the cards, as in: {example.get(verb, f'{verb} 7s 7h 7d')}")
        if verb == "meld" and len(cards) == 1 and command.number is None:
            raise Mistake(f"Say what to do with it: discard {typed(cards[0])}, or add {typed(cards[0])}.")
        turn.check_can_lay(cards)
        if verb == "swap":
            self._offer(turn, ways_to_swap(turn, cards[0], command.number))
        elif verb == "add" or (len(cards) < 3 and command.number is not None):
            self._offer(turn, ways_to_add(turn, cards, command.number, command.end))
        else:
            self._offer(turn, ways_to_lay(turn, cards, verb))

    def _offer(self, turn: Turn, choices: list[Choice]) -> None:
        if len(choices) == 1:
            after = choices[0].turn
            self._keep(after)
            self._say(f"You {', '.join(steps_text(after.steps[len(turn.steps) :], past=True))}.")
        elif len(choices) > MOST_CHOICES:
            raise Mistake("That fits in many places. Put the meld's number after it, as in: add jk to 2")
        else:
            self._keep(turn)
            self.choices = choices
            self._say("")

    def _answer(self, command: Command) -> None:
        if not self.choices:
            raise Mistake("Nothing was asked. Type help to see the commands.")
        if not command.number or command.number > len(self.choices):
            raise Mistake(f"Type a number from 1 to {len(self.choices)}, or undo.")
        self._offer(self._my_turn(), [self.choices[command.number - 1]])

    def _keep(self, turn: Turn) -> None:
        self.choices, self._hint = [], None
        if turn is not self.turn:
            self._turns.append(turn)

    def _undo(self, *, everything: bool) -> None:
        if not self.choices and len(self._turns) < 2:
            raise Mistake("There is nothing to undo. A draw or a discard cannot be taken back.")
        if everything:
            del self._turns[1:]
        elif not self.choices:
            self._turns.pop()
        self.choices = []
        self._say("Taken back.")

    def _send(self, move: Move) -> None:
        before = self.snapshot
        self.connection.send(lambda: self.connection.client.move(move))
        self.refresh()
        view = self.snapshot.view
        if not isinstance(move, Draw):
            self.is_result_fresh = len(self.snapshot.results) > len(before.results)
        elif before.view and view and self.snapshot.is_my_turn:
            drawn = [card for card in view.hand if view.hand.count(card) > before.view.hand.count(card)]
            self._say(f"You drew {shown(drawn[0])}." if drawn else "")

    def _say(self, message: str, *, is_refusal: bool = False) -> None:
        self.message, self.is_refusal = message, is_refusal
