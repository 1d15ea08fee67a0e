"""Test your own agents: a model that says what you script, and a harness that runs the real server in process."""

import inspect
import json
import re
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from typing import Any, Self

import httpx
from ag_ui.core import TokenUsage

from agui_server.core.agent import Agent
from agui_server.core.base.errors import ModelError
from agui_server.core.base.ids import new_id
from agui_server.core.base.people import Directory, Person
from agui_server.core.base.text import Json
from agui_server.core.base.user import LOCAL, User
from agui_server.core.calls.context import DepsFactory
from agui_server.core.responders import model
from agui_server.core.responders.model import Reasoning
from agui_server.server import Server

__all__ = ["Harness", "Reasoning", "Run", "ScriptedModel", "call"]


@dataclass(frozen=True, slots=True)
class ScriptedCall:
    name: str
    arguments: str


def call(name: str, raw: str | None = None, /, **args: Any) -> ScriptedCall:
    """A tool call for a script. `raw` gives the arguments' exact text instead."""
    return ScriptedCall(name, json.dumps(args) if raw is None else raw)


class ScriptedModel(model.Model):
    """Gives each of `turns` in order, one for each time that it is asked.

    A turn is text, a `call(...)`, a `Reasoning(...)`, an exception to raise, or a list of these. A function, sync
    or async, may stand for any of them: it gets the request. `then` answers once the turns have run out.
    """

    def __init__(self, *turns: Any, then: Any = None) -> None:
        self.turns = deque(turns)
        self.then = then
        self.requests: list[model.ModelRequest] = []

    async def stream(self, request: model.ModelRequest) -> AsyncGenerator[model.Delta, None]:
        self.requests.append(request)
        if not self.turns and self.then is None:
            raise ModelError(f"The script has no turn {len(self.requests)}.", code="script_ended")
        items = deque([self.turns.popleft() if self.turns else self.then])
        calls = written = 0
        while items:
            item = items.popleft()
            if isinstance(item, list | tuple):
                items.extendleft(reversed(item))
            elif isinstance(item, BaseException):
                raise item
            elif isinstance(item, model.Finish):
                yield item
                return
            elif callable(item):
                result = item(request)
                items.appendleft(await result if inspect.isawaitable(result) else result)
            elif item is not None:
                for delta in _deltas(item, calls):
                    written += 1
                    yield delta
                calls += isinstance(item, ScriptedCall)
        read = sum(len(message.text.split()) for message in request.messages)
        usage = TokenUsage(
            model="scripted", input_tokens=read, output_tokens=written, total_tokens=read + written
        )
        yield model.Finish(usage=usage)


def _deltas(item: Any, index: int) -> Iterator[model.Delta]:
    if isinstance(item, str):
        yield from map(model.Text, re.findall(r"\s*\S+|\s+", item))
    elif isinstance(item, ScriptedCall):
        yield model.CallStart(index, item.name)
        yield model.CallArgs(index, item.arguments)
    else:
        yield item


@dataclass(frozen=True, slots=True)
class Run:
    """A run's AG-UI events, as JSON."""

    events: list[Json]

    def of(self, event_type: str) -> list[Json]:
        return [event for event in self.events if event["type"] == event_type]

    @property
    def text(self) -> str:
        """What the agent itself said, without its specialists."""
        said = self.of("TEXT_MESSAGE_CONTENT")
        return "".join(event["delta"] for event in said if "subagentRunId" not in event)

    @property
    def outcome(self) -> str:
        """`success`, `interrupt`, `cancelled` or `error`."""
        return str(self.events[-1].get("outcome", {"type": "error"})["type"])

    @property
    def result(self) -> Any:
        """The validated answer of an agent with an `output_schema`."""
        return self.events[-1].get("result")

    @property
    def interrupts(self) -> list[Json]:
        return list(self.events[-1].get("outcome", {}).get("interrupts", ()))

    @property
    def results(self) -> list[str]:
        """The tool results, as a client sees them."""
        return [event["content"] for event in self.of("TOOL_CALL_RESULT")]

    @property
    def notices(self) -> list[str]:
        shown = self.of("ACTIVITY_SNAPSHOT")
        return [event["content"]["message"] for event in shown if event["activityType"] == "notification"]


class _SignedIn(Directory):
    """Knows each user as they last signed in, as a server knows the users of its API keys."""

    def __init__(self) -> None:
        self.users: dict[str, User] = {}

    async def by_id(self, tenant: str | None, user: str) -> Person:
        known = self.users.get(User(user, tenant=tenant).key)
        return Person(user, known.roles if known else (), tenant=tenant)


