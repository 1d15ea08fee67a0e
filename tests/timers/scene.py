"""What the tests of timers share."""

from agui_server.core.base.ids import now
from agui_server.store import timers
from tests.access.office import inbox
from tests.support.server import until


async def swept(serve):
    """Wait until no timer and no job is overdue, or at work."""

    def is_done(tx):
        due = [*(time for time, _ in timers.nearest(tx, 1)), *(job.due for job in timers.jobs(tx))]
        at_work = any(job.name == "rules" and "began" in job.progress and job.due for job in timers.jobs(tx))
        return not at_work and all(time is None or time > now() for time in due)

    async def condition():
        return await serve.server._rt.db.read(is_done)

    await until(condition)


async def waiting(api, count=1):
    """The user's inbox, once it has this many items."""

    async def found():
        items = await inbox(api)
        return len(items) == count and items

    return await until(found)


async def fates(api, *expected, thread="t"):
    """The thread's tool messages, once it is at rest and they show these fates."""

    async def shown():
        await api.settled(thread)
        results = [each for each in await api.messages(thread) if each["role"] == "tool"]
        return [each["metadata"]["fate"] for each in results] == [*expected] and results

    found = await until(shown)
    await api.settled(thread)
    return found


def read_by(model):
    """All that the model was last given."""
    return "\n".join(message.text for message in model.requests[-1].messages)
