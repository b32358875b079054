"""A real server with a ledger, behind a proxy that can hide things."""

import json

from fairdeal import Invite, OperatorClient, Rules
from tests.client.mock import Answer, Mock, forward


class Front(Mock):
    """`named` answers for `/v1/ledger` and `record` for a record, if they are set. `change` alters its proofs."""

    skips_ledger = False

    def __init__(self, server):
        super().__init__(self._pass_on)
        self.server = server
        self.honest()

    def honest(self):
        self.named = self.record = self.change = None

    def invite(self):
        with OperatorClient(self.server.url, self.server.token) as backend:
            invite = backend.create_game(Rules(rounds=3, turn_seconds=0), computers=[1, 2, 3]).invites[0]
        return Invite(self.url, invite.game, 0, invite.token, invite.operator)

    def abort(self, game):
        with OperatorClient(self.server.url, self.server.token) as backend:
            backend.abort(game, "closing")

    def _pass_on(self, request):
        is_record = len(request.route) == 64
        if said := self.named if request.route == "ledger" else is_record and self.record:
            return said() if callable(said) else said
        answer = forward(self.server.url, request)
        if not (is_record and self.change and answer.status == 200):
            return answer
        record = json.loads(answer.body)
        return Answer(record | {"ledger": self.change(record.get("ledger") or {})})
