"""What the benchmarks share: a server and a mock model in processes of their own, and a checking client.

async def measure(quick):
    async with mock_model() as model, server(model) as served, Client(served.url) as client:
        before = served.cpu()
        await client.chat("thread", tokens=20)
        yield Figure("CPU a run", (served.cpu() - before) * 1000, "ms")

For agents of your own, give `server` a "module:function" that takes the model's address and returns an ASGI app.
"""

from benchmarks.harness.client import Client, at_most
from benchmarks.harness.figure import Figure
from benchmarks.harness.processes import Process, launch, mock_model, server

__all__ = ["Client", "Figure", "Process", "at_most", "launch", "mock_model", "server"]