class Harness:
    """One thread with one agent, on a throwaway database. Enter it with `async with`.

    `model` stands in for the agent's own. Set `user` to act as someone else, with no more rights than they would
    have on a real server. The default user is that of a server without sign-in, who holds every role.
    A refused request raises `httpx.HTTPStatusError`, and `http` reaches every other route.
    """

    def __init__(
        self,
        agent: Agent,
        *,
        model: model.Model | None = None,
        deps: Any = None,
        deps_factory: DepsFactory | None = None,
        directory: Directory | Iterable[Person] | None = None,
        user: User = LOCAL,
    ) -> None:
        agent = replace(agent, model=model, remote=None, fallbacks=()) if model else agent
        self.user = user
        self.thread_id = new_id("thread")
        self._signed_in = _SignedIn()
        self._server = Server(
            [agent],
            database="sqlite://",
            deps=deps,
            deps_factory=deps_factory,
            directory=self._signed_in if directory is None else directory,
            auth=self._sign_in,
        )
        self.http = httpx.AsyncClient(
            transport=httpx.ASGITransport(self._server), base_url="http://localhost"
        )
        self._stack = AsyncExitStack()

    async def __aenter__(self) -> Self:
        await self._stack.enter_async_context(self._server.lifespan())
        await self._stack.enter_async_context(self.http)
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._stack.aclose()

    async def send(self, content: str, **fields: Any) -> Run:
        """`fields` may be `state`, `context`, `tools` or `forwarded_props`."""
        return await self._run("messages", {"content": content, **fields})

    async def approve(self, interrupt: Json | None = None, *, edited_args: Json | None = None) -> Run:
        return await self._answer(interrupt, {"approved": True, "editedArgs": edited_args})

    async def decline(self, reason: str | None = None, interrupt: Json | None = None) -> Run:
        return await self._answer(interrupt, {"approved": False, "reason": reason})

    async def answer(self, text: str, interrupt: Json | None = None) -> Run:
        return await self._answer(interrupt, {"answer": text})

    async def retry(self) -> Run:
        """Go on from where a failed or stopped run ended."""
        return await self._run("retry", {})

    async def state(self) -> Json:
        return dict((await self._request("GET", "")).json()["state"])

    async def messages(self) -> list[Json]:
        return list((await self._request("GET", "/messages?limit=10000")).json()["items"])

    async def _sign_in(self, _: object) -> User:
        self._signed_in.users[self.user.key] = self.user
        return self.user

    async def _answer(self, interrupt: Json | None, payload: Json) -> Run:
        """Without `interrupt`, this answers the only one that is open."""
        thread = await self.http.get(f"/threads/{self.thread_id}")
        if thread.is_error:
            return await self._answer_from_inbox(interrupt, payload)
        asked = interrupt or _only(thread.json()["interrupts"])
        return await self._run("resume", {"interruptId": asked["id"], **payload})

    async def _answer_from_inbox(self, interrupt: Json | None, payload: Json) -> Run:
        """Answer as an approver does who cannot read the thread. The run is what the thread's own chat then shows."""
        async with self._feed() as runs:
            before = await anext(runs)
            asked = interrupt or _only(before.interrupts)
            given = {name: value for name, value in payload.items() if value is not None}
            item = _checked(await self.http.post(f"/interrupts/{asked['id']}", json=given)).json()
            if item["status"] != "open" and any(each["id"] == asked["id"] for each in before.interrupts):
                return await anext(runs)
        # A vote short of the quorum, or an answer that was given before, starts no run.
        async with self._feed() as runs:
            return await anext(runs)

    @asynccontextmanager
    async def _feed(self) -> AsyncIterator[AsyncIterator[Run]]:
        """The thread as it stands, and then each further run, as an operator of the user's tenant gets them."""
        operator = replace(self.user, roles=("operator",), agents=None, guest=False)
        async with (
            self._server.client(operator) as client,
            client.http.stream("GET", f"/threads/{self.thread_id}/events") as response,
        ):
            if response.is_error:
                await response.aread()
            yield _runs(_checked(response).aiter_lines())

    async def _run(self, route: str, body: Json) -> Run:
        lines = (await self._request("POST", f"/{route}", body)).text.split("\n")
        return Run([json.loads(line.removeprefix("data:")) for line in lines if line.startswith("data:")])

    async def _request(self, method: str, path: str, body: Json | None = None) -> httpx.Response:
        return _checked(await self.http.request(method, f"/threads/{self.thread_id}{path}", json=body))


def _checked(response: httpx.Response) -> httpx.Response:
    if response.is_error:
        message = response.json()["error"]["message"]
        raise httpx.HTTPStatusError(message, request=response.request, response=response)
    return response


def _only(interrupts: list[Json]) -> Json:
    if len(interrupts) != 1:
        raise AssertionError(f"{len(interrupts)} interrupts are open. Pass the one to answer.")
    return interrupts[0]


async def _runs(lines: AsyncIterator[str]) -> AsyncIterator[Run]:
    events: list[Json] = []
    async for line in lines:
        if line.startswith("data:"):
            events.append(json.loads(line.removeprefix("data:")))
            if events[-1]["type"] in ("RUN_FINISHED", "RUN_ERROR"):
                yield Run(events)
                events = []
