"""What approvals hold in the server while they wait: nothing but rows."""

import asyncio
from collections.abc import AsyncIterator

from benchmarks.harness import Client, Figure, Process, at_most, mock_model, server
from benchmarks.harness.client import payment


async def measure(quick: bool) -> AsyncIterator[Figure]:
    warm_up, count = (20, 40) if quick else (1_000, 10_000)
    async with mock_model() as model, server(model) as served:
        # Caches and pools fill with the first runs, whatever those leave open.
        await _open(served, "warm", warm_up)
        before = await _held(served, model)
        asked = await _open(served, "open", count)
        after = await _held(served, model)
        for name, unit, limit in (
            ("Tasks", "", 0),
            ("Sockets", "", 0),
            ("Objects", "", count / 20),
            ("Memory", "MB", 10),
        ):
            yield Figure(
                f"{name} gained with {count:,} more open approvals", after[name] - before[name], unit, limit
            )
        thread, interrupt, paid = asked[0]
        async with Client(served.url) as client:
            events = await client.stream(
                f"/threads/{thread}/resume", {"interruptId": interrupt, "approved": True}
            )
        if not any(event.get("content") == paid for event in events):
            raise RuntimeError("The oldest approval did not run its call.")


async def _open(served: Process, prefix: str, count: int) -> list[tuple[str, str, str]]:
    """Each approval's thread and id, and the result that its call would have."""

    async def one(thread: str) -> tuple[str, str, str]:
        order, paid = payment()
        (interrupt,) = (await client.order(thread, order))[-1]["outcome"]["interrupts"]
        return thread, interrupt["id"], paid

    async with Client(served.url) as client:
        return await at_most(20, (one(f"{prefix}-{n}") for n in range(count)))


async def _held(served: Process, model: Process) -> dict[str, float]:
    """The pool of connections to the model is left out: it follows how many runs were live at once."""
    await asyncio.sleep(1)
    sockets = [
        each
        for each in served.os.net_connections()
        if not (each.raddr and model.url.endswith(f":{each.raddr[1]}"))
    ]
    probed = await served.probe()
    return {
        "Tasks": probed["tasks"],
        "Sockets": len(sockets),
        "Objects": probed["objects"],
        "Memory": served.megabytes(),
    }
