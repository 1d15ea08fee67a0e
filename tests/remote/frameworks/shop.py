"""What the three agents share: their tools' bodies, the record of payments, and the way they are started.

Each agent runs in an environment of its own, as `python NAME.py PORT MODEL_URL FOLDER`.
"""

import asyncio
import os
import sys
from pathlib import Path

import uvicorn
from starlette.responses import Response

PORT, MODEL_URL, FOLDER = int(sys.argv[1]), sys.argv[2], Path(sys.argv[3])


async def look(what: str) -> str:
    """Look something up."""
    return f"Saw {what}"


async def pay(to: str, amount: int) -> str:
    """Pay someone."""
    if amount < 0:
        raise ValueError("No such amount.")
    await _stop_at(f"before-{to}")
    with (FOLDER / "payments").open("a") as payments:
        payments.write(f"{to} {amount}\n")
        os.fsync(payments)
    await _stop_at(f"after-{to}")
    return f"Paid {to} {amount}"


async def _stop_at(point):
    """Wait for as long as a test keeps the file `hold-POINT`, and leave `at-POINT` to say so."""
    while (FOLDER / f"hold-{point}").exists():
        (FOLDER / f"at-{point}").touch()
        await asyncio.sleep(0.02)


def serve(app):
    app.add_route("/healthz", lambda request: Response())
    uvicorn.run(app, host="127.0.0.1", port=PORT, log_level="warning")
