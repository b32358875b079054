"""Host a game in one process: one player against three computers, and then the proof."""

import time
from pathlib import Path

import fairdeal


def now() -> int:
    return time.time_ns() // 1_000_000


def send(request: dict[str, object]) -> None:
    engine.commit(engine.submit(request, now=now()))  # a real host stores the proposal's events before the commit
    player.receive(engine.view(player.seat, after=player.last))


key, rules = fairdeal.new_operator_key("tables.example"), fairdeal.Rules(rounds=3)
engine = fairdeal.Engine(key, fairdeal.new_seeds(rules))
engine.commit(engine.open(rules, now=now()))
for seat in (1, 2, 3):
    engine.commit(engine.seat_computer(seat, now=now()))

player = fairdeal.Player.new(engine.record(), game=engine.game, operator=key.public, seat=0, name="South", rules=rules)
send(player.join())
send(player.reveal(store=Path("player.json").write_bytes))
while not player.finished:
    send(player.move(fairdeal.blind_1(player.view())))  # or ask a person for a Draw() or a Play(...)

Path("evidence.json").write_bytes(player.evidence())
report = fairdeal.verify(player.evidence(), keys=[key.public])
print(report.verdict, report.totals)
