"""Kinds of work that can be done at any size, and the agents that do them. Each load checks its own outcome."""

import asyncio
import base64
import itertools
import json
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

import httpx
from websockets.asyncio.client import connect

from agui_server import Agent, Context, Limits, PredictState, tool, update_state
from agui_server.models import Delta, Model, ModelRequest
from agui_server.testing import ScriptedModel, call

Json = dict[str, Any]
_MANY = 10**6
_SUGGEST = {"name": "copilotkitSuggest", "description": "Suggest.", "parameters": {"type": "object"}}
_ROW = {"type": "object", "properties": {"id": {"type": "integer"}, "name": {"type": "string"}}}


@tool(approval=True)
async def pay(ctx: Context, cents: int) -> str:
    return f"Paid {cents}"


@tool
async def fill(ctx: Context, count: int) -> str:
    ctx.state["rows"] = rows(count)
    return "Filled"


@tool
async def halve(ctx: Context, seconds: float = 0) -> str:
    await asyncio.sleep(seconds)
    ctx.state["rows"] = ctx.state["rows"][::2]
    return "Halved"


@tool
async def append(ctx: Context, item: int) -> str:
    ctx.state.setdefault("items", []).append(item)
    return "Appended"


@tool(approval=True)
async def draft(rows: list[Json]) -> str:
    return "Drafted"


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
        "tools": [pay, fill, halve, append, chatter, draft, update_state],
        "limits": Limits(runs_per_minute=_MANY, agent_runs_per_minute=_MANY),
        "predict_state": [PredictState("rows", "draft", "rows")],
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

    async def say_parts(self, parts: list[Json]) -> None:
        await self.ask(
            "POST", "messages", {"content": [{"type": "text", "text": "Read"}, *parts], "agent": "agent"}
        )

    async def upload(self, name: str, data: bytes) -> Any:
        return (await self.http.post("/attachments", files={"file": (name, data)})).raise_for_status().json()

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
            await self.until_at_rest()
        expect((await self.ask("GET", ""))["status"], "idle")

    async def resume_all(self, outcome: Json, count: int) -> None:
        """Answer all at once, as a stock client does."""
        expect(len(outcome["interrupts"]), count)
        approval = {"status": "resolved", "payload": {"approved": True}}
        resume = [{"interruptId": asked["id"], **approval} for asked in outcome["interrupts"]]
        expect(await self.run([], resume=resume), {"type": "success"})

    async def until_at_rest(self) -> None:
        # The list gives a thread's status without its interrupts.
        while {"id": self.name, "status": "running"}.items() <= (await self._listed()).items():  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    async def _listed(self) -> Json:
        """The newest thread, which is this one."""
        return dict((await self.ask("GET", "/threads?limit=1"))["items"][0])


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise RuntimeError(f"Expected {wanted!r:.200}, and got {found!r:.200}")


def plan(goals: list[list[Any]]) -> list[Any]:
    tasks = [{"id": f"t{n}", "agent": "worker", "goal": json.dumps(goal)} for n, goal in enumerate(goals)]
    return [["delegate", {"tasks": tasks}]]


def conversation(count: int) -> list[Json]:
    """This many messages, and one more from the user."""
    return [
        {"id": f"m{n}", "role": ("user", "assistant")[n % 2], "content": f"Line {n}"}
        for n in range(count + 1)
    ]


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


async def queued_state(thread: Thread, count: int) -> None:
    """rows in the state of a request that waits for a tool to change it"""
    await thread.say([["fill", {"count": count}]])
    seen = (await thread.ask("GET", ""))["stateVersion"]
    changed = {"state": {"rows": rows(count), "note": "x"}, "stateVersion": seen}
    await thread.ask("POST", "messages?stream=false", {"content": json.dumps([["halve", {"seconds": 0.5}]])})
    await thread.say("Look", **changed)
    expect((await thread.ask("GET", ""))["state"], {"rows": rows(count)[::2], "note": "x"})


async def predicted_state(thread: Thread, count: int) -> None:
    """rows in a state, of which a call predicts half and is declined"""
    await thread.say([["fill", {"count": count}]])
    (asked,) = (await thread.say([["draft", {"rows": rows(count)[::2]}]]))["interrupts"]
    expect((await thread.ask("GET", ""))["state"], {"rows": rows(count)[::2]})
    await thread.ask("POST", "resume", {"interruptId": asked["id"], "approved": False})
    expect((await thread.ask("GET", ""))["state"], {"rows": rows(count)})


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


async def streamed_resume(thread: Thread, count: int) -> None:
    """approvals in a thread, answered in one streamed resume"""
    await thread.resume_all(await thread.say(payments(count)), count)


async def streamed_resume_of_tasks(thread: Thread, count: int) -> None:
    """tasks with an approval each, answered in one streamed resume"""
    await thread.resume_all(await thread.say(plan([[each] for each in payments(count)])), count)


async def directives(thread: Thread, count: int) -> None:
    """waiting tasks, each of which is paused, resumed or completed by a directive"""
    await thread.say(plan([[each] for each in payments(count)]))
    tasks = (await thread.ask("GET", "tasks?limit=500"))["items"]
    for number, task in enumerate(tasks):
        for command in ("complete",) if number % 5 else ("pause", "resume", "complete"):
            await thread.ask(
                "POST", f"/tasks/{task['id']}/directives", {"command": command, "text": "By hand"}
            )
    await thread.until_at_rest()
    expect((await thread.ask("GET", ""))["status"], "idle")


