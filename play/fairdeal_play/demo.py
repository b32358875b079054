"""`fairdeal demo`: plays an honest game and a deal, forges dishonest versions of them, and verifies them all."""

import json
import os
import shlex
import textwrap
from argparse import Namespace
from pathlib import Path

from fairdeal import (
    DealReport,
    Engine,
    Play,
    Player,
    Report,
    Rules,
    blind_1,
    new_operator_key,
    new_seeds,
    verify,
    verify_deal,
)
from fairdeal.core import FORMAT, Json, event_hash, file_bytes, signer_of
from fairdeal.files import write_atomically
from fairdeal.hand import JOKER, Game, Round, move_body
from fairdeal.hand.events import RECEIPTS_FORMAT, new_receipt
from fairdeal.messages import safe
from fairdeal.operator_secrets import PUBLIC_FILE
from fairdeal_play import demo_deal
from fairdeal_play.errors import CommandError
from fairdeal_play.local_game import now, open_game

RECORD, RECEIPTS = "record.json", "receipts.json"
OPERATOR = "demo.example"
SOUTH = 0
DEAL_FILES = (demo_deal.RECORD, demo_deal.SEEN, demo_deal.STACKED)


class HonestGame:
    """A whole game between a computer and three players, who check and sign as real ones do and choose as it does."""

    def __init__(self) -> None:
        self.key, self.seeds = new_operator_key(OPERATOR), new_seeds(Rules())
        self.engine = engine = open_game(self.key, self.seeds, Rules(), computers=[3])
        self.players = [
            Player.new(engine.record(), game=engine.game, operator=self.key.public, seat=seat, name=name)
            for seat, name in enumerate(["South", "East", "North"])
        ]
        while not engine.finished:
            player = next(player for player in self.players if player.due)
            if player.due == "join":
                request = player.join()
            elif player.due == "reveal":
                request = player.reveal(store=lambda saved: None)  # these players do not outlive the process
            else:
                request = player.move(blind_1(player.view()))
            engine.commit(engine.submit(request, now=now()))
            for other in self.players:
                seated = other is player or other.seated
                other.receive(engine.view(other.seat, after=other.last) if seated else engine.record())


def _edit_score(game: HonestGame) -> Json:
    record = game.engine.record()
    _first(record["events"], "score")["points"][SOUTH] -= 10
    return record


def _stack_deck(game: HonestGame) -> Json:
    """The player is shown a hand that another seat should have had. Their client keeps the receipt for it."""
    events = game.engine.record()["events"]
    deal = _first(events, "deal")
    dealt = Engine(game.key, game.seeds, events[: deal["n"] + 1])
    due = dealt.view(SOUTH)["receipt"]
    hands = game.players[SOUTH].verify().rounds[0].hands
    others = [hand for other, hand in enumerate(hands) if other not in (SOUTH, deal["dealer"])]
    worst = [*min(others, key=lambda hand: hand.count(JOKER)), *hands[SOUTH][14:]]
    shown = {name: due[name] for name in ("game", "seat", "key", "n", "head")}
    record = _sealed(game, events[: deal["n"] + 1], _abort(game, deal, scored=0))
    return record | {"receipts": [new_receipt(signer_of(game.key), **shown, hand=worst)]}


def _sign_wrong_score(game: HonestGame) -> Json:
    events = game.engine.record()["events"]
    score = events[-2]
    for figures in (score["points"], score["totals"], events[-1]["totals"]):
        figures[SOUTH] += 10
    return _sealed(game, events[:-2], *events[-2:])


def _peek(game: HonestGame) -> Json:
    """The game up to the first turn on which a look at the next seat's hand changes a computer's discard."""
    events, state = game.engine.record()["events"], Game(game.seeds)
    for event in events:
        cards = state.replay.cards
        if cards and event["type"] == "play" and "sig" not in event and not event["steps"]:
            seat = event["seat"]
            if (peeked := _safest_discard(cards, seat)).discard != event["discard"]:
                stop = _abort(game, event, scored=len(state.log.seeds))
                return _sealed(game, events[: event["n"]], event | move_body(seat, peeked), stop)
        state.apply(event)
    raise RuntimeError("the computer never had a discard to choose")


def _safest_discard(cards: Round, seat: int) -> Play:
    """The card whose rank and suit the next seat holds least."""
    theirs = "".join(cards.hands[(seat + 1) % 4])
    return Play(min(cards.hands[seat], key=lambda card: 3 * theirs.count(card[0]) + theirs.count(card[1])))


def _abort(game: HonestGame, after: Json, *, scored: int) -> Json:
    """Stopping reveals the seeds, as the round's score would have."""
    return {"at": after["at"], "type": "abort", "reason": "The demo stops here", "seeds": game.seeds[scored:]}


def _first(events: list[Json], kind: str) -> Json:
    return next(event for event in events if event["type"] == kind)


def _sealed(game: HonestGame, honest: list[Json], *forged: Json) -> Json:
    events = honest[:]
    for event in forged:
        events.append(event | {"n": len(events), "prev": event_hash(events[-1])})
    return {"format": FORMAT, "events": events, "seal": signer_of(game.key).sign("seal", event_hash(events[-1]))}


