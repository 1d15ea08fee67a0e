"""Shares a prompt's limited room for files between the messages that hold them.

Messages are served in the order in which they were written, so a new one changes nothing for those before it while
there is room. When there is none, the files that were attached longest ago give up more than is needed. The
prompt, and with it the provider's cache, then stays the same for the next few files.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

KEPT = 3 / 4
"""When the room runs out, older files keep this much of what the new message leaves."""


@dataclass(slots=True, eq=False)
class Share:
    """What one file gets in one message. A later message may still reduce it."""

    amount: int
    same_as: "Share | None" = None
    """An earlier share of the same file, which makes sending it again needless."""


class Room:
    """Room for `limit` characters of text or, with `files`, for that many whole files of `limit` bytes in all."""

    def __init__(self, limit: int, files: int | None = None) -> None:
        self._limit, self._files = limit, files
        self._used = 0
        self._latest: dict[str, Share] = {}
        self._by_age: dict[Share, None] = {}

    def serve(self, sizes: Mapping[str, int]) -> dict[str, Share]:
        """The shares of the next message's files, which `sizes` lists by id."""
        shares, own = {}, []
        amounts = self._alone(sizes)
        spare = self._limit - sum(amounts.values())
        for file_id, amount in amounts.items():
            earlier = self._latest.get(file_id)
            if earlier and earlier.amount >= amount > 0:
                shares[file_id] = Share(0, same_as=earlier)
                self._reduce(earlier, earlier.amount - amount - spare)
                spare -= earlier.amount - amount
                del self._by_age[earlier]
                own.append(earlier)
            else:
                shares[file_id] = Share(amount)
                if amount:
                    self._latest[file_id] = shares[file_id]
                    self._used += amount
                    own.append(shares[file_id])
        self._make_room(own)
        return shares

    def _alone(self, sizes: Mapping[str, int]) -> dict[str, int]:
        """What each file would get if its message had the whole room."""
        amounts, left = dict.fromkeys(sizes, 0), self._limit
        if self._files is None:
            # Short texts first, so that long ones share what those leave.
            for served, file_id in enumerate(sorted(sizes, key=sizes.__getitem__)):
                amounts[file_id] = min(sizes[file_id], left // (len(sizes) - served))
                left -= amounts[file_id]
            return amounts
        count = 0
        for file_id, size in sizes.items():
            if 0 < size <= left and count < self._files:
                amounts[file_id], left, count = size, left - size, count + 1
        return amounts

    def _make_room(self, own: Sequence[Share]) -> None:
        """Reduce older shares until the new message's `own` shares fit."""
        size = sum(share.amount for share in own)
        places = math.inf if self._files is None else self._files - len(own)
        if self._used > self._limit or len(self._by_age) > places:
            limit = size + int((self._limit - size) * KEPT)
            while self._used > limit or len(self._by_age) > places * KEPT:
                oldest = next(iter(self._by_age))
                # A text can be shortened. Any other file is sent whole or not at all.
                self._reduce(oldest, self._used - limit if self._files is None else oldest.amount)
                if not oldest.amount:
                    del self._by_age[oldest]
        self._by_age |= dict.fromkeys(own)

    def _reduce(self, share: Share, by: int) -> None:
        cut = min(max(by, 0), share.amount)
        share.amount -= cut
        self._used -= cut
