"""Any bytes, as a record and as receipts: `python -m tests.fuzz.reader -max_total_time=60`."""

import sys

import atheris

with atheris.instrument_imports(include=["fairdeal"]):
    from tests.support.conformance import CONFORMANCE
    from tests.support.mutation import sound_report

LONGEST_SAMPLE = 6000
RECORD = (CONFORMANCE / "files/only-open.json").read_bytes()


def read(data):
    assert not sound_report(data), "verified with no key named"
    assert not sound_report(RECORD, receipts=data), "verified a game that has only begun"


if __name__ == "__main__":
    samples = [str(path) for path in (CONFORMANCE / "files").iterdir() if path.stat().st_size <= LONGEST_SAMPLE]
    atheris.Setup([sys.argv[0], f"-seed_inputs={','.join(samples)}", *sys.argv[1:]], read)
    atheris.Fuzz()
