"""The tools that most tests give their agent, and a way to hold a tool or a model in mid-step."""

import asyncio

from agui_server import tool
from tests.support.server import until

PAINT = {"name": "paint", "description": "Paints the page", "parameters": {"type": "object"}}
"""A front-end tool, as a client declares it."""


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
    """A tool named `pay` that waits at `gate`, and then adds its amount to the list `paid`. `options` are `@tool`'s."""

    @tool(**options)
    async def pay(cents: int) -> str:
        """Pay."""
        if gate:
            await gate()
        paid.append(cents)
        return f"Paid {cents}"

    return pay
