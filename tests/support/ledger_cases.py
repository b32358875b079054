"""Writes the ledger's conformance cases named `more-…`: `python -m tests.support.ledger_cases`.

What a verifier must say follows from how the case was made: none is asked.
"""

from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from fairdeal import OperatorKey
from fairdeal.core import Json, event_hash, file_bytes, signer_of
from tests.support.conformance import CONFORMANCE, publish
from tests.support.deals import notes
from tests.support.forgery import forked, resealed
from tests.support.fork_cases import KEY, STRANGER, Case, small_deal, small_game
from tests.support.ledger_proofs import proofs_of, texts
from tests.support.witness import Cosigner

PREFIX = "more-"
WITNESS, SECOND = Cosigner(), Cosigner("witness.example/w2")
DEAL = resealed(small_deal(), KEY)
PROOFS = proofs_of(DEAL, [KEY])
SIGNED = PROOFS["locked"].signed
TEXT, (OWN,) = SIGNED.checkpoint.text, SIGNED.signatures
GROUP_ORDER = 2**252 + 27742317777372353535851937790883648493


def _case(
    name: str,
    about: str,
    file: Json,
    ledger: str | None,
    verdict: str = "deal_verified",
    *codes: str,
    keys: Sequence[OperatorKey] = (KEY,),
    witnesses: Sequence[Cosigner] = (),
) -> Case:
    path = f"files/{PREFIX}{name}.json"
    expect = {"verdict": verdict, "findings": [{"code": code} for code in codes], "ledger": ledger}
    case = {"name": PREFIX + name, "about": about, "record": path, "keys": [key.public for key in keys]}
    case |= {"receipts": None, "expect": expect, "witnesses": [witness.key for witness in witnesses]}
    return case, {path: file_bytes(file)}


def _listed(record: Json, *cosigners: Cosigner, keys: Sequence[OperatorKey] = (KEY,), **tree: Any) -> Json:
    return record | {"ledger": texts(proofs_of(record, keys, cosigners, **tree))}


def _edited(edit: Callable[[str], str]) -> Json:
    return DEAL | {"ledger": {name: edit(text) for name, text in texts(PROOFS).items()}}


def _with_lines(lines: str) -> Json:
    return _edited(lambda text: text + lines)


def _signed_as(signature: bytes) -> Json:
    return _edited(lambda text: text.replace(OWN.line, OWN._replace(data=signature).line))


def _with_spare_bit(encoded: str) -> Json:
    """The same bytes, to a decoder that does not look at the bits before the padding."""
    return _edited(lambda text: text.replace(encoded, f"{encoded[:-2]}{chr(ord(encoded[-2]) + 1)}="))


def verdict_cases() -> Iterator[Case]:
    named, unwitnessed = {"witnesses": [WITNESS]}, ("unconfirmed", "unwitnessed")
    game, begun = small_game().play().engine.record(), small_game().engine.record()
    yield _case("hand", "A whole game of Hand", _listed(game, WITNESS), "witnessed", "verified", **named)
    yield _case("hand-unwitnessed", "The same, with no cosignature", _listed(game), "listed", *unwitnessed, **named)
    in_play = ("listed", "unconfirmed", "in_progress")
    lock = begun["events"]
    by_computer = resealed([lock[0], lock[4] | {"at": lock[0]["at"]}, *lock[1:4]], KEY)
    yield _case("computer-locks", "A computer takes the last seat", _listed(by_computer), *in_play)
    early = _listed(begun)
    early["ledger"]["closed"] = "not looked at"
    yield _case("closed-early", "A game in play needs no proof of an ending", early, *in_play)
    seating = resealed(lock[:4], KEY) | {"ledger": early["ledger"]}
    yield _case("before-lock", "A copy from before the lock", seating, "unproved", "unconfirmed", "in_progress")
    last = ("unconfirmed", "in_progress", "unpinned_key", "unwitnessed")
    yield _case("last-finding", "unwitnessed comes after unpinned_key", early, "listed", *last, keys=(), **named)
    good = _listed(DEAL, WITNESS)
    unpinned = ("witnessed", "unconfirmed", "unpinned_key")
    yield _case("unpinned", "A witness does not stand in for the operator's key", good, *unpinned, keys=(), **named)

    twice = _listed(resealed([*DEAL["events"], DEAL["events"][-1]], KEY), WITNESS)
    yield _case("violation", "A witness excuses no fault", twice, None, "violation", "out_of_order", **named)
    seen = notes(event_hash(DEAL["events"][0]), "0" * 32, [])
    yield _case("mismatch", "Nor notes that differ", good | {"seen": seen}, None, "mismatch", "other_secret", **named)
    fork = forked(good, resealed(small_deal(reshuffled=4), KEY))
    yield _case("fork", "Nor a second history", fork, None, "violation", "fork", **named)
    yield _case("unreadable", "No record", good | {"seal": None}, None, "unreadable", "not_a_record", **named)


