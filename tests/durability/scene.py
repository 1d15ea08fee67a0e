"""Small parts from which these tests build a situation."""

import asyncio

from agui_server import tool
from tests.support.server import until

PAINT = {"name": "paint", "description": "Paints the page", "parameters": {"type": "object"}}


class Gate:
    """A step of a script, or of a tool, that waits until the test opens it."""

    def __init__(self):
        self._open = asyncio.Event()
        self.waiting = 0

    async def __call__(self, _=None):
        self.waiting += 1
        try:
            await self._open.wait()
        finally:
            self.waiting -= 1

    def open(self):
        self._open.set()

    async def reached(self):
        await until(lambda: self.waiting)


def paying(paid, gate=None, **options):
    @tool(**options)
    async def pay(cents: int = 5) -> str:
        """Pay."""
        if gate:
            await gate()
        paid.append(cents)
        return "Paid"

    return pay


def contents(messages):
    return [message.get("content") for message in messages if message["role"] != "activity"]


def read(model, index=-1):
    """What the model was given in one of its calls."""
    return [message.text for message in model.requests[index].messages]
