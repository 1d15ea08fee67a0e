"""The chat page, the console and the embeddable element. Their links are relative, so they work under any prefix."""

from functools import partial
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles

STATIC = Path(__file__).parent.parent / "static"

# The operating system's own table of types may be wrong, and a browser refuses a script of the wrong type.
MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
}

PAGE_HEADERS = {
    # No framing: another site could lay its own page over an Approve button.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types lit-html 'allow-duplicates'"
    ),
    "Referrer-Policy": "same-origin",
}

# Any page may load the script. What it may then ask of the server is up to `cors_origins`.
WIDGET_HEADERS = {"Access-Control-Allow-Origin": "*", "Cross-Origin-Resource-Policy": "cross-origin"}


_FILES = StaticFiles(directory=STATIC, check_dir=False)


async def _serve(request: Request, name: str, headers: dict[str, str]) -> Response:
    response = await _FILES.get_response(name, request.scope)
    response.headers.update(headers | {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"})
    # The tag is weak because it stands for both the plain and the gzipped file.
    response.headers["ETag"] = f"W/{response.headers['ETag']}"
    if response.status_code == 304:
        response.headers["Vary"] = "Accept-Encoding"
    else:
        response.headers["Content-Type"] = MEDIA_TYPES[Path(name).suffix]
    return response


async def _page(name: str, headers: dict[str, str], request: Request) -> Response:
    try:
        return await _serve(request, name, headers)
    except HTTPException:
        return PlainTextResponse(
            "The chat has not been built. Install the package again: pip install -e .", 503
        )


async def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    if Path(name).suffix not in (".js", ".css", ".svg"):
        raise HTTPException(404)
    return await _serve(request, name, PAGE_HEADERS)


# Every file is compressed, but not the empty body of a 304.
_GZIP = [Middleware(GZipMiddleware, minimum_size=1)]

routes = [
    Route("/", partial(_page, "index.html", PAGE_HEADERS), middleware=_GZIP),
    Route("/console", partial(_page, "console.html", PAGE_HEADERS), middleware=_GZIP),
    Route("/widget.js", partial(_page, "widget.js", WIDGET_HEADERS), middleware=_GZIP),
    Route("/assets/{name}", _asset, middleware=_GZIP),
]
