"""A timeout that is cheap to move."""

import asyncio
from typing import Any


class Deadline:
    """Raises `TimeoutError` from a `with` block that is still waiting at the loop time `at`.

    `asyncio.timeout` would make and cancel a timer for each token. This keeps one timer for a whole answer,
    and looks at `at` only when the timer fires.
    """

    def __init__(self, seconds: float) -> None:
        self._loop = asyncio.get_running_loop()
        self.at = self._loop.time() + seconds
        self._timer: asyncio.TimerHandle | None = None
        self._timer_at = 0.0
        self._waiter: asyncio.Task[Any] | None = None
        self._cancels_before = 0
        self._expired = False

    def __enter__(self) -> None:
        self._waiter = waiter = asyncio.current_task(self._loop)
        self._cancels_before = waiter.cancelling() if waiter else 0
        if self._timer is None or self.at < self._timer_at:
            self._arm()

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        waiter, self._waiter = self._waiter, None
        if waiter is not None and self._expired:
            self._expired = False
            # If someone else has cancelled the task too, theirs stands.
            if waiter.uncancel() <= self._cancels_before and kind is asyncio.CancelledError:
                raise TimeoutError

    def close(self) -> None:
        if self._timer is not None:
            self._timer.cancel()

    def _arm(self) -> None:
        self.close()
        self._timer_at = self.at
        self._timer = self._loop.call_at(self.at, self._fire)

    def _fire(self) -> None:
        self._timer = None
        if self._waiter is None:
            return
        if self.at > self._timer_at:
            self._arm()
        else:
            self._expired = True
            self._waiter.cancel()
