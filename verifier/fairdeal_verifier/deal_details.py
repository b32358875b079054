"""Works out what `--round` and `--derive` show of a deal. Both use revealed seeds alone, and never an app's notes."""

from dataclasses import asdict
from itertools import chain

from fairdeal.core import Json
from fairdeal.verification import Pass
from fairdeal.verification.deal import DealExamination
from fairdeal_verifier.derivation import first_swaps, hashed, hashed_bytes, stream


def why_unavailable(case: DealExamination, round: int) -> str | None:
    if Pass.PROTOCOL not in case.passed:
        return "checking stopped before any cards were worked out"
    if round > case.log.dealt:
        return "it was never dealt" if case.log.is_closed else "it is not yet dealt in this copy"
    if round > len(case.rounds):
        return "it is still being played in this copy, and its cards stay secret until it is closed"
    return None


def round_detail(case: DealExamination, round: int) -> Json:
    return asdict(case.rounds[round - 1])


def derivation(case: DealExamination, round: int) -> Json:
    """As for a game, with a stream for each reshuffle too."""
    log, seed, dealt = case.log, case.log.seeds[round - 1], case.rounds[round - 1]
    steps = [
        hashed("deal", "event", log.opening),
        hashed("round_commitment", "round-seed", [round, seed]),
        *(
            hashed_bytes("secret", secret.encode()) | {"seat": seat}
            for seat, secret in enumerate(log.secrets)
            if secret is not None
        ),
        hashed("deal_entropy", "deal-entropy", [log.game, log.secrets]),
        stream(seed, log.entropy, round),
    ]
    reshuffles = [
        {
            "k": k,
            "cards": cards,
            "step": stream(seed, log.entropy, round, k),
            "swaps": first_swaps(seed, log.entropy, round, len(cards), k),
            "stock": dealt.stocks[k],
        }
        for k, cards in enumerate(log.reshuffled[round - 1], 1)
    ]
    deck = [*chain(*dealt.hands), *dealt.stocks[0]]
    swaps = first_swaps(seed, log.entropy, round, len(deck))
    return {"round": round, "seed": seed, "steps": steps, "swaps": swaps, "deck": deck, "reshuffles": reshuffles}
