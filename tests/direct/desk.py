"""An agent without a model, named `ops`, and the office's people."""

from agui_client import Client
from agui_server import Agent, ApiKeys, Limits, User
from tests.access.office import ROLES, Office, key_of
from tests.support.server import _NO_AUTHORITIES, new_id, until
from tests.support.tools import paying

UNLIMITED = Limits(runs_per_minute=10**6, agent_runs_per_minute=10**6)
ELSEWHERE = {"acme-ana": User("ana", tenant="acme"), "acme-olga": User("olga", ["operator"], tenant="acme")}


class Desk(Office):
    async def open(self, approval=True, *, server=None, tools=(), gate=None, **options):
        tools = [paying(self.paid, gate, approval=approval), *tools]
        agent = Agent("ops", tools=tools, **{"caller_tools": ["deploy*"], "limits": UNLIMITED} | options)
        people = {name: User(name, roles) for name, roles in ROLES.items()} | ELSEWHERE
        auth = ApiKeys({key_of(name): user for name, user in people.items()})
        self.stranger = await self.serve.agents([agent], **{"auth": auth} | (server or {}))
        self._clients = {}
        return self

    def client(self, name="ana", **options):
        """The Python client, as one of the people."""
        client = Client(
            self.serve.url, token=key_of(name), trust_env=False, verify=_NO_AUTHORITIES, **options
        )
        self.serve.stack.push_async_callback(client.aclose)
        return client

    async def post(self, tool="pay", args=None, *, key=None, by=None, **more):
        body = {"tool": tool, "args": {"cents": 5} if args is None else args, **more}
        headers = {"Idempotency-Key": key or new_id()}
        return await (by or self.ana).post("/agents/ops/calls", json=body, headers=headers)

    async def propose(self, *args, **options):
        """The call, once the server has done what it can."""
        call = (await self.post(*args, **options)).raise_for_status().json()
        return await self.once(
            call, lambda now: now["status"] not in ("proposed", "started"), options.get("by")
        )

    async def read(self, call, by=None, **params):
        return (await (by or self.ana).get(f"/calls/{call['id']}", params=params)).raise_for_status().json()

    async def once(self, call, holds, by=None):
        async def look():
            return holds(now := await self.read(call, by)) and now

        return await until(look)

    async def in_doubt(self, call):
        return await self.once(call, lambda now: now["status"] == "unknown" and "interruptId" in now)

    async def answer(self, call, by=None, **payload):
        return await (by or self.olga).post(f"/interrupts/{call['interruptId']}", json=payload)

    async def decided(self, call, by=None, **payload):
        (await self.answer(call, by, **payload)).raise_for_status()
        return await self.read(call, wait=60)

    async def item(self, call):
        return (await self.olga.get(f"/interrupts/{call['interruptId']}")).raise_for_status().json()

    async def waiting(self, count=1):
        """The operator's inbox, once it holds this many."""

        async def look():
            items = (await self.olga.get("/interrupts")).json()["items"]
            return len(items) == count and [items]

        return (await until(look))[0]

    async def act(self, call, action, by=None, key=None, **body):
        headers = {"Idempotency-Key": key} if key else {}
        return await (by or self.ana).post(f"/calls/{call['id']}/{action}", json=body, headers=headers)

    async def ready(self, **args):
        return await self.decided(await self.propose("deploy", args), approved=True)
