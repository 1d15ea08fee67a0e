"""Kinds of work that can be done at any size, and the agents that do them. Each load checks its own outcome."""

import asyncio
import json
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Any

import httpx

from agui_server import Agent, Context, Limits, tool, update_state
from agui_server.models import Delta, Model, ModelRequest
from agui_server.testing import ScriptedModel, call

Json = dict[str, Any]
_MANY = 10**6
_ROW = {"type": "object", "properties": {"id": {"type": "integer"}, "name": {"type": "string"}}}


@tool(approval=True)
async def pay(ctx: Context, cents: int) -> str:
    return f"Paid {cents}"


@tool
async def fill(ctx: Context, count: int) -> str:
    ctx.state["rows"] = rows(count)
    return "Filled"


@tool
async def halve(ctx: Context) -> str:
    ctx.state["rows"] = ctx.state["rows"][::2]
    return "Halved"


@tool
async def append(ctx: Context, item: int) -> str:
    ctx.state.setdefault("items", []).append(item)
    return "Appended"


@tool(read_only=True)
async def chatter(ctx: Context, count: int) -> str:
    for number in range(count):
        await ctx.notify(f"Step {number}")
    return "Said"


def rows(count: int) -> list[Json]:
    return [{"id": number, "name": f"Row {number}"} for number in range(count)]


class Obedient(Model):
    """Makes the calls that a message lists as JSON, or says as many words as it gives. To all else it says "Done"."""

    def stream(self, request: ModelRequest) -> AsyncGenerator[Delta, None]:
        last = request.messages[-1].text
        turn: Any = "word " * int(last) if last.isdecimal() else "Done"
        if last.startswith('[["'):
            turn = [call(name, **args) for name, args in json.loads(last.split("\n")[0])]
        return ScriptedModel(turn).stream(request)


def agents() -> list[Agent]:
    shared: Json = {
        "model": Obedient(),
        "tools": [pay, fill, halve, append, chatter, update_state],
        "limits": Limits(runs_per_minute=_MANY, agent_runs_per_minute=_MANY),
        "state_schema": {"type": "object", "properties": {"rows": {"type": "array", "items": _ROW}}},
    }
    return [Agent("agent", subagents=[Agent("worker", **shared)], **shared)]


class Thread:
    """One thread, as a client that fails at the first error sees it."""

    def __init__(self, http: httpx.AsyncClient, name: str) -> None:
        self.http, self.name, self.path = http, name, f"/threads/{name}"

    async def ask(self, method: str, path: str, body: Json | None = None) -> Any:
        """A path that does not begin with a slash is under the thread's own."""
        where = path if path.startswith("/") else f"{self.path}/{path}".rstrip("/")
        response = (await self.http.request(method, where, json=body)).raise_for_status()
        if "event-stream" not in response.headers.get("content-type", ""):
            return response.json() if response.headers.get("content-type") == "application/json" else None
        ending = json.loads(response.text.rpartition("data: ")[2].split("\n")[0])
        expect(ending["type"], "RUN_FINISHED")
        return ending["outcome"]

    async def say(self, content: Any, **fields: Any) -> Any:
        text = content if isinstance(content, str) else json.dumps(content)
        return await self.ask("POST", "messages", {"content": text, "agent": "agent", **fields})

    async def run(self, messages: list[Json], **fields: Any) -> Any:
        ids = {"threadId": self.name, "runId": f"run{len(messages)}", "protocolVersion": "1.0"}
        return await self.ask("POST", "/agents/agent", {**ids, "messages": messages, **fields})

    async def tell(self, count: int, **fields: Any) -> None:
        for number in range(count):
            await self.ask(
                "POST", "external", {"messageType": "news", "textContent": f"News {number}", **fields}
            )

    async def approve_all(self, outcome: Json, count: int) -> None:
        """Answer one by one, each once the last one's run has ended."""
        expect(len(outcome["interrupts"]), count)
        for asked in outcome["interrupts"]:
            await self.ask("POST", f"/interrupts/{asked['id']}", {"approved": True})
            # The list gives a thread's status without its interrupts, and the newest thread comes first.
            while (await self.ask("GET", "/threads?limit=1"))["items"][0]["status"] == "running":  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        expect((await self.ask("GET", ""))["status"], "idle")


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise RuntimeError(f"Expected {wanted!r:.200}, and got {found!r:.200}")


def plan(goals: list[list[Any]]) -> list[Any]:
    tasks = [{"id": f"t{n}", "agent": "worker", "goal": json.dumps(goal)} for n, goal in enumerate(goals)]
    return [["delegate", {"tasks": tasks}]]


def payments(count: int) -> list[Any]:
    """Each has an amount of its own, since an equal payment is asked about as a possible repeat."""
    return [["pay", {"cents": next(_AMOUNTS)}] for _ in range(count)]


_AMOUNTS = iter(range(1, 10**9))


async def filtered_list(thread: Thread, count: int) -> None:
    """rows in the state, of which a tool keeps half"""
    await thread.say([["fill", {"count": count}]])
    await thread.say([["halve", {}]])
    expect((await thread.ask("GET", ""))["state"], {"rows": rows(count)[::2]})


