"""Bytes, keys, the chain, commitments, the shuffle and the JSON parser. Knows no game and no number of seats.

Private. The project's programs import from here, and not from the modules beneath.
"""

from fairdeal.core import shapes
from fairdeal.core.chain import chain_hashes, check_round_seeds, event_hash, round_commitment
from fairdeal.core.encoding import FORMAT, LARGEST_INTEGER, Json, copied, digest, encode, file_bytes, is_value
from fairdeal.core.faults import Fault, Refused, Untrusted
from fairdeal.core.json_parser import MOST_BYTES, read_json
from fairdeal.core.keys import OperatorKey, Signer, is_signature, is_signed, operator_bytes, signer_of, witness_bytes
from fairdeal.core.shuffling import ROUND_SEED_BYTES, blocks, shuffle
