"""A thread's runs with their timelines, and the requests that were recorded for them."""

from asyncio import to_thread
from typing import cast

from pydantic import Field

from agui_server.api.responses import Page
from agui_server.api.routing import Params, Routes
from agui_server.core.base.ids import iso
from agui_server.core.base.user import User
from agui_server.core.base.wire import Wire
from agui_server.core.responders.recorded import Format
from agui_server.core.runs.run_views import RunView
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.runs import inspection

route = Routes()


class RunParams(Params):
    run_id: str | None = None
    message_id: str | None = None
    """Only the run that stored this message."""
    steps: bool = True
    """False leaves the timelines out."""
    limit: int = Field(20, ge=1, le=100)
    cursor: str | None = Field(None, pattern=r"^[0-9]{1,18}$")


class RunPage(Page[RunView]):
    records_prompts: bool | None = None
    """For operators: whether this server has `record_prompts`."""


class PromptView(Wire):
    id: str
    at: str
    model: str
    format: Format
    """A provider's dialect, LiteLLM's arguments, the request to a `Model` of your own, or a remote agent's input."""
    body: str
    """The request's JSON, as text, so that every digit and the order of its keys stay as they were sent."""


@route("GET", "/threads/{thread_id}/runs")
async def list_runs(rt: Runtime, user: User, thread_id: str, query: RunParams) -> RunPage:
    """List a thread's runs, newest first, each with its outcome, totals and timeline."""
    wanted = inspection.Wanted(before=int(query.cursor or 2**62), **query.model_dump(exclude={"cursor"}))
    items, last = await inspection.page(rt, user, thread_id, wanted)
    recording = rt.record_prompts if user.has_role("operator") else None
    return RunPage(items=items, next_cursor=None if last is None else str(last), records_prompts=recording)


@route("GET", "/threads/{thread_id}/prompts/{prompt_id}")
async def get_prompt(rt: Runtime, user: User, thread_id: str, prompt_id: str) -> PromptView:
    """Read the request that a model was sent. It is for operators, and needs `record_prompts`."""
    found = await inspection.prompt(rt, user, thread_id, prompt_id)
    body = await to_thread(lambda: found.body)
    return PromptView(
        id=found.id, at=iso(found.at), model=found.model, format=cast(Format, found.format), body=body
    )
