"""Keeps the number of live runs within a limit. Far below the limit, most admissions neither count runs nor lock."""

from time import monotonic

from agui_server.store import load
from agui_server.store.database import Tx

NEAR = 200
"""Within this many runs of a limit, admissions take a lock. No more than this are expected at the same moment."""
GATEWAYS = 64
"""Farther from the limit, a process takes one in this many of the free places without counting again."""
TRUST_SECONDS = 1.0


class Headroom:
    def __init__(self) -> None:
        self._places: dict[str | None, int] = {}
        self._until = 0.0

    def has_room(self, tx: Tx, owner: str | None, limit: int) -> bool:
        """Whether one more run may start in this owner's threads, or with None in anyone's."""
        if monotonic() > self._until:
            self._places, self._until = {}, monotonic() + TRUST_SECONDS
        if self._places.get(owner):
            self._places[owner] -= 1
            return True
        if limit > NEAR:
            free = limit - load.live_runs(tx, owner)
            if free <= 0:
                return False
            if free > NEAR:
                self._places[owner] = int(min(free, 2**31)) // GATEWAYS
                return True
        tx.lock("live runs" if owner is None else f"live runs of {owner}")
        return load.live_runs(tx, owner) < limit
