"""Declares routes. One declaration gives the handler its checked inputs, and the OpenAPI document its entry."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar, get_type_hints

from pydantic import ConfigDict
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from agui_server.api import bodies, tenancy
from agui_server.api.gateway import Gateway
from agui_server.api.responses import json_response
from agui_server.api.stream_limits import with_stream_slot
from agui_server.core.base.text import clean
from agui_server.core.base.wire import Wire
from agui_server.runtime.base import quotas

Handler = Callable[..., Awaitable[Any]]
H = TypeVar("H", bound=Handler)


class Params(Wire):
    """A query string. Proxies and browsers add parameters of their own, so unknown ones are let through."""

    model_config = ConfigDict(extra="ignore")


@dataclass(frozen=True)
class RouteSpec:
    """One route and its handler.

    The handler's parameters are filled by name: `gateway`, `rt`, `user`, `request`, `body`, `query`, and the path's
    parts. It returns a `Wire` model, None for no content, or a response of its own. A `thread_id` in the path, the
    query or the body arrives as that thread's key in the user's tenant.
    """

    method: str
    path: str
    handler: Handler
    status: int = 200
    public: bool = False
    """Whether the route can be used without signing in."""
    streams: bool = False
    produces: str | None = None
    """The media type of an answer that is neither JSON nor an event stream."""
    upload: bool = False
    """Whether the route reads a multipart form with a `file`."""

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler)

    async def respond(self, gateway: Gateway, request: Request) -> Response:
        given: dict[str, Any] = {"gateway": gateway, "rt": gateway.rt, "request": request}
        request.scope["agui.route"] = f"{self.method} {self.path}"
        if not self.public:
            given["user"] = user = await gateway.identify(request)
            if user.guest and self.method != "GET" and not self.streams:
                await quotas.charge_guest_write(gateway.rt, user)
        given |= clean(request.path_params)
        if "query" in self.hints:
            given["query"] = bodies.validate(clean(dict(request.query_params)), self.hints["query"])
        if "body" in self.hints:
            given["body"] = await bodies.parse(await bodies.read_bytes(request), self.hints["body"])
        if not self.public:
            _use_keys(user.within, given)
        if self.streams and getattr(given.get("query"), "stream", True):
            return await with_stream_slot(
                gateway, request, given["user"], given.get("body"), partial(self._handle, given)
            )
        return await self._handle(given)

    async def _handle(self, given: dict[str, Any]) -> Response:
        result = await self.handler(**{name: value for name, value in given.items() if name in self.hints})
        if isinstance(result, Response):
            return result
        return Response(status_code=204) if result is None else json_response(result.data(), self.status)


def _use_keys(tenant: str, given: dict[str, Any]) -> None:
    if "thread_id" in given:
        given["thread_id"] = tenancy.thread_key(tenant, given["thread_id"])
    for part in given.keys() & ("query", "body"):
        tenancy.use_key(tenant, given[part])


class Routes:
    def __init__(self) -> None:
        self.specs: list[RouteSpec] = []

    def __call__(
        self,
        method: str,
        path: str,
        *,
        status: int = 200,
        public: bool = False,
        streams: bool = False,
        produces: str | None = None,
        upload: bool = False,
    ) -> Callable[[H], H]:
        def declare(handler: H) -> H:
            self.specs.append(RouteSpec(method, path, handler, status, public, streams, produces, upload))
            return handler

        return declare


def starlette_routes(gateway: Gateway, specs: list[RouteSpec]) -> list[Route]:
    """One route for each path, so that a 405 names all of its methods."""
    paths: dict[str, dict[str, RouteSpec]] = {}
    for spec in specs:
        paths.setdefault(spec.path, {})[spec.method] = spec

    def route(path: str, methods: dict[str, RouteSpec]) -> Route:
        async def respond(request: Request) -> Response:
            return await methods["GET" if request.method == "HEAD" else request.method].respond(
                gateway, request
            )

        # The host names its users, and their ids may hold a slash.
        return Route(path.replace("{user_id}", "{user_id:path}"), respond, methods=list(methods))

    return [route(path, methods) for path, methods in paths.items()]
