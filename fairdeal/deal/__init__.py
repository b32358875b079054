"""Deal proofs, for any card game: their events, their order and their cards (docs/deal.md). Private."""

from fairdeal.deal.events import DECKS, GAME, SEEN, SEEN_FORMAT, check_event, deck_name, secret_commitment
from fairdeal.deal.log import DealLog, DealtRound
