"""The calls that a studio's game server makes for one deal on a fairdeal server."""

from collections.abc import Sequence
from typing import Any

from fairdeal.client.http import Service, answer
from fairdeal.core import Json, Untrusted
from fairdeal.core.shapes import HASH, Shape, array
from fairdeal.deal.events import CARD, MOST_CARDS, MOST_SEATS
from fairdeal.dealer import Deal, as_list

_CARDS = array(CARD, 0, MOST_CARDS)


class RemoteDealer:
    """The calls of a `Dealer`, from `OperatorClient.open_deal` or `resume_deal`. Each is retried, since that is safe.

    Store `game` and `dealer_pass` to carry on after a restart. The pass shows live cards, so no app may have it.
    A refused call raises `ServiceError`, and has changed nothing.
    """

    def __init__(self, service: Service, game: str, dealer_pass: str) -> None:
        if not HASH.fits(dealer_pass):
            raise ValueError("a deal's pass is the 64 hex digits that opening it gave")
        self._service = service
        self.game = game
        self.dealer_pass = dealer_pass

    def __repr__(self) -> str:
        return f"<RemoteDealer of {self.game}>"

    def reveal(self, secrets: Sequence[str | None]) -> None:
        """Give each seat's secret, or None where it has no commitment."""
        self._call("reveal", secrets=as_list(secrets))

    def deal(self, round: int) -> Deal:
        """The cards of a round, counted from 1. It first closes the round before, if that is open."""
        dealt = self._call("deal", round=round)
        return Deal(_member(dealt, "hands", array(_CARDS, 1, MOST_SEATS)), _member(dealt, "stock", _CARDS))

    def reshuffle(self, round: int, k: int, cards: Sequence[str]) -> list[str]:
        """The round's `k`th new stock, counted from 1. The list of `cards` becomes public at once."""
        return list(_member(self._call("reshuffle", round=round, k=k, cards=as_list(cards)), "stock", _CARDS))

    def close(self, round: int) -> None:
        """The round is over, and all its cards become public."""
        self._call("close", round=round)

    def end(self) -> None:
        """The game is over. It first closes an open round."""
        self._call("end")

    def abort(self, reason: str) -> None:
        """Stop early. The reason and every seed become public."""
        self._call("abort", reason=reason)

    def record(self) -> bytes:
        """The record so far, as a file's bytes."""
        return self._service.record(self.game)

    def _call(self, route: str, **body: Any) -> Json:
        sent = {"Authorization": f"Dealer {self.dealer_pass}"}
        return answer(self._service.request(f"/v1/deals/{self.game}/{route}", body, headers=sent.copy))


def _member(document: Json, name: str, shape: Shape) -> Any:
    if not shape.fits(document.get(name)):
        raise Untrusted("not_a_record", "not_an_answer")
    return document[name]
