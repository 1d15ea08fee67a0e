"""One model call outside any thread, which can only call the client's own tools. Only what it cost is stored."""

import logging
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from functools import partial

from ag_ui import core as agui

from agui_server.core.base import tenants
from agui_server.core.base.errors import AguiError, BadRequest, ModelError
from agui_server.core.base.events import PROTOCOL_VERSION, OpenParts, encode
from agui_server.core.base.ids import new_id, now
from agui_server.core.base.records import Node
from agui_server.core.base.request import RunRequest
from agui_server.core.base.text import clean_text
from agui_server.core.base.user import User
from agui_server.core.calls.context import Context
from agui_server.core.content.state_versions import as_object
from agui_server.core.responders import briefing, model, prompt
from agui_server.models.chosen import ChosenModels
from agui_server.runtime.base import quotas, spending
from agui_server.runtime.base.runtime import Runtime, Served
from agui_server.runtime.responders.model.choice import choose
from agui_server.runtime.responders.model.request import own_instructions
from agui_server.runtime.runs.follow import Frame, Frames
from agui_server.store.database import Tx

log = logging.getLogger(__name__)

RECENT_MESSAGES = 20


async def ask(
    rt: Runtime, user: User, served: Served, answering: model.Model, request: RunRequest, tool: str | None
) -> Frames:
    """The frames of a suggestion. A bad request, or one over its rate, raises here and not in the stream."""
    tools = prompt.front_end_tools(request.setup, served.tools)
    if not request.messages or not tools or tool not in (None, *tools):
        raise BadRequest("Suggestions need `messages`, and in `tools` the tool that `toolChoice` names.")
    await quotas.charge_suggestion(rt, served.agent, user)
    state = {} if request.state is None else as_object(request.state)
    # The client's thread id has passed no ownership check, so the instructions never see it.
    context = Context(
        user=user,
        agent=served.agent.name,
        thread_id=new_id("thread"),
        run_id=request.run_id,
        state=state,
        deps=rt.deps,
        forwarded_props=request.setup.get("forwardedProps"),
    )

    def count(finish: model.Finish, tx: Tx) -> None:
        usage = [finish.usage.model_dump(by_alias=True)] if finish.usage else []
        spending.record(
            rt, tx, user.key, served.agent.name, usage, finish.cost or 0.0, int(finish.cost is None)
        )

    async def events() -> AsyncGenerator[agui.BaseEvent, None]:
        chosen = (
            await choose(rt, served.agent, answering, context)
            if isinstance(answering, ChosenModels)
            else answering
        )
        own = await own_instructions(rt, served.agent, lambda: context)
        asked = model.ModelRequest(
            prompt.with_facts(own, briefing.facts(request.setup, state, now())),
            _recent(request),
            list(tools.values()),
            tool,
        )
        async with aclosing(
            _calls(chosen, asked, request, lambda end: rt.db.write(partial(count, end)))
        ) as calls:
            async for event in calls:
                yield event

    return _as_run(request, events())


def _recent(request: RunRequest) -> list[model.ModelMessage]:
    """The last messages, without calls or results. Providers refuse calls to tools that they are not offered."""
    said = [
        Node(thread_id="", key=0, parent=0, id=m["id"], role=m["role"], data={"content": m.get("content")})
        for m in request.messages
        if m["role"] != "tool"
    ]
    recent = prompt.conversation(said[-RECENT_MESSAGES:])
    return recent[next((i for i, m in enumerate(recent) if isinstance(m, model.UserMessage)), 0) :]


async def _calls(
    answering: model.Model,
    asked: model.ModelRequest,
    request: RunRequest,
    count: Callable[[model.Finish], Awaitable[None]],
) -> AsyncGenerator[agui.BaseEvent, None]:
    parent, parts, offered = new_id("msg"), OpenParts(), {tool.name for tool in asked.tools}
    ids: dict[int, str] = {}
    async with aclosing(answering.stream(asked)) as deltas:
        async for delta in deltas:
            match delta:
                case model.CallStart(index, name) if name in offered:
                    ids[index] = new_id("call")
                    parts.begin("TOOL_CALL", ids[index])
                    yield agui.ToolCallStartEvent(
                        tool_call_id=ids[index], tool_call_name=name, parent_message_id=parent
                    )
                case model.CallArgs(index, text) if index in ids and text:
                    yield agui.ToolCallArgsEvent(tool_call_id=ids[index], delta=clean_text(text))
                case model.Finish(reason, usage):
                    await count(delta)
                    for ending in parts.end():
                        yield ending
                    yield agui.RunFinishedEvent(
                        thread_id=tenants.bare(request.thread_id),
                        run_id=request.run_id,
                        outcome=agui.RunFinishedSuccessOutcome(
                            pending_tool_call_ids=list(ids.values()) or None
                        )
                        if reason == "stop"
                        else agui.RunFinishedCancelledOutcome(),
                        usage=[usage] if usage else None,
                    )
                    return
    raise ModelError("The model's answer was cut off. Try again.", code="stream_cut")


async def _as_run(request: RunRequest, events: AsyncGenerator[agui.BaseEvent, None]) -> Frames:
    """Frame the events as a run. It raises only `AguiError`, which the route turns into RUN_ERROR."""
    started = agui.RunStartedEvent(
        thread_id=tenants.bare(request.thread_id), run_id=request.run_id, protocol_version=PROTOCOL_VERSION
    )
    yield [Frame(None, encode(started).data)]
    try:
        async with aclosing(events):
            async for event in events:
                yield [Frame(None, encode(event).data)]
    except AguiError:
        raise
    except Exception as error:
        log.exception("Suggestions failed.")
        raise AguiError("Suggestions failed unexpectedly. The server's log has the cause.") from error
