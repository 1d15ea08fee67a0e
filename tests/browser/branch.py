"""The demo's bank in a branch office: people sign in with an identity provider, and finance approves payments."""

import os
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from agui_server import Approval, Jwt, Limits, Oidc, Server
from agui_server.core.base.errors import ModelError
from agui_server.demo import Ledger, bank_agent
from agui_server.demo.rules import RuleBasedModel
from tests.support.openid import CLIENT

ISSUER = {"issuer": "https://id.example", "audience": "bank"}


class Brittle(RuleBasedModel):
    """Fails for as long as the file `outage` exists."""

    async def stream(self, request):
        if (Path(os.environ["BRANCH_FOLDER"]) / "outage").exists():
            raise ModelError("The model is down.")
        async for delta in super().stream(request):
            yield delta


def app():
    return bank(auth=Jwt(jwks_url=os.environ["BRANCH_KEYS"], **ISSUER))


def with_openid():
    return bank(auth=Oidc(issuer=os.environ["BRANCH_ISSUER"], **CLIENT), public_url=os.environ["BRANCH_URL"])


def bank(**options):
    ledger = Ledger(Path(os.environ["BRANCH_FOLDER"]) / "bank.db")
    ledger.create()
    rule = Approval("pay*", role="finance", expires=timedelta(hours=8))
    agent = replace(
        bank_agent(Brittle(pause=0)),
        middleware=[rule],
        direct_calls=True,
        limits=Limits(runs_per_minute=1000),
    )
    return Server([agent], deps=ledger, **options)