async def pruned_tasks(thread: Thread, count: int) -> None:
    """tasks in a chain, whose first is pruned"""
    chain = plan([[each] for each in payments(count)])
    for earlier, task in itertools.pairwise(chain[0][1]["tasks"]):
        task["after"] = [earlier["id"]]
    await thread.say(chain)
    (first,) = (await thread.ask("GET", "tasks?limit=1"))["items"]
    await thread.ask("POST", f"/tasks/{first['id']}/directives", {"command": "prune"})
    await thread.until_at_rest()
    expect({task["status"] for task in (await thread.ask("GET", "tasks?limit=500"))["items"]}, {"cancelled"})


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
    await thread.run(conversation(count))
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


async def large_file(thread: Thread, count: int) -> None:
    """lines in a file that is uploaded, sent, sent again inline and downloaded"""
    data = "".join(f"{thread.name},{number},Order {number} is paid\n" for number in range(count)).encode()
    uploaded = await thread.upload("orders.csv", data)
    await thread.say_parts([uploaded["part"]])
    source = {"type": "data", "value": base64.b64encode(data).decode(), "mimeType": "text/csv"}
    await thread.say_parts([{"type": "document", "source": source}])
    expect((await thread.http.get(f"/attachments/{uploaded['id']}")).content, data)
    await thread.ask("DELETE", "")


async def many_files(thread: Thread, count: int) -> None:
    """files in a thread, sent in five messages"""
    for turn in range(5):
        names = [f"{thread.name}-{number}.txt" for number in range(turn, count, 5)]
        await thread.say_parts([(await thread.upload(name, name.encode() * 50))["part"] for name in names])
    await thread.ask("DELETE", "")


async def socket_frames(thread: Thread, count: int) -> None:
    """threads that one WebSocket makes, subscribes to and writes in"""
    async with _socket(thread) as ask:
        for number in range(count):
            about = {"threadId": f"{thread.name}-{number}"}
            await ask("result", type="create_thread", id=about["threadId"], agent="agent")
            await ask("end", type="send", content="5", **about)
            await ask("RUN_FINISHED", type="subscribe", **about)
            await ask("result", type="unsubscribe", **about)


async def socket_history(thread: Thread, count: int) -> None:
    """messages that a WebSocket reads and subscribes to, and words in the answer that it streams"""
    await thread.run(conversation(count))
    async with _socket(thread) as ask:
        page = await ask("result", type="history", threadId=thread.name, limit=10_000)
        expect(len(page["result"]["items"]), count + 2)
        await ask("RUN_FINISHED", type="subscribe", threadId=thread.name)
        await ask("RUN_FINISHED", type="send", threadId=thread.name, content=str(count))


@asynccontextmanager
async def _socket(thread: Thread) -> AsyncIterator[Callable[..., Awaitable[Json]]]:
    """A function that sends a frame, and waits for a frame or an event of the type `until`."""
    url = thread.http.base_url.copy_with(scheme="ws", path="/ws")
    async with connect(str(url), max_size=None, proxy=None) as socket:

        async def ask(until: str, **frame: Any) -> Json:
            await socket.send(json.dumps(frame))
            while True:
                got: Json = json.loads(await socket.recv())
                expect(got.get("error"), None)
                if until in (got["type"], got.get("event", got)["type"]):
                    return got

        yield ask


async def copilotkit(thread: Thread, count: int) -> None:
    """messages that CopilotKit's routes run, connect to, list and delete"""
    body = {"threadId": thread.name, "runId": "first", "messages": conversation(count)}
    for action in ("run", "connect"):
        await thread.ask("POST", f"/copilotkit/agent/agent/{action}", body)
    said = [
        *(await thread.ask("GET", "messages?limit=10000"))["items"],
        {"id": "u", "role": "user", "content": "More"},
    ]
    await thread.ask("POST", "/copilotkit/agent/agent/run", body | {"runId": "second", "messages": said})
    await thread.ask(
        "POST",
        "/copilotkit/agent/agent/suggest",
        body | {"runId": "third", "messages": said, "tools": [_SUGGEST]},
    )
    await thread.ask("GET", "/copilotkit/threads")
    await thread.ask("DELETE", f"/copilotkit/threads/{thread.name}")


Load = Callable[[Thread, int], Awaitable[None]]
LOADS: dict[Load, int] = {
    filtered_list: 2_000,
    client_state: 2_000,
    queued_state: 2_000,
    predicted_state: 2_000,
    idle_state: 20,
    idle_setup: 20,
    approvals: 20,
    approvals_of_tasks: 20,
    approvals_in_a_task: 20,
    streamed_resume: 20,
    streamed_resume_of_tasks: 20,
    directives: 20,
    pruned_tasks: 20,
    held_messages: 100,
    appending_tasks: 20,
    cancelled_tasks: 20,
    parallel_calls: 20,
    front_end_calls: 20,
    notices: 100,
    long_answer: 2_000,
    long_history: 500,
    long_document: 1_000,
    large_file: 10_000,
    many_files: 10,
    socket_frames: 10,
    socket_history: 500,
    copilotkit: 500,
}
"""Each load, with its usual size."""
