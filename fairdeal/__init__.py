"""Deal, record and verify whole games of Hand Saudi.

The names in `__all__` are the library. Every module beneath this one is private, and may change in any release.
"""

from fairdeal.client.client import Client
from fairdeal.client.errors import ServiceError
from fairdeal.client.invite import Invite
from fairdeal.client.operator import OperatorClient
from fairdeal.client.player import Player
from fairdeal.engine.engine import Engine
from fairdeal.engine.proposal import Proposal
from fairdeal.faults import Refused, Untrusted
from fairdeal.game.results import RoundResult
from fairdeal.hand.blind1 import blind_1
from fairdeal.hand.cards import DECK
from fairdeal.hand.melds import Meld
from fairdeal.hand.moves import Draw, Move, Play
from fairdeal.hand.policies import register_policy
from fairdeal.hand.rules import Rules
from fairdeal.hand.view import View
from fairdeal.keyfiles import load_operator_key, save_operator_key
from fairdeal.protocol.keys import OperatorKey
from fairdeal.protocol.shuffling import shuffle
from fairdeal.randomness import new_operator_key, new_seeds
from fairdeal.verification.report import Finding, Note, Report, Seat
from fairdeal.verification.verifier import verify

__all__ = [
    "DECK",
    "Client",
    "Draw",
    "Engine",
    "Finding",
    "Invite",
    "Meld",
    "Move",
    "Note",
    "OperatorClient",
    "OperatorKey",
    "Play",
    "Player",
    "Proposal",
    "Refused",
    "Report",
    "RoundResult",
    "Rules",
    "Seat",
    "ServiceError",
    "Untrusted",
    "View",
    "blind_1",
    "load_operator_key",
    "new_operator_key",
    "new_seeds",
    "register_policy",
    "save_operator_key",
    "shuffle",
    "verify",
]
