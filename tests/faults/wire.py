"""Single requests to a test's server, with none of the client's checks or retries."""

import json
import time

from tests.client.mock import Request, forward


def ask(server, path, body=None, authorization=None):
    """The status and the body's bytes."""
    headers = {"Content-Type": "application/json", **({"Authorization": authorization} if authorization else {})}
    data = b"" if body is None else json.dumps(body).encode()
    answer = forward(server.url, Request("GET" if body is None else "POST", path, headers, data))
    return answer.status, answer.body


def as_seat(server, player, route, body=None, *, now=None):
    """The status and the document. `now` is the server's time, if that is not the true one."""
    authorization = player.authorization((now or round(1000 * time.time())) + 600_000)
    status, answer = ask(server, f"/v1/games/{player.game}/{route}", body, authorization)
    return status, json.loads(answer)


def is_healthy(server):
    return ask(server, "/healthz")[0] == 200


def metrics(server):
    return ask(server, "/metrics", authorization=f"Bearer {server.token}")[1].decode()


def held_views(server):
    return sum(float(line.split()[-1]) for line in metrics(server).splitlines() if "held" in line and line[0] != "#")
