"""The chat page, the console and the embeddable element. Their links are relative, so they work under any prefix."""

import gzip
import hashlib
import os
from functools import lru_cache, partial
from pathlib import Path

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

STATIC = Path(__file__).parents[2] / "static"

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


@lru_cache(maxsize=16)
def _load(path: Path, modified: int) -> tuple[bytes, bytes, str]:
    """A file's bytes, plain and gzipped, and their ETag. `modified` makes a rebuilt file miss the cache."""
    plain = path.read_bytes()
    return plain, gzip.compress(plain, mtime=0), f'"{hashlib.sha256(plain).hexdigest()[:20]}"'


class _Bundle(StaticFiles):
    """Serves each file from memory, gzipped once, with an ETag made from its content.

    Anyone may fetch these files, and GZipMiddleware would spend 10 ms of CPU on each request for the element.
    Starlette's own ETag comes from the file's time, which differs between the machines behind a load balancer.
    """

    def file_response(
        self,
        full_path: str | os.PathLike[str],
        stat_result: os.stat_result,
        scope: Scope,
        status_code: int = 200,
    ) -> Response:
        path, request_headers = Path(full_path), Headers(scope=scope)
        plain, gzipped, tag = _load(path, stat_result.st_mtime_ns)
        headers = {
            "Cache-Control": "no-cache",
            # The tag is weak because it stands for both the plain and the gzipped file.
            "ETag": f"W/{tag}",
            "Vary": "Accept-Encoding",
            "X-Content-Type-Options": "nosniff",
        }
        if self.is_not_modified(Headers({"etag": tag}), request_headers):
            return Response(None, 304, headers)
        if "gzip" in request_headers.get("accept-encoding", ""):
            return Response(
                gzipped, status_code, headers | {"Content-Encoding": "gzip"}, MEDIA_TYPES[path.suffix]
            )
        return Response(plain, status_code, headers, MEDIA_TYPES[path.suffix])


_FILES = _Bundle(directory=STATIC, check_dir=False)


async def _serve(request: Request, name: str, headers: dict[str, str]) -> Response:
    response = await _FILES.get_response(name, request.scope)
    response.headers.update(headers)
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
    # The element imports the highlighter, from whichever page it is on.
    return await _serve(request, name, WIDGET_HEADERS if name == "highlight.js" else PAGE_HEADERS)


routes = [
    Route("/", partial(_page, "index.html", PAGE_HEADERS)),
    Route("/console", partial(_page, "console.html", PAGE_HEADERS)),
    Route("/widget.js", partial(_page, "widget.js", WIDGET_HEADERS)),
    Route("/assets/{name}", _asset),
]
