import time
from types import SimpleNamespace

import pytest

from agui_server.core.base import ids
from tests.access.conftest import office  # noqa: F401
from tests.access.test_webhooks import receiver  # noqa: F401


class Clock:
    """The clock of all servers in this process. It runs, and a test can move it on."""

    def __init__(self, serve):
        self.servers, self._ahead = [serve], 0

    def time_ns(self):
        return time.time_ns() + self._ahead

    def jump(self, **time):
        self.set(ids.now() / 1000 + time.get("hours", 0) * 3600 + time.get("minutes", 0) * 60)

    def set(self, seconds):
        self._ahead = int(seconds * 1e9) - time.time_ns()
        for each in self.servers:
            if rt := getattr(each, "server", None) and each.server._rt:
                for timer in (rt.deadlines, *(channel.timer for channel in rt.channels.values())):
                    timer.set(0)


@pytest.fixture
def clock(serve, monkeypatch):
    clock = Clock(serve)
    monkeypatch.setattr(ids, "time", SimpleNamespace(time_ns=clock.time_ns))
    return clock
