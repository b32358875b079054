"""Any bytes, as a record, receipts, notes or one side of a fork: `python -m tests.fuzz.reader -max_total_time=60`."""

import sys

import atheris

with atheris.instrument_imports(include=["fairdeal"]):
    from tests.support.conformance import CONFORMANCE
    from tests.support.mutation import sound_deal_report, sound_report

LONGEST_SAMPLE = 6000
RECORD = (CONFORMANCE / "files/only-open.json").read_bytes()
DEAL = (CONFORMANCE / "deal/files/mid-round.json").read_bytes()
FORK = b'{"format": "fairdeal/1 fork", "records": [%b, %b]}'


def read(data):
    assert not sound_report(data), "verified with no key named"
    assert not sound_report(RECORD, receipts=data), "verified a game that has only begun"
    assert not sound_deal_report(data), "verified a deal with no key named"
    assert sound_deal_report(DEAL, seen=data).verdict != "violation", "notes accused the operator"
    for sound, record in ((sound_report, RECORD), (sound_deal_report, DEAL)):
        report = sound(FORK % (record, data))
        assert report.verdict != "violation" or report.findings[0].code == "fork", "a fork file proved something else"
        assert not report.rounds, "a fork's report showed cards"


if __name__ == "__main__":
    samples = [str(path) for path in CONFORMANCE.glob("**/files/*") if path.stat().st_size <= LONGEST_SAMPLE]
    atheris.Setup([sys.argv[0], f"-seed_inputs={','.join(samples)}", *sys.argv[1:]], read)
    atheris.Fuzz()
