"""Serves any contender, with the same settings for all. It needs only uvicorn."""

import pkgutil
import socket
import sys
from typing import Any

import uvicorn


def listen(app: Any, descriptor: int) -> None:
    config = uvicorn.Config(
        app, loop="uvloop", http="httptools", log_level="warning", backlog=4096, timeout_keep_alive=60
    )
    uvicorn.Server(config).run([socket.socket(fileno=descriptor)])


if __name__ == "__main__":
    descriptor, factory, api_base = sys.argv[1:]
    listen(pkgutil.resolve_name(factory)(api_base), int(descriptor))
