"""Well-signed forgeries, which reach passes 3 to 5: `python -m tests.fuzz.replay -max_total_time=60`."""

import sys

import atheris

with atheris.instrument_imports(include=["fairdeal"]):
    from tests.support.disorder import disorderly_game
    from tests.support.mutation import forged, sound_report

GAMES = [disorderly_game(seed) for seed in range(3)]


def replay(data):
    choices = atheris.FuzzedDataProvider(data)
    game = choices.PickValueInList(GAMES)
    report = sound_report(forged(game, lambda below: choices.ConsumeIntInRange(0, below - 1)), [game.key.public])
    if report:
        assert report.totals == tuple(map(sum, zip(*(result.points for result in report.rounds), strict=True)))
        assert len(report.rounds) == game.rules.rounds


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-len_control=0", "-max_len=64", *sys.argv[1:]], replay)
    atheris.Fuzz()
