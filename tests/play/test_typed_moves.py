"""What a typed line becomes."""

import random
import re
import secrets
from itertools import takewhile

import pytest
from rich.cells import cell_len

from fairdeal import Draw, Refused, Rules, View, blind_1
from fairdeal.hand import Table, new_meld
from fairdeal_play import local_game as local
from fairdeal_play.table.commands import Command, Mistake, read_command
from fairdeal_play.table.connection import Connection
from fairdeal_play.table.narration import rules_page
from fairdeal_play.table.screen import screen
from fairdeal_play.table.session import Session
from fairdeal_play.table.turn import Turn, ways_to_add, ways_to_lay, ways_to_swap


def holding(hand, *melds):
    """A turn that has had its draw."""
    cards = tuple(hand.split())
    return Turn(View(Rules(joker_swap=True), 0, cards, 0, False, True, 51, (False,) * 4, melds, ("3C",), 9, (8,) * 4))


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("  X 10h", Command("discard", ("TH",))),
        ("d th", Command("discard", ("TH",))),
        ("d", Command("draw")),
        ("\u200f١٠♥\ufe0f، joker,Q♡", Command("meld", ("TH", "JK", "QH"))),
        ("add ۷d to meld ٢ low", Command("add", ("7D",), 2, "low")),
        ("take the discard", Command("take")),
        ("٣", Command("answer", number=3)),
    ],
)
def test_lines_are_read_forgivingly(line, command):
    assert read_command(line) == command


@pytest.mark.parametrize(("line", "why"), [("drwa", "Did you mean draw"), ("x 11h", "not a card"), ("\x1b[2J", "x1b")])
def test_a_line_that_cannot_be_read_says_why(line, why):
    with pytest.raises(Mistake, match=why):
        read_command(line)


@pytest.mark.parametrize(
    ("cards", "kind", "ways"),
    [
        ("9H 7H 8H", "meld", ["run 7H 8H 9H"]),
        ("AS KS QS", "meld", ["run QS KS AS"]),
        ("JK 2S AS", "meld", ["run AS 2S JK"]),
        ("7S JK 7H", "meld", ["set 7S JK 7H"]),
        ("8H 9H JK", "meld", ["run JK 8H 9H", "run 8H 9H JK"]),
        ("8H 9H JK", "run", ["run 8H 9H JK"]),
        ("5S JK JK", "meld", ["set 5S JK JK", "run JK JK 5S", "run JK 5S JK", "run 5S JK JK"]),
    ],
)
def test_cards_are_arranged_in_every_way_that_is_a_meld(cards, kind, ways):
    steps = [choice.turn.steps[0] for choice in ways_to_lay(holding(f"{cards} 2C"), cards.split(), kind)]
    assert [" ".join([step["do"], *step["cards"]]) for step in steps] == ways


def test_adds_find_their_meld_end_and_order():
    turn = holding("9H JK KC", new_meld("set", ["2S", "2H", "2D"]), new_meld("run", ["5H", "6H", "7H"]))
    [choice] = ways_to_add(turn, ["9H", "JK"], None, None)
    assert choice.turn.steps == [{"do": "add", "meld": 1, "card": card, "end": "high"} for card in ("JK", "9H")]
    assert len(ways_to_add(turn, ["JK"], None, None)) == 3


def test_new_melds_go_first_unless_they_need_a_freed_joker():
    swap, nines = {"do": "swap", "meld": 0, "card": "6H"}, {"do": "set", "cards": ["9S", "9D", "JK"]}
    kings, add = {"do": "set", "cards": ["KS", "KH", "KD"]}, {"do": "add", "meld": 1, "card": "9C"}
    again = {"do": "swap", "meld": 1, "card": "9H"}
    turn = holding("6H 9S 9D 9C 9H KS KH KD 2C", new_meld("run", ["5H", "JK", "7H"]))
    turn = turn.adding(swap, nines, add, again, kings)
    assert turn.play("2C").steps == [kings, swap, nines | {"cards": ["9S", "9D", "JK", "9C"]}, again | {"meld": 2}]
    assert turn.opening_points == 30


