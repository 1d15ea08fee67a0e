"""Runs a `Server` under uvicorn, as a web server or as a worker."""

import asyncio
import errno
import logging
import os
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from agui_server.api.guard import is_loopback
from agui_server.core.base.errors import ConfigError
from agui_server.core.base.logs import JsonFormatter, TextFormatter
from agui_server.server import Server


class _Uvicorn(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Stop on a signal without raising it again, as uvicorn would, so that our lifespan can finish."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self.handle_exit)
        yield

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Everything is stored, so a second Ctrl+C may end the process on the spot.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        super().handle_exit(sig, frame)


def listen(server: Server, host: str, port: int, log_level: str, announce: Callable[[str], None]) -> None:
    """Serve until a signal. `announce` gets the server's address once requests will be answered."""
    require_auth(server, host)
    set_up_logging(log_level)
    config = web_config(server, int(server.shutdown_grace) + 5)

    async def run(listener: socket.socket) -> None:
        async with server.whole_process():
            web = _Uvicorn(config)
            with web.capture_signals():
                announce(address(host, listener))
                await web.serve([listener])

    with bind(host, port) as listener, asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
        runner.run(run(listener))


def work(
    server: Server, host: str, port: int | None, log_level: str, announce: Callable[[str | None], None]
) -> None:
    """Drive runs until a signal. With a port, answer health checks there; `announce` gets that address."""
    set_up_logging(log_level)

    async def run(listeners: list[socket.socket]) -> None:
        async with server.whole_process():
            web = _Uvicorn(web_config(server.probes(), 1))
            with web.capture_signals():
                announce(address(host, listeners[0]) if listeners else None)
                await web.serve(listeners)

    with nullcontext() if port is None else bind(host, port, "--health-port") as listener:
        loop_factory = web_config(server, 1).get_loop_factory()
        with asyncio.Runner(loop_factory=loop_factory) as runner:
            runner.run(run([listener] if listener else []))


def require_auth(server: Server, host: str) -> None:
    if server.auth is None and not is_loopback(host):
        raise ConfigError(
            f"Will not listen on {host!r} without authentication: anyone who reached it could run the tools "
            "and approve them. Configure authentication, or use --host 127.0.0.1."
        )


def web_config(app: ASGIApp, grace: int) -> uvicorn.Config:
    """`grace` is the seconds that open requests get once the server stops."""
    return uvicorn.Config(
        app,
        # We enter the lifespan ourselves, so that a failed start gives our error and not uvicorn's traceback.
        lifespan="off",
        # An access log would record query strings, which hold what people search for.
        access_log=False,
        log_config=None,
        server_header=False,
        timeout_graceful_shutdown=grace,
    )


def bind(host: str, port: int, option: str = "--port") -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ConfigError(
                f"Port {port} is in use. Stop what uses it, or choose another with {option}."
            ) from None
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise ConfigError(f"Cannot listen on {host}, port {port}: {cause}.") from None
    # Send each small event at once. Accepted connections inherit this option.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(host: str, listener: socket.socket) -> str:
    port = listener.getsockname()[1]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def set_up_logging(level: str) -> None:
    # Other libraries stay at warnings: below that, some of them log URLs, prompts and keys.
    style = os.environ.get("AGUI_LOG_FORMAT") or "text"
    if style not in ("text", "json"):
        raise ConfigError(f"AGUI_LOG_FORMAT must be text or json, not {style!r}.")
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter() if style == "json" else TextFormatter())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("agui_server").setLevel(level.upper())
