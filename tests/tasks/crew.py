"""A supervisor and specialists whose goals are their scripts."""

import asyncio
import json
from collections import defaultdict

from agui_server import Agent, Context, tool
from agui_server.core.base.errors import ModelError
from agui_server.core.responders.model import ToolResult, UserMessage
from agui_server.testing import ScriptedModel, call
from agui_server.tools import BUILTIN
from tests.support.server import until


def task(name, goal="say done", *after, agent="worker"):
    return {"id": name, "agent": agent, "goal": goal, "after": list(after)}


def plan(*tasks):
    return call("delegate", tasks=list(tasks))


def nested(name, *tasks, after=()):
    return task(name, f"plan {json.dumps(tasks)}", *after)


def told(request):
    """What a supervisor has just been told, by task."""
    return {each["id"]: each for each in json.loads(request.messages[-1].text.split("\n")[-1])}


class Crew:
    """A goal is `say X`, `think X` (until gate X opens), `pay X`, `post X`, `slow X`, `ask X`, `fail` or `plan […]`.

    A specialist does it again after each message, unless that says `instead: <another goal>`.
    `first` holds the specialists' first turns, for what no goal can say.
    """

    def __init__(self, *turns, then="All done.", first=(), **options):
        self.effects = []
        self.reached = set()
        self.gates = defaultdict(asyncio.Event)
        self.boss = ScriptedModel(*turns, then=then)
        self.model = ScriptedModel(*first, then=self._work)
        self.worker = Agent("worker", model=self.model, tools=self._tools(), subagents=["worker"])
        self.agent = Agent("agent", model=self.boss, subagents=[self.worker], **options)

    async def serve(self, serve, **options):
        self.api = await serve.agents([self.agent], **options)
        return self.api

    def _tools(self):
        @tool(approval=True)
        async def pay(ctx: Context, what: str) -> str:
            self.effects.append(what)
            self.context = ctx
            ctx.state.setdefault("paid", {})[what] = True
            await ctx.notify(f"Paying {what}")
            return f"paid {what}"

        @tool
        async def post(what: str) -> str:
            self.effects.append(what)
            return f"posted {what}"

        @tool
        async def slow(what: str) -> str:
            self.effects.append(what)
            await self.wait_at(what)
            return f"finished {what}"

        return [pay, post, slow, BUILTIN["ask_user"]]

    async def wait_at(self, gate):
        self.reached.add(gate)
        await self.gates[gate].wait()

    async def _work(self, request):
        if isinstance(last := request.messages[-1], ToolResult):
            return last.text
        said = [message.text for message in request.messages if isinstance(message, UserMessage)]
        goal = said[-1].partition("instead: ")[2] or said[0].split("\n")[0]
        verb, _, rest = goal.partition(" ")
        match verb:
            case "think":
                await self.wait_at(rest)
            case "pay" | "post" | "slow":
                return call(verb, what=rest)
            case "ask":
                return call("ask_user", question=rest)
            case "plan":
                return plan(*json.loads(rest))
            case "fail":
                return ModelError("The model is down.")
        return rest

    async def launch(self, thread="t"):
        response = await self.api.post("/tasks", json={"objective": "Go", "threadId": thread})
        assert response.status_code == 202, response.text

    async def tasks(self, thread="t"):
        found = (await self.api.get(f"/threads/{thread}/tasks")).raise_for_status().json()
        return {each["name"]: each for each in found["items"]}

    async def statuses(self):
        return {name: each["status"] for name, each in (await self.tasks()).items()}

    async def reach(self, **wanted):
        """The tasks, once these have these statuses."""

        async def there():
            found = await self.tasks()
            return all(found.get(name, {}).get("status") == wanted[name] for name in wanted) and found

        return await until(there)

    async def direct(self, name, command, text=None, status=200):
        path = f"/tasks/{(await self.tasks())[name]['id']}/directives"
        response = await self.api.post(path, json={"command": command, "text": text})
        assert response.status_code == status, response.text
        return response.json()

    async def answer(self, name, **payload):
        """Answer a task's interrupt on the root thread, and wait for nothing."""
        (asked,) = (await self.reach(**{name: "waiting"}))[name]["interrupts"]
        response = await self.api.post(
            "/threads/t/resume?stream=false", json={"interruptId": asked["id"], **payload}
        )
        assert response.status_code == 202, response.text
        return asked
