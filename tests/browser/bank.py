"""The demo's bank behind a sign-in. Files in BANK name the key that is valid, and make the model fail."""

import os
from pathlib import Path

from agui_server import Server, User
from agui_server.core.base.errors import ModelError
from agui_server.demo import Ledger, bank_agent
from agui_server.demo.rules import RuleBasedModel


def app():
    folder = Path(os.environ["BANK"])

    class Fallible(RuleBasedModel):
        def stream(self, request):
            if (folder / "model-down").exists():
                raise ModelError("The model is down.")
            return super().stream(request)

    def sign_in(request):
        valid = request.headers.get("authorization") == f"Bearer {(folder / 'key').read_text()}"
        return User("ana") if valid else None

    ledger = Ledger(folder / "bank.db")
    ledger.create()
    return Server([bank_agent(Fallible(pause=0))], auth=sign_in, deps=ledger)
