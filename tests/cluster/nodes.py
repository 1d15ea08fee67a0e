"""Servers that share this process but nothing else: each has its own connections, readers and drivers."""

import asyncio
from contextlib import AsyncExitStack

from agui_server import Agent, Cluster, Server
from tests.support.databases import sql
from tests.support.server import Api, running

NEVER = 600
"""A takeover time that no busy machine reaches. Tests bring a takeover on with `silence_workers`."""


class Nodes:
    def __init__(self, database):
        self.database = database
        self._stacks = {}

    def serve(self, model, tools=(), *, agents=None, server=None, **options):
        """Set the one agent, named `agent`, of the nodes to come; or else give their `agents`."""
        self.agents = agents or [Agent("agent", model=model, tools=tools, **options)]
        self.options = {"shutdown_grace": 0, **(server or {})}

    async def gateway(self, **settings):
        return await self._start(False, settings)

    async def worker(self, **settings):
        return await self._start(True, settings)

    async def trio(self, *args, **options):
        """Two gateways, and a worker behind them."""
        self.serve(*args, **options)
        return (await asyncio.gather(self.gateway(), self.gateway(), self.worker()))[:2]

    async def stop(self, *nodes):
        await asyncio.gather(*(self._stacks.pop(node).aclose() for node in nodes or list(self._stacks)))

    async def _start(self, worker, settings):
        cluster = Cluster(**{"takeover_after": NEVER, **settings})
        server = Server(self.agents, database=self.database, worker=worker, cluster=cluster, **self.options)
        stack = AsyncExitStack()
        api = await stack.enter_async_context(Api(await stack.enter_async_context(running(server))))
        self._stacks[api] = stack
        return api


async def silence_workers(database):
    """Make it look as if the workers that hold jobs now had been silent for an hour."""
    await sql(
        database,
        "UPDATE agui_pgqueuer SET heartbeat = heartbeat - interval '1h', created = created - interval '1h'",
    )


async def jobs(database):
    return [job for (job,) in await sql(database, "SELECT id FROM agui_pgqueuer ORDER BY id")]


async def gauges(api):
    lines = (await api.get("/metrics")).raise_for_status().text.splitlines()
    return {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines if line[0] != "#")}
