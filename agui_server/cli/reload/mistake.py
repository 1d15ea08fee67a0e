"""Answers on the port while the project has a mistake, so that whoever uses the server learns of it."""

import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Router
from starlette.types import ASGIApp, Receive, Scope, Send

from agui_server.api.guard import is_own_page_or_program, refuse
from agui_server.api.routes import pages
from agui_server.cli.reload.web import Web, run
from agui_server.core.base.errors import Unavailable
from agui_server.core.base.text import clean_text

CODE = "start_failed"


def mistake_app(message: str, cors_origins: Sequence[str]) -> ASGIApp:
    """The pages load as usual, so that the chat can show the mistake and notice its end. All else is a 503."""

    async def explain(scope: Scope, receive: Receive, send: Send) -> None:
        # Nobody can be signed in now, and the message may quote the project's code.
        cause = clean_text(message) if is_own_page_or_program(scope) else "Its terminal shows the cause."
        error = Unavailable(
            f"The server is down until a mistake is fixed.\n{cause}", code=CODE, retry_after=1
        )
        await refuse(error, scope, receive, send)

    return CORSMiddleware(
        Router(pages.routes, redirect_slashes=False, default=explain),
        allow_origins=cors_origins,
        allow_methods=["*"],
        allow_headers=["*"],
        allow_credentials="*" not in cors_origins,
    )


@contextmanager
def showing(message: str, cors_origins: Sequence[str], listener: socket.socket) -> Iterator[None]:
    web = Web(mistake_app(message, cors_origins))
    ended = threading.Event()

    async def serve() -> None:
        async with web.serving(listener.dup()):
            await web.until(ended)

    thread = threading.Thread(target=lambda: run(serve()), daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