async def client_state(thread: Thread, count: int) -> None:
    """rows in a state that a client sends again, older each time"""
    for number in range(4):
        await thread.say([["update_state", {"patch": {f"key{number}": 1}}]], state={"rows": rows(count)})
    expect(len((await thread.ask("GET", ""))["state"]), 5)


async def idle_state(thread: Thread, count: int) -> None:
    """external messages, beside 5 kB of state for each"""
    await thread.say("Hello", state={"text": "x" * 5_000 * count})
    await thread.tell(count, wake=False)


async def idle_setup(thread: Thread, count: int) -> None:
    """external messages, beside 5 kB of context and system text for each"""
    system = {"id": "s", "role": "system", "content": "x" * 2_500 * count}
    context = [{"description": "page", "value": "x" * 2_500 * count}]
    await thread.run(
        [system, {"id": "u", "role": "user", "content": json.dumps(payments(1))}], context=context
    )
    await thread.tell(count)


async def approvals(thread: Thread, count: int) -> None:
    """approvals in a thread, answered one by one"""
    await thread.approve_all(await thread.say(payments(count)), count)


async def approvals_of_tasks(thread: Thread, count: int) -> None:
    """tasks with an approval each, answered one by one"""
    await thread.approve_all(await thread.say(plan([[each] for each in payments(count)])), count)


async def approvals_in_a_task(thread: Thread, count: int) -> None:
    """approvals in one task, answered one by one"""
    await thread.approve_all(await thread.say(plan([payments(count)])), count)


async def held_messages(thread: Thread, count: int) -> None:
    """external messages behind an approval"""
    outcome = await thread.say(payments(1))
    await thread.tell(count)
    await thread.approve_all(outcome, 1)


async def appending_tasks(thread: Thread, count: int) -> None:
    """tasks that append to one list"""
    await thread.say(plan([[["append", {"item": number}]] for number in range(count)]))
    expect(sorted((await thread.ask("GET", ""))["state"]["items"]), list(range(count)))


async def cancelled_tasks(thread: Thread, count: int) -> None:
    """waiting tasks that are listed, cancelled and deleted"""
    await thread.say(plan([[each] for each in payments(count)]))
    for path in ("tasks", f"/interrupts?threadId={thread.name}", f"/audit/export?threadId={thread.name}"):
        await thread.ask("GET", path)
    expect(await thread.ask("POST", "cancel"), {"stopped": True})
    await thread.ask("DELETE", "")


async def parallel_calls(thread: Thread, count: int) -> None:
    """calls in one answer"""
    await thread.say([["append", {"item": number}] for number in range(count)])
    expect(len((await thread.ask("GET", "effects"))["items"]), count)


async def front_end_calls(thread: Thread, count: int) -> None:
    """front-end tools, each called and answered"""
    tools = [{"name": f"paint{number}", "description": "Paint."} for number in range(count)]
    outcome = await thread.say([[each["name"], {}] for each in tools], tools=tools)
    results = [{"toolCallId": each, "content": "Painted"} for each in outcome["pendingToolCallIds"]]
    expect(await thread.ask("POST", "resume", {"toolResults": results}), {"type": "success"})


async def notices(thread: Thread, count: int) -> None:
    """notices from one call"""
    await thread.say([["chatter", {"count": count}]])


async def long_answer(thread: Thread, count: int) -> None:
    """words in an answer"""
    await thread.say(str(count))


async def long_history(thread: Thread, count: int) -> None:
    """messages that are imported, read, searched and edited"""
    said = [
        {"id": f"m{n}", "role": ("user", "assistant")[n % 2], "content": f"Line {n}"}
        for n in range(count + 1)
    ]
    await thread.run(said)
    for path in ("messages?limit=10000", "branches", "/threads?q=line"):
        await thread.ask("GET", path)
    await thread.say("Instead", replaces="m2")
    await thread.ask("POST", "retry", {})


async def long_document(thread: Thread, count: int) -> None:
    """lines in a document that is stored, searched, changed and deleted"""
    await thread.say("Hello")
    text = "".join(
        f"Line {number} says how the refund of order {number} is paid.\n" for number in range(count)
    )
    made = await thread.ask(
        "POST", "/documents", {"title": "Rules", "content": text, "threadId": thread.name}
    )
    await thread.ask("GET", f"/documents?q=refund&threadId={thread.name}")
    await thread.ask("PATCH", f"/documents/{made['id']}", {"content": text.upper()})
    await thread.ask("DELETE", f"/documents/{made['id']}")


Load = Callable[[Thread, int], Awaitable[None]]
LOADS: dict[Load, int] = {
    filtered_list: 2_000,
    client_state: 2_000,
    idle_state: 20,
    idle_setup: 20,
    approvals: 20,
    approvals_of_tasks: 20,
    approvals_in_a_task: 20,
    held_messages: 100,
    appending_tasks: 20,
    cancelled_tasks: 20,
    parallel_calls: 20,
    front_end_calls: 20,
    notices: 100,
    long_answer: 2_000,
    long_history: 500,
    long_document: 1_000,
}
"""Each load, with its usual size."""