def typed_out(turn, lines):
    for line in lines.split(", "):
        command = read_command(line)
        if command.verb == "add":
            turn = ways_to_add(turn, command.cards, command.number, command.end)[0].turn
        elif command.verb == "swap":
            turn = ways_to_swap(turn, command.cards[0], command.number)[0].turn
        else:
            turn = ways_to_lay(turn, command.cards, command.verb)[0].turn
    return turn


def sent(turn):
    """The play's steps, once a real table has accepted them, and the bar that they leave."""
    view, table = turn.view, Table(turn.view.rules, dealer=0)
    table.first_turn, table.drawn, table.melds, table.discards = False, view.drawn, view.melds, list(view.discards)
    table.play(0, play := turn.play("2C"), view.hand)
    assert sorted(table.melds) == sorted(turn.melds)
    assert table.bar == turn.opening_points + 1
    return ", ".join(" ".join(step.get("cards") or [step["do"], step["card"]]) for step in play.steps), table.bar


@pytest.mark.parametrize(
    ("hand", "lines", "steps", "bar"),
    [
        ("5H 6H 7H 7D 8D 9D TD", "5h 6h 7h, 7d 8d 9d, add td 3", "5H 6H 7H, 7D 8D 9D TD", 53),
        ("8D 9D TD JD QD KD", "td jd qd, add 9d 8d, add kd", "8D 9D TD JD QD KD", 58),
        ("9S 9H 9D 9C 5S 5H 5D", "9s 9h 9d, 5s 5h 5d, add 9c", "9S 9H 9D 9C, 5S 5H 5D", 52),
        ("TD JD QD JK AD", "td jd qd, add jk 2 high, add ad", "TD JD QD JK AD", 52),
        (
            "KS KH KD 2S 3S 4S JK JK 6S",
            "ks kh kd, 2s 3s 4s, add jk 3 low, add jk 6s 3",
            "KS KH KD, JK 2S 3S 4S JK 6S",
            52,
        ),
        ("KS KH KD KC QS QH QD 8C", "ks kh kd, qs qh qd, add 8c, add kc", "KS KH KD KC, QS QH QD, add 8C", 71),
        (
            "KS KH KD KC QS QH QD 6C",
            "ks kh kd, qs qh qd, swap 6c, add jk 3, add kc",
            "KS KH KD KC, QS QH QD, swap 6C, add JK",
            71,
        ),
    ],
)
def test_an_add_to_a_new_meld_is_sent_as_part_of_it(hand, lines, steps, bar):
    turn = holding(f"{hand} 2C 2H", new_meld("run", ["5C", "JK", "7C"]))
    assert sent(typed_out(turn, lines)) == (steps, bar)


def test_the_taken_discard_may_be_added_to_a_new_meld_and_to_no_other():
    view = holding("4C 5C 6C KS KH KD KC 2C", new_meld("run", ["4C", "5C", "6C"])).view._replace(drawn=False)
    laid = typed_out(Turn(view, take=True), "4c 5c 6c, ks kh kd kc")
    assert typed_out(laid, "add 3c 1").owes_discard
    assert not typed_out(laid, "add 3c 2").owes_discard
    assert sent(typed_out(laid, "add 3c 2")) == ("3C 4C 5C 6C, KS KH KD KC", 59)


def test_undo_takes_back_an_add_and_leaves_its_meld(home, frozen, monkeypatch):
    monkeypatch.setattr(local, "now", lambda: 4 * 10**12)
    game = local.LocalGame.resume(home, frozen.stem[:64])
    session, points = Session(Connection(game)), []
    for line in ("7c 8c 9c", "js jh jd", "add 10c", "undo", "add 10c"):
        session.enter(line)
        points.append(session.turn.opening_points)
    session.enter("x kh")
    game.close()
    assert points == [24, 54, 64, 54, 64]
    assert ("You opened with 64: the bar is now 65.", "news") in session.history


