import asyncio

import pytest

from agui_server.models.deadline import Deadline


async def wait(deadline, event):
    with deadline:
        await event.wait()


async def test_a_deadline_that_is_brought_forward_ends_the_wait_and_leaves_the_task_uncancelled():
    deadline = Deadline(3600)
    with deadline:
        pass
    deadline.at -= 3600
    with pytest.raises(TimeoutError):
        await wait(deadline, asyncio.Event())
    assert asyncio.current_task().cancelling() == 0


async def test_a_deadline_that_is_put_off_lets_the_wait_go_on():
    deadline, event = Deadline(0), asyncio.Event()
    with deadline:
        pass
    deadline.at += 3600
    asyncio.get_running_loop().call_later(0.01, event.set)
    await wait(deadline, event)
    assert event.is_set()
    deadline.close()


async def test_a_cancel_that_meets_the_deadline_stays_a_cancel():
    deadline = Deadline(0.01)
    task = asyncio.create_task(wait(deadline, asyncio.Event()))
    asyncio.get_running_loop().call_at(deadline.at, task.cancel)
    with pytest.raises(asyncio.CancelledError):
        await task
