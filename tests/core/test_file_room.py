import random

import pytest

from agui_server.core.content.file_room import Room


@pytest.mark.parametrize("files", [None, 0, 1, 5])
@pytest.mark.parametrize("seed", range(20))
def test_shares_fit_the_room_serve_the_newest_and_change_only_when_it_is_full(seed, files):
    chance = random.Random(seed)
    sizes = {str(n): chance.choice([0, 1, 10, 40, 90, 150]) for n in range(12)}
    room, shares = Room(100, files), []
    for _ in range(30):
        message = {name: sizes[name] for name in chance.sample(list(sizes), chance.randint(1, 3))}
        before = [share.amount for share in shares]
        new, alone = room.serve(message), Room(100, files).serve(message)
        added = [share.amount for share in new.values()]
        most = files if files is not None else 1000
        if sum(before + added) <= 100 and sum(map(bool, before + added)) <= most:
            assert [share.amount for share in shares] == before
        shares += new.values()
        assert sum(share.amount for share in shares) <= 100
        assert sum(bool(share.amount) for share in shares) <= most
        assert all((new[name].same_as or new[name]).amount >= alone[name].amount for name in message)
