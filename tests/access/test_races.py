import asyncio
import random
from collections import Counter
from datetime import timedelta

import pytest

from agui_server import Ask, Limits
from agui_server.core.base import ids
from agui_server.runtime.calls import answers
from agui_server.runtime.ops import timers
from tests.access.office import Office, decide
from tests.conftest import Servers

ENDINGS = {"approved": "succeeded", "declined": "declined", "cancelled": "cancelled", "expired": "expired"}


@pytest.mark.databases("sqlite", "postgres")
async def test_approval_raced_against_a_decline_an_expiry_and_a_cancel_has_one_outcome(
    office, database, database_kind, monkeypatch
):
    """On PostgreSQL the rivals arrive at two servers. The expiry is the clock jumping past the deadline."""
    options = {"approval": Ask(expires=timedelta(hours=1)), "limits": Limits(runs_per_minute=1000)}
    other = await office.open(**options)
    servers, ahead = Servers(database), [0]
    for module in (answers, timers):
        monkeypatch.setattr(module, "now", lambda: ids.now() + ahead[0])
    if database_kind == "postgres":
        other = await Office(servers).open(**options)
    runtimes = [each.serve.server._rt for each in (office, other)]

    async def expire():
        ahead[0] = 7_200_000
        await asyncio.gather(*map(timers.sweep_threads, runtimes))

    async def after(delay, rival):
        await asyncio.sleep(delay)
        return await rival

    chance, winners = random.Random(5), Counter()
    try:
        for cents in range(16):
            thread, ahead[0] = f"t{cents}", 0
            asked = await office.ask(cents, thread)
            rivals = [
                decide(office.ana, asked, approved=True),
                decide(other.olga, asked, approved=False),
                other.ana.post(f"/threads/{thread}/cancel"),
                expire(),
            ]
            if cents < 4:
                # Each rival wins at least once, however the machine schedules the rest.
                rivals[cents] = asyncio.ensure_future(rivals[cents])
                await rivals[cents]
            delays = [chance.random() * 0.004 for _ in range(3)] + [chance.random() * 0.03]
            yes, no, *_ = await asyncio.gather(*map(after, delays, rivals))
            assert (await office.ana.settled(thread))["status"] == "idle"

            status = (await office.ana.get(f"/interrupts/{asked['id']}")).json()["status"]
            winners[status] += 1
            assert yes.status_code == (200 if status == "approved" else 409)
            assert no.status_code == (200 if status == "declined" else 409)
            paid = office.paid + other.paid if other is not office else office.paid
            assert paid.count(cents) == (status == "approved")
            (result,) = [each for each in await office.ana.messages(thread) if each["role"] == "tool"]
            assert result["metadata"]["status"] == ENDINGS[status]
            trail = await office.audit(threadId=thread)
            ran = ["ready", "started"] if status == "approved" else []
            assert [entry["action"] for entry in trail] == [
                "proposed",
                "awaiting",
                "decision",
                *ran,
                ENDINGS[status],
            ]
            who = {"approved": "ana", "declined": "olga", "cancelled": "ana", "expired": None}[status]
            assert (trail[2]["detail"]["decision"], trail[2].get("user")) == (status, who)
    finally:
        await servers.stack.aclose()
    assert winners.keys() == ENDINGS.keys()
