"""The routes, the guard and CORS, as one ASGI app."""

from collections.abc import Sequence
from functools import cache
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Match

from agui_server.api import mcp, openapi
from agui_server.api.capacity import RequestLimit
from agui_server.api.gateway import Gateway
from agui_server.api.guard import Guard
from agui_server.api.responses import error_response, json_response, unexpected_error
from agui_server.api.routes import (
    agents,
    attachments,
    audit,
    callbacks,
    calls,
    channels,
    copilotkit,
    documents,
    external,
    feedback,
    identity,
    inbox,
    inspection,
    notes,
    operations,
    pages,
    runs,
    sign_in,
    tasks,
    threads,
    usage,
    users,
)
from agui_server.api.routing import Routes, RouteSpec, starlette_routes
from agui_server.api.ws import session
from agui_server.core.base.errors import AguiError
from agui_server.core.base.text import Json

route = Routes()


@route("GET", "/openapi.json")
async def get_openapi(request: Request) -> Response:
    """This document."""
    return json_response(openapi_document() | {"servers": [{"url": request.scope.get("root_path") or "/"}]})


ROUTES: list[RouteSpec] = [
    *agents.route.specs,
    *calls.route.specs,
    *callbacks.route.specs,
    *mcp.route.specs,
    *runs.route.specs,
    *threads.route.specs,
    *inspection.route.specs,
    *tasks.route.specs,
    *attachments.route.specs,
    *documents.route.specs,
    *external.route.specs,
    *identity.route.specs,
    *notes.route.specs,
    *feedback.route.specs,
    *sign_in.route.specs,
    *inbox.route.specs,
    *channels.route.specs,
    *audit.route.specs,
    *usage.route.specs,
    *users.route.specs,
    *copilotkit.route.specs,
    *operations.route.specs,
    *route.specs,
]


@cache
def openapi_document() -> Json:
    return openapi.document(ROUTES)


def build_app(gateway: Gateway, *, allowed_hosts: Sequence[str], cors_origins: Sequence[str]) -> Starlette:
    guard = Middleware(
        Guard, authenticated=gateway.auth is not None, allowed_hosts=allowed_hosts, cors_origins=cors_origins
    )
    cors = Middleware(
        CORSMiddleware,
        allow_origins=cors_origins,
        allow_methods=["*"],
        allow_headers=["*"],
        allow_credentials="*" not in cors_origins,
        expose_headers=["Retry-After"],
    )
    app = Starlette(
        routes=[*starlette_routes(gateway, ROUTES), session.route(gateway), *pages.routes],
        middleware=[guard, *([cors] if cors_origins else []), Middleware(RequestLimit, gateway.rt)],
        exception_handlers={AguiError: _known, HTTPException: _no_route, Exception: _unexpected},
    )
    # Starlette's redirect names a whole address, which is wrong behind a proxy that strips a prefix.
    app.router.redirect_slashes = False
    return app


async def _known(request: Request, error: Exception) -> Response:
    assert isinstance(error, AguiError)
    if request.scope["path"].endswith(("/copilotkit", "/copilotkit/info")):
        # CopilotKit reports only the status of a refusal, unless the cause is at the top of the body.
        return error_response(error, message=error.message)
    return error_response(error)


async def _no_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if error.status_code == 404 and (location := _without_last_slash(request)):
        return RedirectResponse(location)
    code = error.detail.lower().replace(" ", "_")
    problem = {"code": code, "message": f"{error.detail}. The routes are listed at /openapi.json."}
    return json_response({"error": problem}, error.status_code, dict(error.headers or {}))


def _without_last_slash(request: Request) -> str | None:
    """A relative address of the route that this request would have reached without its final slash."""
    path, query = request.scope["path"], request.scope["query_string"].decode("latin-1")
    shorter = {**request.scope, "path": path[:-1]}
    if not path.endswith("/") or all(each.matches(shorter)[0] is Match.NONE for each in request.app.routes):
        return None
    return f"../{quote(path[:-1].rpartition('/')[2], safe='')}{'?' if query else ''}{query}"


async def _unexpected(request: Request, error: Exception) -> Response:
    return error_response(unexpected_error())
