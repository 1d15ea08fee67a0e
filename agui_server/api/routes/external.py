"""The route by which other systems post messages to a thread."""

from typing import Any

from pydantic import Field
from starlette.requests import Request

from agui_server.api.routes import github
from agui_server.api.routing import Routes
from agui_server.core.base.activities import External
from agui_server.core.base.user import User
from agui_server.core.base.wire import Wire
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.runs import external

route = Routes()
route.specs += github.route.specs


class ExternalMessage(Wire):
    message_type: str = Field(min_length=1, max_length=200)
    text_content: str = Field(pattern=r"\S")
    """What the model reads. It must not be empty."""
    body: Any = None
    """Data that the chat may show. The model never sees it."""
    wake: bool = True
    """Whether the agent should answer."""
    owner: str | None = None
    """The user that the message is meant for. If the thread is someone else's, it is refused."""


class Receipt(Wire):
    message_id: str
    duplicate: bool


@route("POST", "/threads/{thread_id}/external", status=202)
async def post_external(
    rt: Runtime, user: User, thread_id: str, body: ExternalMessage, request: Request
) -> Receipt:
    """Tell a thread about something outside it. Sent again with its Idempotency-Key header, it is stored once."""
    message = External(message_type=body.message_type, text_content=body.text_content, body=body.body)
    key = request.headers.get("idempotency-key") or None
    delivered = await external.deliver(
        rt, user, thread_id, message, wake=body.wake, key=key, owner=body.owner
    )
    return Receipt(message_id=delivered.message_id, duplicate=delivered.duplicate)
