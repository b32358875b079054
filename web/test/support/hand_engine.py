"""Makes the calls of each game in its input on the Python engine, and writes what came of them."""

import json
import sys

import fairdeal

for game in json.load(sys.stdin):
    key = fairdeal.OperatorKey(game["name"], bytes.fromhex(game["secret"]))
    engine, refusals = fairdeal.Engine(key, game["seeds"]), []
    for method, arguments, now in game["calls"]:
        given = [fairdeal.Rules.from_dict(arguments[0])] if method == "open" else arguments
        try:
            engine.commit(getattr(engine, method)(*given, now=now))
        except fairdeal.Refused as refusal:
            refusals.append([refusal.code, refusal.reason])
    print(json.dumps({"view": engine.view(0), "refusals": refusals}))
