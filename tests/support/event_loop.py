"""Lets a test pass a deadline at a moment of its choice. A short real deadline may pass too early on a busy machine."""

import asyncio


def skip_ahead(monkeypatch, seconds):
    """Move the running event loop's clock on. Skip less than `PATIENCE`, or the test's own waits end too."""
    loop = asyncio.get_running_loop()
    monkeypatch.setattr(loop, "time", lambda time=loop.time: time() + seconds)
