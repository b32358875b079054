"""Any bytes, as a proof, note, bundle, entry, tile's path or witness's key: `python -m tests.fuzz.ledger`."""

import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["fairdeal"]):
    from fairdeal import verify_deal
    from fairdeal.core import file_bytes, witness_bytes
    from fairdeal.inputs.files import keys_in_file
    from fairdeal.inputs.keys import WITNESS as OF_WITNESSES
    from fairdeal.inputs.text import BadInput
    from fairdeal.ledger import (
        BadLedger,
        bundle_bytes,
        entries_of,
        read_bundle,
        read_checkpoint,
        read_entry,
        read_proof,
        read_tile_path,
    )
    from tests.support.conformance import ROOT
    from tests.support.ledger_cases import DEAL, KEY, SIGNED, TEXT, WITNESS
    from tests.support.ledger_proofs import proofs_of

CORPUS = ROOT / ".venv/ledger-corpus"
GOOD = proofs_of(DEAL, [KEY], [WITNESS])
LEAVES = [entry.to_bytes() for entry in entries_of(DEAL["events"]).values()]
TEXTS = (
    GOOD["locked"].text,
    SIGNED.note,
    WITNESS.cosign(TEXT),
    "tile/1/x001/234.p/5",
    f"{WITNESS.key} https://a.example",
)


def read(data):
    text = data.decode(errors="surrogateescape")
    with suppress(BadLedger):
        assert read_checkpoint(data).note == text, "a note has two spellings"
    with suppress(BadLedger):
        assert bundle_bytes(read_bundle(data)) == data, "a bundle has two spellings"
    with suppress(BadLedger):
        assert SIGNED.cosigned(text, WITNESS.key) == GOOD["locked"].signed, "took a forged cosignature"
    with suppress(BadInput):
        assert all(map(witness_bytes, keys_in_file(data, OF_WITNESSES)))
    assert not (entry := read_entry(data)) or entry.to_bytes() == data, "an entry has two spellings"
    assert not (tile := read_tile_path(text)) or tile.path == text, "a tile has two paths"

    file = file_bytes(DEAL | {"ledger": {"locked": text, "closed": GOOD["closed"].text}})
    report = verify_deal(file, [KEY.public], witnesses=[WITNESS.key])
    assert report.verdict == ("deal_verified" if report.ledger == "witnessed" else "unconfirmed"), "a ledger accused"
    if report.ledger != "unproved":
        proof = read_proof(text)
        assert proof._replace(signed=GOOD["locked"].signed) == GOOD["locked"], "took a forged path"
        assert SIGNED.signatures[0] in proof.signed.signatures, "took a forged signature"
        assert (report.ledger == "witnessed") == (WITNESS.cosign(TEXT) in text), "misjudged a cosignature"


if __name__ == "__main__":
    CORPUS.mkdir(parents=True, exist_ok=True)
    for n, sample in enumerate([*LEAVES, bundle_bytes(LEAVES), *map(str.encode, TEXTS)]):
        (CORPUS / str(n)).write_bytes(sample)
    atheris.Setup([sys.argv[0], str(CORPUS), *sys.argv[1:]], read)
    atheris.Fuzz()
