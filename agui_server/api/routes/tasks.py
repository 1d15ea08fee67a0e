"""Objectives, their tasks, and directives."""

from typing import Annotated, Any, Self

from ag_ui import core as agui
from pydantic import Field, model_validator

from agui_server.api.inputs import ThreadId
from agui_server.api.responses import Accepted, Page, paged
from agui_server.api.routes.threads import BranchParams
from agui_server.api.routing import Routes
from agui_server.core.base.ids import iso, new_id
from agui_server.core.base.request import RunRequest
from agui_server.core.base.user import User
from agui_server.core.base.wire import BareId, Wire
from agui_server.core.tasks.directives import TEXT_NEEDED, commands
from agui_server.core.tasks.task import Command, TaskEntry, entry
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.runs import admit
from agui_server.runtime.tasks import directives, queries

route = Routes()

Text = Annotated[str, Field(pattern=r"\S")]


class Objective(Wire):
    agent: str | None = None
    objective: Text
    thread_id: ThreadId = Field(default_factory=lambda: new_id("thread"))
    """The thread's id. Choose one yourself, and sending the request again starts no second run."""


class NewDirective(Wire):
    command: Command
    text: str | None = Field(None, max_length=100_000)

    @model_validator(mode="after")
    def _has_its_text(self) -> Self:
        self.text = (self.text or "").strip() or None
        if self.text is None and self.command in TEXT_NEEDED:
            raise ValueError(f"{self.command} needs `text`: {TEXT_NEEDED[self.command]}")
        return self


class DirectiveView(Wire):
    command: Command
    text: str | None
    user: str
    at: str


class TaskView(TaskEntry):
    result: Any = None
    """The specialist's last message, or its validated answer if it has an `output_schema`."""
    thread_id: str
    root_thread_id: BareId
    tool_call_id: str
    usage: list[agui.TokenUsage]
    directives: list[DirectiveView]
    commands: list[Command]
    """The directives that its status allows now."""
    created_at: str
    updated_at: str


def view(detail: queries.Detail) -> TaskView:
    task = detail.task
    uncut = entry(task).model_copy(update={"goal": task.goal, "result": task.output, "error": task.error})
    return TaskView(
        **dict(uncut),
        thread_id=task.id,
        root_thread_id=task.root,
        tool_call_id=task.call_id,
        usage=[agui.TokenUsage.model_validate(each) for each in detail.usage],
        directives=[
            DirectiveView(command=each.command, text=each.text, user=each.user, at=iso(each.at))
            for each in task.directives
        ],
        commands=commands(task),
        created_at=iso(task.created_at),
        updated_at=iso(task.updated_at),
    )


@route("POST", "/tasks", status=202)
async def start_objective(rt: Runtime, user: User, body: Objective) -> Accepted:
    """Start work with no client attached."""
    # Fixed ids make the same request to the same thread a retry.
    message = {"id": "msg_objective", "role": "user", "content": body.objective}
    request = RunRequest(
        thread_id=body.thread_id,
        run_id="run_objective",
        via="direct",
        agent=body.agent,
        messages=[message],
        objective=True,
    )
    await admit.submit(rt, user, request)
    return Accepted(thread_id=request.thread_id, run_id=request.run_id)


@route("GET", "/threads/{thread_id}/tasks")
async def list_tasks(rt: Runtime, user: User, thread_id: str, query: BranchParams) -> Page[TaskView]:
    """Read a thread's graph of tasks, oldest first."""
    found = await queries.page(rt, user, thread_id, after=int(query.cursor), limit=query.limit + 1)
    shown, following = paged(found, query.limit, lambda last: str(last.task.number))
    return Page(items=[view(each) for each in shown], next_cursor=following)


@route("GET", "/tasks/{task_id}")
async def get_task(rt: Runtime, user: User, task_id: str) -> TaskView:
    """Read a task."""
    return view(await queries.get(rt, user, task_id))


@route("POST", "/tasks/{task_id}/directives")
async def direct_task(rt: Runtime, user: User, task_id: str, body: NewDirective) -> TaskView:
    """Pause, resume, cancel, redirect, complete, retry or prune a task, or add a dependency."""
    return view(await directives.submit(rt, user, task_id, body.command, body.text))