CHEATS = {
    "cheats/edited-file.json": ("Someone edits a score in the saved file", _edit_score),
    "cheats/stacked-deck.json": ("The operator stacks the deck against a player", _stack_deck),
    "cheats/wrong-score.json": ("The operator adds 10 to a player's score, and signs it", _sign_wrong_score),
    "cheats/peeking-computer.json": ("The operator's computer picks a discard by the next seat's cards", _peek),
}
"""All but the first are signed with the operator's real key."""


def demo(options: Namespace) -> int:
    """Returns 0 if the honest game and deal are verified and every cheat is caught."""
    folder: Path = options.out
    _prepare(folder)
    game = HonestGame()
    receipts = json.loads(game.players[SOUTH].evidence())["receipts"]
    files = {
        RECORD: file_bytes(game.engine.record()),
        RECEIPTS: file_bytes({"format": RECEIPTS_FORMAT, "receipts": receipts}),
        PUBLIC_FILE: f"{game.key.public}\n".encode(),
        **{name: file_bytes(forge(game)) for name, (_, forge) in CHEATS.items()},
        **demo_deal.deal_files(game.key),
    }
    for name, data in files.items():
        write_atomically(folder / name, data, mode=0o644)

    keys = (folder / PUBLIC_FILE).read_text().split()
    honest = verify((folder / RECORD).read_bytes(), keys, (folder / RECEIPTS).read_bytes())
    print("An honest game, from new keys and seeds. Three scripted players sign their moves; the fourth is a computer.")
    _print_scores(honest)
    _print_verdict(honest, "Every deal, move and score was replayed and is right, and so are South's receipts.")

    verdicts = set()
    for number, (name, (story, _)) in enumerate(CHEATS.items(), 1):
        report = verify((folder / name).read_bytes(), keys)
        print(f"\nCheat {number}: {story} ({name}).")
        _print_verdict(report, "The cheat was missed.")
        verdicts.add(report.verdict)

    deal, seen, stacked = ((folder / name).read_bytes() for name in DEAL_FILES)
    fair, unfair = verify_deal(deal, keys, seen), verify_deal(deal, keys, stacked)
    print(f"\nThe deal alone, for a studio that runs its own game: three rounds of Baloot ({demo_deal.RECORD}).")
    _print_verdict(fair, "The cards that one app saw came from a fair shuffle. Moves and scores were not checked.")
    print(f"\nCheat {len(CHEATS) + 1}: The studio swaps that player's best card for a low one ({demo_deal.STACKED}).")
    _print_verdict(unfair, "The cheat was missed.")

    print("\nCheck them yourself:")
    for names in (RECORD, RECEIPTS), (demo_deal.RECORD, demo_deal.SEEN):
        record, held, key = (safe(shlex.quote(str(folder / name))) for name in (*names, PUBLIC_FILE))
        print(f"  fairdeal-verify {record} --key {key} --receipts {held}")
    return 0 if honest and fair and verdicts <= {"tampered", "violation"} and unfair.verdict == "mismatch" else 1


def _prepare(folder: Path) -> None:
    """A folder may hold an earlier demo, which is replaced, but a real record or key is never touched."""
    names = (RECORD, RECEIPTS, PUBLIC_FILE, *CHEATS, *DEAL_FILES)
    taken = [folder / name for name in names if os.path.lexists(folder / name)]
    if taken and not _holds_a_demo(folder):
        raise CommandError(f"{taken[0]} is already there, and is not as a demo left it. Move it, or use --out.")
    for name in ("cheats", "deal"):
        (folder / name).mkdir(parents=True, exist_ok=True)


def _holds_a_demo(folder: Path) -> bool:
    """Every file that would be replaced carries, or is for, the key of an earlier demo."""
    record, receipts, public = (folder / name for name in (RECORD, RECEIPTS, PUBLIC_FILE))
    if not all(path.is_file() for path in (record, receipts, public)):
        return False
    report = verify(record.read_bytes(), receipts=receipts.read_bytes())
    signer = report.operator or ""
    is_whole = report.verdict == "unconfirmed" and public.read_bytes().strip() == signer.encode()
    if os.path.lexists(deal := folder / demo_deal.RECORD):
        is_whole &= deal.is_file() and verify_deal(deal.read_bytes()).operator == signer
    return is_whole and signer.startswith(f"{OPERATOR}+")


def _print_scores(report: Report) -> None:
    names = [f"{seat.seat} {seat.name}" for seat in report.seats]
    rows = [("Seat", names), *((f"Round {each.round}", each.points) for each in report.rounds)]
    print()
    for label, cells in [*rows, ("Total", report.totals)]:
        print(f"  {label:<8}" + "".join(f"{cell:>12}" for cell in cells))
    print()


def _print_verdict(report: Report | DealReport, if_verified: str) -> None:
    verdict = report.verdict.upper().replace("_", " ")
    message = report.findings[0].message if report.findings else if_verified
    print(textwrap.fill(f"{verdict}: {message}", 100, initial_indent="  ", subsequent_indent="  "))
