"""Storage quotas. A thread's owner pays for all that is in it, whoever wrote it."""

import logging

from agui_server.core.base.errors import TooLarge
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import storage
from agui_server.store.database import Tx

log = logging.getLogger(__name__)

OVERDRAFT = 2
"""Answers and results are taken past a quota. Past this many times the quota, the agent then stops."""


def require_room(rt: Runtime, tx: Tx, owner: str, *, more: int = 0, overdraft: bool = False) -> None:
    """Refuse unless what the owner has stored, with `more` bytes, is within the quota.

    Call it after the transaction's writes, which then count and which a refusal undoes.
    """
    if cause := exceeded(rt, tx, owner, more=more, overdraft=overdraft):
        raise TooLarge(cause, code="storage_quota")


def exceeded(rt: Runtime, tx: Tx, owner: str, *, more: int = 0, overdraft: bool = False) -> str | None:
    """Words for the user about the quota that the owner is past, or None."""
    if rt.single_user:
        return None
    limits, times, guests = rt.limits, OVERDRAFT if overdraft else 1, storage.guests_account(owner)
    who, limit = ("user", limits.storage_per_user) if guests is None else ("guest", limits.storage_per_guest)
    if storage.used(tx, owner) + more > limit * times:
        return (
            f"A {who} may store {_amount(limit)} (`limits.storage_per_{who}`), and there is not enough of that left. "
            "Delete some threads or documents."
        )
    if guests is not None and storage.used(tx, guests) + more > limits.storage_all_guests * times:
        log.warning("A guest was refused. Raise `limits.storage_all_guests`, or set a `retention`.")
        return (
            f"All guests together may store {_amount(limits.storage_all_guests)} (`limits.storage_all_guests`), "
            "and there is not enough of that left. Try again later."
        )
    return None


def _amount(size: int) -> str:
    for unit, name in ((10**9, "GB"), (10**6, "MB"), (10**3, "kB")):
        if size >= unit:
            return f"{size / unit:,.4g} {name}"
    return f"{size} bytes"
