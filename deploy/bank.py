"""What compose.yaml serves until it is given a project of yours: the example bank assistant, behind one key."""

import os
from pathlib import Path

from agui_server import ApiKeys, Server, User
from agui_server.demo import Ledger, bank_agent

ledger = Ledger(Path(os.environ["BANK_LEDGER"]))
ledger.create()

server = Server(
    [bank_agent(None)], auth=ApiKeys({os.environ["AGUI_API_KEY"]: User("admin", ["operator"])}), deps=ledger
)
