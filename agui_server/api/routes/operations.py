"""Routes for whoever runs the server."""

from typing import Literal

from starlette.responses import Response

from agui_server.api.gateway import Gateway
from agui_server.api.responses import PRIVATE
from agui_server.api.routing import Routes
from agui_server.core.base.errors import Forbidden, Unavailable
from agui_server.core.base.user import User
from agui_server.core.base.wire import Wire
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.ops.health import METRICS_TYPE, check, exposition

route = Routes()


class Health(Wire):
    status: Literal["ok"]


@route("GET", "/healthz", public=True)
async def health() -> Health:
    """The process is alive."""
    return Health(status="ok")


@route("GET", "/readyz", public=True)
async def ready(gateway: Gateway) -> Health:
    """The process can take requests."""
    if gateway.shutdown.begun.is_set():
        raise Unavailable("The server is shutting down.", code="shutting_down", retry_after=1)
    await check(gateway.rt)
    return Health(status="ok")


@route("GET", "/metrics", produces="text/plain")
async def metrics(rt: Runtime, user: User) -> Response:
    """Prometheus metrics."""
    if not (user.has_role("operator") or user.has_role("monitor")):
        raise Forbidden("The metrics need the role operator or monitor.")
    if user.tenant and not user.staff:
        raise Forbidden("The metrics tell of every tenant, so they are for the platform's staff.")
    if user.agents is not None:
        raise Forbidden("The metrics tell of every agent, so they need a user who is not limited to some.")
    return Response(await exposition(rt), headers=PRIVATE, media_type=METRICS_TYPE)