@pytest.mark.parametrize("width", [40, 80])
def test_every_word_of_a_page_can_be_reached_with_enter(home, frozen, width):
    game = local.LocalGame.resume(home, frozen.stem[:64])
    session, read = Session(Connection(game)), []
    session.enter("rules")
    while body := list(takewhile(lambda line: not line.style, screen(session, width, 23)[1:])):
        read += body
        session.enter("")
        if "Last moves" in str(screen(session, width, 23)):
            break
    game.close()
    text = " ".join(" ".join(line.text for line in read).split())
    assert text == " ".join(" ".join(rules_page(game.player.rules)).split())
    assert all(words in text for words in ("take the top discard", "stock runs out", "blocked"))


@pytest.mark.parametrize(
    ("cards", "why"),
    [
        ("7S 7H 7D", "one card must be kept back"),
        ("7S 7H 7C", "7C is not in the hand"),
        ("7S 7S 7D", "7S is used more times"),
    ],
)
def test_the_librarys_reason_is_not_hidden_behind_a_search_for_melds(cards, why):
    def lay(turn):
        turn.check_can_lay(cards.split())
        ways_to_lay(turn, cards.split(), "meld")

    with pytest.raises(Refused, match=why):
        lay(holding("7S 7H 7D"))


def test_a_whole_game_can_be_typed_step_by_step_on_a_screen_that_fits(home, monkeypatch):
    chance = random.Random(1)
    monkeypatch.setattr(secrets, "token_bytes", chance.randbytes)
    monkeypatch.setattr(local, "now", lambda: 0)
    game = local.LocalGame.new(home, Rules(rounds=3, joker_swap=True, turn_seconds=0), name="South", phrase="")
    session = Session(Connection(game))

    def enter(*words):
        session.enter(" ".join(map(str, words)))
        assert not session.is_refusal, (words, session.message)
        for width in (40, 80):
            lines = screen(session, width, 23)
            assert len(lines) == 23
            assert lines[0].style == "heading"
            assert max(cell_len(line.text) for line in lines) <= width
        if session.is_result_fresh:
            number = len(session.snapshot.results)
            text = "\n".join(line.text for line in lines)
            assert f"dealt round {number + 1}" not in text[: text.index(f"Round {number}: ")]

    for page in ("help", "rules", "scores", "log"):
        enter(page)
    while not session.is_over:
        move = blind_1(game.player.view())
        if isinstance(move, Draw):
            enter("draw")
            continue
        if move.take:
            enter("take")
        for step in move.steps:
            if "cards" not in step:
                enter(step["do"], step["card"], step["meld"] + 1, step.get("end", ""))
                continue
            enter(*chance.sample(step["cards"], len(step["cards"])))
            for number, choice in enumerate(session.choices, 1):
                way = choice.turn.steps[-1]
                if way == step or way["do"] == step["do"] == "set":
                    enter(number)
        enter("discard", move.discard)
    game.close()
    assert game.player.verify()
    sums = [
        re.search(r"\+(\d+): .* = ([\d+]+)(, doubled)?$", text) for text, style in session.history if style == "sum"
    ]
    assert len(sums) == 9
    assert {int(found[1]) / sum(map(int, found[2].split("+"))) / (1 + bool(found[3])) for found in sums if found} == {1}


def test_the_local_clock_ends_turns_and_stands_still_while_paused(home, frozen, monkeypatch):
    clock = [4_000_000_000_000]
    monkeypatch.setattr(local, "now", lambda: clock[0])
    game = local.LocalGame.resume(home, frozen.stem[:64])
    session = Session(Connection(game))
    assert game.seconds_left == 10
    for _ in range(3):
        clock[0] += 10_000
        game.wait(0)
    session.refresh()
    assert [event["type"] for event in session.snapshot.events].count("timeout") == 2
    assert "time ran out" in session.message
    assert game.seconds_left is None
    session.enter("back")
    assert game.seconds_left == 10
    game.close()
