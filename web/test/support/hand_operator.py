"""An operator with no HTTP: each line of input is a seat's request, and each line of output answers it."""

import json
import sys

import fairdeal

key, rules = fairdeal.new_operator_key("for-tests-only.example"), fairdeal.Rules(rounds=3, turn_seconds=0)
engine = fairdeal.Engine(key, fairdeal.new_seeds(rules))
engine.commit(engine.open(rules, now=1))
for seat in (2, 3):
    engine.commit(engine.seat_computer(seat, now=1))
print(json.dumps({"game": engine.game, "operator": key.public, "record": engine.record()}), flush=True)

for line in sys.stdin:
    asked = json.loads(line)
    if "request" in asked:
        engine.commit(engine.submit(asked["request"], now=1))
    print(json.dumps(engine.view(asked["seat"], after=asked["after"])), flush=True)
