"""A small company: people with keys and roles, and an agent that pays."""

import json

from agui_server import ApiKeys, User
from agui_server.core.responders.model import ToolResult
from agui_server.testing import ScriptedModel, call
from tests.support.tools import paying

ROLES = {
    "ana": [],
    "eve": [],
    "fay": ["finance"],
    "fred": ["finance"],
    "olga": ["operator"],
    "otto": ["operator"],
    "aud": ["auditor"],
    "mon": ["monitor"],
    "lim": ["operator", "finance", "auditor"],
}
AGENTS = {"lim": ["helper"]}
"""Those who are limited to some agents."""


TENANTS = (None, "acme", "globex", "*")
"""Each has people of the same names."""


def key_of(name, tenant=None):
    return f"a-long-test-key-of-{name}" + (f"-at-{tenant}" if tenant else "")


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def keys():
    return ApiKeys(
        {
            key_of(name, tenant): User(name, roles, AGENTS.get(name), tenant)
            for name, roles in ROLES.items()
            for tenant in TENANTS
        }
    )


def clerk(request):
    """Calls `pay` for a message such as "pay 5", and otherwise only talks."""
    last = request.messages[-1]
    if not isinstance(last, ToolResult) and last.text.startswith("pay "):
        return ["I will pay.", call("pay", cents=int(last.text.split()[1]))]
    return "Done."


def code(response):
    return response.status_code, response.json()["error"]["code"]


class Office:
    def __init__(self, serve, tenant=None):
        self.serve = serve
        self.tenant = tenant
        self.paid = []

    async def open(self, approval=True, *, server=None, model=None, tools=(), **options):
        pay = paying(self.paid, approval=approval)
        self.model = model or ScriptedModel(then=clerk)
        self.stranger = await self.serve(
            self.model, [pay, *tools], server={"auth": keys(), **(server or {})}, **options
        )
        self._clients = {}
        return self

    def at(self, tenant):
        """The people of another tenant, on the same server."""
        other = Office(self.serve, tenant)
        other.paid, other._clients = self.paid, {}
        return other

    def __getattr__(self, name):
        """The client of one of the people."""
        if name not in ROLES:
            raise AttributeError(name)
        if name not in self._clients:
            self._clients[name] = self.serve.client(headers=bearer(key_of(name, self.tenant)), verify=False)
        return self._clients[name]

    async def ask(self, cents=5, thread="t", by="ana"):
        (interrupt,) = (await getattr(self, by).say(f"pay {cents}", thread)).interrupts
        return interrupt

    async def audit(self, **filters):
        lines = (await self.olga.get("/audit/export", params=filters)).raise_for_status().text.splitlines()
        return [json.loads(line) for line in lines]


async def inbox(api, **params):
    return (await api.get("/interrupts", params=params)).raise_for_status().json()["items"]


async def decide(api, interrupt, **payload):
    return await api.post(f"/interrupts/{interrupt['id']}", json=payload)
