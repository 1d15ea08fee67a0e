"""The chat page, the console and the embeddable element. Their links are relative, so they work under any prefix."""

import gzip
import hashlib
from functools import lru_cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

STATIC = Path(__file__).parent.parent / "static"

MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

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


@lru_cache(maxsize=16)
def _packed(path: Path, modified: int) -> tuple[bytes, str]:
    """The file gzipped, and its tag. `modified` makes a rebuilt file miss the cache."""
    body = path.read_bytes()
    return gzip.compress(body, mtime=0), f'W/"{hashlib.sha256(body).hexdigest()[:20]}"'


def static_file(request: Request, name: str, headers: dict[str, str]) -> Response:
    path = STATIC / name
    if not path.is_file():
        return PlainTextResponse(
            "The chat has not been built. Install the package again: pip install -e .", 503
        )
    packed, tag = _packed(path, path.stat().st_mtime_ns)
    headers = headers | {
        "Cache-Control": "no-cache",
        "ETag": tag,
        "Vary": "Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    }
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(packed, 200, headers | {"Content-Encoding": "gzip"}, MEDIA_TYPES[path.suffix])
    return Response(path.read_bytes(), 200, headers, MEDIA_TYPES[path.suffix])


def chat_page(request: Request) -> Response:
    return static_file(request, "index.html", PAGE_HEADERS)


def console(request: Request) -> Response:
    return static_file(request, "console.html", PAGE_HEADERS)


def widget(request: Request) -> Response:
    return static_file(request, "widget.js", WIDGET_HEADERS)


def asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in {path.name for path in STATIC.glob("*") if path.suffix in (".js", ".css", ".svg")}:
        raise HTTPException(404)
    return static_file(request, name, PAGE_HEADERS)


routes = [
    Route("/", chat_page),
    Route("/console", console),
    Route("/widget.js", widget),
    Route("/assets/{name}", asset),
]
