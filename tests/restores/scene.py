"""What the tests of restores share."""

import asyncio
import subprocess

from agui_server.testing import ScriptedModel, call
from tests.support.postgres import find_postgres

PAY = call("pay", cents=5)


def payer(asks=PAY):
    """A model that makes this call whenever it is spoken to."""
    return ScriptedModel(
        then=lambda request: "Done." if type(request.messages[-1]).__name__.startswith("Tool") else asks
    )


async def asked_anew(api, thread="t"):
    """The thread's one interrupt, which must tell of a restore."""
    (asked,) = (await api.settled(thread))["interrupts"]
    assert "The database was restored" in asked["message"]
    assert "may already have run" in asked["message"]
    assert asked["metadata"]["restoredAt"]
    return asked


async def audit(api, **filters):
    return (await api.get("/audit", params=filters)).json()["items"]


async def postgres_program(name, *args):
    await asyncio.to_thread(subprocess.run, [find_postgres() / name, *args], check=True)
