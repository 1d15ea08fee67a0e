"""Rate limits, counted in the transaction that admits a run, so that they hold across restarts and processes.

Counting locks a row until the commit. So a high limit is split among several rows, each with its share of it, and
requests that pick different rows do not wait for each other. A row's minute begins with its first use.
"""

import random
from functools import cache

from sqlalchemy import BigInteger, Text, bindparam, delete, select, text

from agui_server.store.database import Query, Tx
from agui_server.store.tables import rates

MINUTE = 60_000
LEAST_SHARE = 60
"""A row that is used about once a second keeps nobody waiting, so a limit is split no finer than this."""
MOST_ROWS = 64

# ON CONFLICT locks even a row that it leaves alone. Passing over full rows first means that two requests which
# try several rows cannot deadlock.
_HIT = Query(
    text(
        """
        INSERT INTO rates (name, until, used) SELECT :name, :until, 1
        WHERE NOT EXISTS (SELECT 1 FROM rates WHERE name = :name AND until > :now AND used >= :share)
        ON CONFLICT (name) DO UPDATE SET
            used = CASE WHEN rates.until <= :now THEN 1 ELSE rates.used + 1 END,
            until = CASE WHEN rates.until <= :now THEN excluded.until ELSE rates.until END
        WHERE rates.until <= :now OR rates.used < :share
        RETURNING used
        """
    ).bindparams(
        bindparam("name", type_=Text),
        *(bindparam(name, type_=BigInteger) for name in ("until", "now", "share")),
    )
)
# A locked row is skipped: a request is being counted in it, and waiting for that could deadlock.
_SPENT = select(rates.c.name).where(rates.c.until < bindparam("before")).with_for_update(skip_locked=True)
_PURGE = Query(delete(rates).where(rates.c.name.in_(_SPENT)))


def hit(tx: Tx, name: str, per_minute: int, now: int) -> float | None:
    """Count one use. If the limit is reached, count nothing and return the seconds to wait."""

    def count_in(part: int) -> bool:
        return bool(tx.all(_HIT, name=_row(name, part), until=now + MINUTE, now=now, share=shares[part]))

    shares = _shares(per_minute)
    if count_in(random.randrange(len(shares))):
        return None
    full = _full(tx, name, shares, now)
    if any(count_in(part) for part in random.sample(range(len(shares)), len(shares)) if part not in full):
        return None
    return (min(full.values(), default=now + MINUTE) - now) / 1000


def wait(tx: Tx, name: str, per_minute: int, now: int) -> float | None:
    """What `hit` would return, without counting anything."""
    shares = _shares(per_minute)
    full = _full(tx, name, shares, now)
    return (min(full.values()) - now) / 1000 if len(full) == len(shares) else None


def purge(tx: Tx, before: int) -> None:
    tx.all(_PURGE, before=before)


@cache
def _shares(per_minute: int) -> tuple[int, ...]:
    """Each row's share. They add up to the limit."""
    limit = int(min(per_minute, 2**62))
    count = max(1, min(limit // LEAST_SHARE, MOST_ROWS))
    return tuple((limit + part) // count for part in range(count))


def _row(name: str, part: int) -> str:
    return f"#{part}/{name}" if part else name


def _full(tx: Tx, name: str, shares: tuple[int, ...], now: int) -> dict[int, int]:
    """The rows that have used up their share, each with the end of its minute."""
    names = {f"row{part}": _row(name, part) for part in range(len(shares))}
    found = {row[0]: row[1:] for row in tx.all(_current(len(shares)), now=now, **names)}
    return {
        part: found[row][1]
        for part, row in enumerate(names.values())
        if row in found and found[row][0] >= shares[part]
    }


@cache
def _current(count: int) -> Query:
    names = [bindparam(f"row{part}", type_=Text) for part in range(count)]
    wanted = select(rates.c.name, rates.c.used, rates.c.until)
    return Query(wanted.where(rates.c.name.in_(names), rates.c.until > bindparam("now")))
