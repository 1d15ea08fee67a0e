"""A worker's only routes: health checks and metrics. They need no sign-in, and reveal no user or thread."""

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from agui_server.api.responses import error_response, json_response
from agui_server.core.base.errors import Unavailable
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.ops.health import METRICS_TYPE, check, exposition


def build_probes(rt: Runtime) -> Starlette:
    async def alive(_: Request) -> Response:
        return json_response({"status": "ok"})

    async def ready(request: Request) -> Response:
        try:
            await check(rt)
        except Unavailable as error:
            return error_response(error)
        return await alive(request)

    async def metrics(_: Request) -> Response:
        return Response(await exposition(rt), media_type=METRICS_TYPE)

    return Starlette(routes=[Route("/healthz", alive), Route("/readyz", ready), Route("/metrics", metrics)])
