"""Connects a command to a running server, and words the client's errors for the command line."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from agui_server.cli.inert import inert
from agui_server.core.base.errors import AguiError, ConfigError

if TYPE_CHECKING:
    from agui_client import Client, ClientError

T = TypeVar("T")

DEFAULT_URL = "http://127.0.0.1:8000"


def with_client(url: str, work: "Callable[[Client], Awaitable[T]]") -> T:
    """Run `work` with a client. Its key comes from AGUI_API_KEY, since other users can read a command line.

    The platform's staff name a tenant in AGUI_TENANT.
    """
    from httpx import InvalidURL

    from agui_client import Client, ClientError

    key = os.environ.get("AGUI_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ConfigError("AGUI_API_KEY holds a character that no key has. Copy the key again.")

    async def run() -> T:
        tenant = os.environ.get("AGUI_TENANT", "").strip()
        async with Client(url if "://" in url else f"http://{url}", token=key, tenant=tenant) as client:
            return await work(client)

    try:
        return asyncio.run(run())
    except InvalidURL as error:
        raise ConfigError(f"{url!r} is not an address such as {DEFAULT_URL}: {error}") from None
    except ClientError as error:
        raise AguiError(inert(explain(error)), code=error.code) from None


def explain(error: "ClientError") -> str:
    if getattr(error, "status", None) != 401:
        return error.message
    if os.environ.get("AGUI_API_KEY"):
        return f"AGUI_API_KEY was refused. {error.message}"
    return "This server needs a key or token. Put yours in AGUI_API_KEY."
