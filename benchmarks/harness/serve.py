"""The measured process: uvicorn, the app, and a route that reports what cannot be seen from outside."""

import asyncio
import gc
import pkgutil
import sys
from collections import Counter
from typing import Any

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from agui_server.store.sqlite.connection import Connection
from benchmarks.comparison.listen import listen


def count_transactions() -> Counter[str]:
    counts: Counter[str] = Counter()
    transact = Connection.transact

    def counting(self: Any, begin: str, work: Any) -> Any:
        counts[begin] += 1
        return transact(self, begin, work)

    Connection.transact = counting  # type: ignore[method-assign]
    return counts


def with_probe(app: ASGIApp) -> ASGIApp:
    transactions = count_transactions()

    async def probed(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") != "/probe":
            return await app(scope, receive, send)
        gc.collect()
        counts = {
            "commits": transactions["BEGIN IMMEDIATE"],
            "tasks": len(asyncio.all_tasks()),
            "objects": len(gc.get_objects()),
        }
        return await JSONResponse(counts)(scope, receive, send)

    return probed


if __name__ == "__main__":
    descriptor, factory, api_base = sys.argv[1:]
    listen(with_probe(pkgutil.resolve_name(factory)(api_base)), int(descriptor))
