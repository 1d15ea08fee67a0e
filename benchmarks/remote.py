"""What a remote agent's token costs the server, against a model's."""

import statistics
from collections.abc import AsyncIterator

from agui_server import Agent, Remote, Server
from benchmarks.comparison.apps.ours import UNLIMITED, pay
from benchmarks.dialects import microseconds_a_token
from benchmarks.harness import Figure, mock_model, server


def app(api_base: str) -> Server:
    remote = Remote(api_base.removesuffix("/v1") + "/agent")
    return Server([Agent("agent", remote=remote, tools=[pay], limits=UNLIMITED)])


async def measure(quick: bool) -> AsyncIterator[Figure]:
    rounds, streams, tokens = (1, 20, 25) if quick else (7, 100, 150)
    async with mock_model() as mock, server(mock) as model, server(mock, f"{__name__}:app") as remote:
        servers = {"A model": model, "A remote agent": remote}
        for served in servers.values():
            await microseconds_a_token(served, streams, 10)
        costs: dict[str, list[float]] = {name: [] for name in servers}
        for number in range(rounds):
            for name in reversed(servers) if number % 2 else servers:
                costs[name].append(await microseconds_a_token(servers[name], streams, tokens))
    for name, each in costs.items():
        yield Figure(f"{name}: CPU a token", statistics.median(each), "µs")
    ratio = statistics.median(theirs / ours for ours, theirs in zip(*costs.values(), strict=True))
    yield Figure("A remote agent's token, against a model's", ratio, "times", limit=1.0)
