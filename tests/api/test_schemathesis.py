"""Schemathesis finds no server error and no departure from the OpenAPI document."""

import subprocess
from pathlib import Path

from tests.api.guests import hosting
from tests.api.plain import Api, ok
from tests.support.deals import table
from tests.support.server import COMMAND, Server

OPTIONS = ["--checks=all", "--seed=1", "--max-examples=15", "--phases=coverage,fuzzing", "--generation-database=none"]
CONFIG = """
# JSON Schema cannot say that a signature is good, an anchor fresh or a seat free, so a request that fits it
# may rightly be refused as 401, 403 or 409. A 400 or a 422 would be a departure.
[checks.positive_data_acceptance]
expected-statuses = ["2xx", "401", "403", "404", "409"]

[[operations]]
include-path = "/v1/games/{{game}}/events"
parameters = {{ "path.game" = "{playing.game}" }}
headers = {{ Authorization = "{playing_pass}" }}

# Of a game that is over, or each generated `wait` would really be waited.
[[operations]]
include-path = ["/v1/games/{{game}}/view", "/v1/games/{{game}}/stream", "/v1/games/{{game}}/follow"]
parameters = {{ "path.game" = "{over.game}" }}
headers = {{ Authorization = "{over_pass}" }}

# Nor can it say that this store gave a cursor.
[[operations]]
include-path = ["/v1/games", "/v1/feed"]
checks.positive_data_acceptance.expected-statuses = ["2xx", "401", "410"]

# Nor that a secret opens its commitment, a card is in the deck, or the hands and the accounts fit the table.
[[operations]]
include-tag = "dealer"
parameters = {{ "path.game" = "{deal[game]}" }}
headers = {{ Authorization = "Dealer {deal[pass]}" }}

[[operations]]
include-path = ["/v1/deals", "/v1/deals/{{game}}/reveal", "/v1/deals/{{game}}/reshuffle", "/v1/games/{{game}}/accounts"]
checks.positive_data_acceptance.expected-statuses = ["2xx", "401", "404", "409", "422"]

[[operations]]
include-tag = "guest"
parameters = {{ "path.lobby" = "{guest.lobby}" }}
headers = {{ Authorization = "Guest {guest.secret}" }}

[[operations]]
exclude-tag = ["seat", "dealer", "guest"]
parameters = {{ "path.game" = "{waiting}" }}
headers = {{ Authorization = "Bearer {token}" }}
"""


def test_generated_requests(tmp_path):
    with Server(tmp_path / "data", options=["--rate", "0", "--open-tables", "--tables-per-address", "1000"]) as server:
        api = Api(server)
        playing, over, waiting = api.playing(), api.playing(), api.open(computers=[])["game"]
        api.abort(over.game)
        passes = {"playing_pass": playing.ticket(), "over_pass": over.ticket()}
        deal = ok(api.operator("POST", "/v1/deals", json=table([None, None])))
        games = {"deal": deal, "playing": playing, "over": over, "waiting": waiting}
        config = CONFIG.format(**games, guest=hosting(api), token=server.token, **passes)
        (tmp_path / "schemathesis.toml").write_text(config)
        call = [COMMAND.with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--no-color", *OPTIONS]
        hooks = Path(__file__).with_name("schemathesis_hooks.py")
        env = server.env | {"NO_PROXY": "127.0.0.1", "SCHEMATHESIS_HOOKS": str(hooks)}
        result = subprocess.run(call, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout[-9000:] + result.stderr
        for route, status in [
            ("seat.view", 200),
            ("seat.stream", 200),
            ("seat.send_event", 409),
            ("operator.abort", 409),
            ("operator.create_deal", 201),
            ("dealer.abort", 200),
            ("guest.open_lobby", 201),
            ("guest.look", 200),
        ]:
            assert api.metric(f'fairdeal_requests_total{{route="{route}",status="{status}"}}'), "it never got in"
