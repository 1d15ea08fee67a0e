"""A small agent on a real server, whose model is a mock provider."""

import json

from agui_server import tool
from tests.support.server import Tab

PAINT = {"name": "paint", "description": "Paints the page", "parameters": {"type": "object"}}


class Bank:
    def __init__(self, wire, serve):
        self.wire, self.provider, self.serve = wire, wire.provider, serve
        self.ran = ran = []

        @tool(approval=True)
        def pay(cents: int) -> str:
            """Pay."""
            ran.append(("pay", cents))
            return f"Paid {cents}"

        @tool(read_only=True)
        def balance(account: str = "main") -> str:
            """The balance."""
            ran.append(("balance", account))
            return f"The {account} account holds 100"

        self.tools = [pay, balance]

    async def open(self, *turns, tools=(), **options):
        """Start the server with these turns to come, and give a client's tab."""
        self.provider.play(turns)
        self._agent = self.wire.agent(tools=[*self.tools, *tools], **options)
        self.api = await self.serve.agents([self._agent])
        self.tab = Tab(self.api, tools=[PAINT])
        return self.tab

    async def restart(self):
        """Another server on the same database, with a model that is built anew."""
        self.api = self.tab.api = await self.serve.agents([self._agent])

    @property
    def sent(self):
        """The provider's last request, as text. The mock has checked that the provider would take it."""
        return json.dumps(self.provider.requests[-1])

    def sent_in_order(self, *texts):
        assert [self.sent.count(text) for text in texts] == [1] * len(texts), self.sent
        assert sorted(texts, key=self.sent.index) == list(texts)
