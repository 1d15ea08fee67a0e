"""Routes for whoever runs the server."""

from typing import Literal

from agui_server.api.routing import Routes
from agui_server.core.wire import Wire

route = Routes()


class Health(Wire):
    status: Literal["ok"]


@route("GET", "/healthz", public=True)
async def health() -> Health:
    """The process is alive."""
    return Health(status="ok")
