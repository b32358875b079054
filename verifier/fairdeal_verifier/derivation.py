"""The way from the commitments and seeds to a revealed round's deck, with shell commands that check it."""

from itertools import chain, islice
from string import ascii_letters, digits

from fairdeal import DECK
from fairdeal.protocol.commitments import entropy_input
from fairdeal.protocol.encoding import Json, digest, encode
from fairdeal.protocol.shuffling import blocks
from fairdeal.verification.passes import Examination
from fairdeal_verifier.rounds import dealer_of, deck_of

BYTES_SHOWN = 6

_PLAIN = frozenset((ascii_letters + digits + ' "+,-./:[]{}_').encode())
"""Bytes that mean nothing to a shell inside single quotes, nor to printf."""


def derivation(case: Examination, round: int) -> Json:
    """Each step has a `command`, and the `result` in hex that the command prints."""
    log, events, seed = case.log, case.record.events, case.log.seeds[round - 1]
    reveals = [log.reveals[seat] for seat in sorted(log.reveals)]
    assert log.lock
    steps = [
        _hashed("game", "event", events[0]),
        _hashed("round_commitment", "round-seed", [round, seed]),
        *(
            _hashed("player_commitment", "player-seed", [log.game, shown["seat"], shown["seed"], shown["phrase"]])
            | {"seat": shown["seat"], "phrase": shown["phrase"]}
            for shown in reveals
        ),
        _hashed("lock", "event", events[4]),
        _hashed("entropy", "entropy", entropy_input(log.lock, reveals)),
        {
            "step": "stream",
            "command": f"{_printf(encode('shuffle', [log.entropy, round, 0, 0]))} | "
            f"openssl dgst -sha512 -mac HMAC -macopt hexkey:{seed}",
            "result": next(blocks(seed, log.entropy, round, 0)).hex(),
        },
    ]
    return {
        "round": round,
        "seed": seed,
        "steps": steps,
        "swaps": _first_swaps(seed, log.entropy, round),
        "deck": deck_of(case, round),
        "dealer": dealer_of(case, round),
    }


def _hashed(step: str, tag: str, value: object) -> Json:
    return {"step": step, "command": f"{_printf(encode(tag, value))} | sha256sum", "result": digest(tag, value)}


def _printf(data: bytes) -> str:
    """A command in plain ASCII that prints exactly these bytes, whatever a name or a phrase put among them."""
    spelled = (chr(byte) if byte in _PLAIN else "\\n" if byte == ord("\n") else f"\\{byte:03o}" for byte in data)
    return f"printf '{''.join(spelled)}'"


def _first_swaps(seed: str, entropy: str, round: int) -> list[Json]:
    """What the stream's first bytes do. `other` is None for a byte that is thrown away."""
    swaps, position = [], len(DECK) - 1
    for byte in islice(chain.from_iterable(blocks(seed, entropy, round, 0)), BYTES_SHOWN):
        kept = byte < 256 - 256 % (position + 1)
        swaps.append({"byte": byte, "position": position, "other": byte % (position + 1) if kept else None})
        position -= kept
    return swaps