def tree_cases() -> Iterator[Case]:
    for name, about, size, status in (
        ("past-32-bits", "Positions that 32 bits cannot hold", 2**32 + 3, "listed"),
        ("largest", "The largest tree", 2**53 - 1, "listed"),
        ("too-large", "A size of 2^53", 2**53, "unproved"),
    ):
        yield _case(name, about, _listed(DEAL, size=size, positions=(size // 2 + 1, size - 1)), status)
    for name, about, origin in (
        ("id-in-capitals", "An id is lower-case", "tables.example/ledger/0123456789ABCDEF"),
        ("origin-prefix", "An origin with more before the name", "my.tables.example/ledger/0123456789abcdef"),
        ("origin-dot", "The dot in a name is no wildcard", "tables-example/ledger/0123456789abcdef"),
    ):
        yield _case(name, about, _listed(DEAL, origin=origin), "unproved")


def text_cases() -> Iterator[Case]:
    stranger = "— stranger.example AAAAAAAA\n"
    yield _case("100-lines", "The most signature lines", _with_lines(stranger * 99), "listed")
    yield _case("foreign-name", "An unknown key's name need not be ASCII", _with_lines("— شاهد😀 AAAAAAAA\n"), "listed")
    for name, about, file in (
        ("101-lines", "One signature line too many", _with_lines(stranger * 100)),
        ("null", "A ledger that is null", DEAL | {"ledger": None}),
        ("array", "A ledger that is an array", DEAL | {"ledger": [*texts(PROOFS).values()]}),
        ("crlf", "Lines that end in CR LF", _edited(lambda text: text.replace("\n", "\r\n"))),
        ("no-newline", "The last line is not ended", _edited(str.rstrip)),
        ("empty-line", "An empty line after the signatures", _with_lines("\n")),
        ("no-signatures", "A checkpoint with no signature", _edited(lambda text: text.removesuffix(OWN.line))),
        ("arabic-digit", "An index in Arabic digits", _edited(lambda text: text.replace("index 7", "index ٧"))),
        ("size-zeroes", "A size with a leading zero", _edited(lambda text: text.replace("\n300\n", "\n0300\n"))),
        (
            "spare-bit-hash",
            "A hash with a spare bit set",
            _with_spare_bit(b64encode(PROOFS["locked"].hashes[0]).decode()),
        ),
        ("spare-bit-signature", "A signature with a spare bit set", _with_spare_bit(OWN.line.split()[2])),
        ("bad-extra", "An extra line is base64", _edited(lambda text: text.replace("\nindex", "\nextra ?\nindex"))),
        ("id-alone", "An unknown key's line has no signature", _with_lines("— stranger.example AAAAAA==\n")),
        ("plus-in-name", "An unknown key's name has a +", _with_lines("— a+b AAAAAAAA\n")),
        ("space-in-name", "Or a no-break space", _with_lines("— a\xa0b AAAAAAAA\n")),
        ("control-in-name", "Or a control character", _with_lines("— a\x01b AAAAAAAA\n")),
        ("half-a-character", "Or a lone surrogate", _with_lines("— a\ud800b AAAAAAAA\n")),
    ):
        yield _case(name, about, file, "unproved")


def signature_cases() -> Iterator[Case]:
    large_s = OWN.data[:32] + (int.from_bytes(OWN.data[32:], "little") + GROUP_ORDER).to_bytes(32, "little")
    yield _case("large-s", "A signature whose S is not reduced", _signed_as(large_s), "unproved")
    yield _case("long-signature", "A byte after a good signature", _signed_as(OWN.data + b"x"), "unproved")
    of_more = signer_of(KEY).sign_bytes(f"x{TEXT}".encode()) + b"x"
    yield _case(
        "signature-with-text", "A signature of longer text, and then that text's start", _signed_as(of_more), "unproved"
    )
    yield _case("same-line-twice", "The operator's good line, twice", _with_lines(OWN.line), "listed")
    bad = _with_lines(OWN._replace(key_id=STRANGER.public.split("+")[1]).line)
    yield _case("bad-line-named", "A bad line of a second named key", bad, "unproved", keys=(KEY, STRANGER))
    yield _case("bad-line-unnamed", "The same line, whose key is not named", bad, "listed")

    both, spoilt = {"witnesses": [WITNESS, SECOND]}, ("unproved", "unconfirmed", "unwitnessed")
    good = WITNESS.cosign(TEXT)
    each = {"locked": PROOFS["locked"].text + good, "closed": PROOFS["closed"].text + SECOND.cosign(TEXT)}
    yield _case("a-witness-each", "Each proof has another named witness", DEAL | {"ledger": each}, "witnessed", **both)
    mixed = _with_lines(good + SECOND.cosign("other text\n"))
    yield _case("good-and-bad-witness", "One named witness's line is good, and one's bad", mixed, *spoilt, **both)
    yield _case("bad-witness-unnamed", "The same, and only the first is named", mixed, "witnessed", witnesses=[WITNESS])
    again = _with_lines(good + WITNESS.cosign("other text\n"))
    yield _case("second-cosignature", "A witness's second line is bad", again, *spoilt, **both)
    latest, too_late = (_with_lines(WITNESS.cosign(TEXT, at)) for at in (2**63 - 1, 2**63))
    yield _case("latest-time", "The latest time, which a double cannot hold", latest, "witnessed", **both)
    yield _case("too-late", "A time of 2^63", too_late, *spoilt, **both)


if __name__ == "__main__":
    publish(CONFORMANCE / "ledger", PREFIX, [*verdict_cases(), *tree_cases(), *text_cases(), *signature_cases()])
