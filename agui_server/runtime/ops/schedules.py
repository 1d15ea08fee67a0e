"""Fires schedules. A firing's thread is made in the transaction that moves its job on, so it happens once.

A job's version is its schedule's times. During a deploy each process fires the times that it knows, and a time that
two versions share fires once.
"""

import logging
from dataclasses import dataclass, replace
from functools import cached_property, partial

from agui_server.core.base.errors import Forbidden
from agui_server.core.base.ids import SCHEDULED, new_id, now
from agui_server.core.base.records import Job
from agui_server.core.base.request import RunRequest
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import clean_text, dump_json
from agui_server.core.base.user import User
from agui_server.core.runs import time_zone
from agui_server.core.runs.schedules import Schedule
from agui_server.runtime.base import storage
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import rights
from agui_server.runtime.runs import advance, threads
from agui_server.store import restores, timers
from agui_server.store.database import Tx

log = logging.getLogger(__name__)

PREFIX = "schedule "


@dataclass(frozen=True, eq=False)
class ScheduleJob:
    rt: Runtime
    agent: str
    schedule: Schedule

    @cached_property
    def name(self) -> str:
        return PREFIX + dump_json([self.agent, self.schedule.tenant, self.schedule.name])

    @cached_property
    def version(self) -> str:
        return " ".join([*self.schedule.cron.split(), self.schedule.timezone])

    def register(self, tx: Tx) -> None:
        if self.version not in timers.lock(tx, self.name):
            timers.rows.insert(
                tx, Job(name=self.name, version=self.version, due=self.schedule.next_after(now()))
            )

    async def run(self) -> None:
        try:
            user = await rights.present(self.rt, self.schedule.owner)
        except Forbidden:
            user = None
        if cause := await self.rt.db.write(partial(self._fire, user)):
            log.error("The schedule %r of %s did not fire. %s", self.schedule.name, self.agent, cause)

    def _fire(self, user: User | None, tx: Tx) -> str | None:
        """Returns the cause if a firing had to be left out."""
        versions, moment = timers.lock(tx, self.name), now()
        if (job := versions.get(self.version)) is None or job.due is None or job.due > moment:
            return None
        # Counting on from the present makes one firing of all that were missed.
        following = replace(job, due=self.schedule.next_after(moment))
        if any(each.progress.get("fired", 0) >= job.due for each in versions.values()):
            timers.rows.save(tx, job, following)
            return None
        timers.rows.save(tx, job, replace(following, progress={"fired": moment}))
        if user is None:
            return f"The directory does not know the user {self.schedule.user!r}."
        if cause := storage.exceeded(self.rt, tx, user.key):
            return cause
        self._start_thread(tx, user, job.due)
        return None

    def _start_thread(self, tx: Tx, user: User, due: int) -> None:
        title = f"{self.schedule.name}, {self.schedule.local(now()):%Y-%m-%d %H:%M}"
        blank = threads.blank_thread(Scope.of(user).thread_key(new_id("thread")), self.agent, user, title)
        thread = threads.add(tx, blank)
        assert thread is not None
        request = RunRequest(
            thread_id=thread.id,
            via="server",
            messages=[
                {"id": new_id(SCHEDULED), "role": "user", "content": clean_text(self.schedule.message)}
            ],
            setup={"context": [{"description": time_zone.DESCRIPTION, "value": self.schedule.timezone}]},
        )
        with Journal(self.rt, tx, thread) as j:
            advance.start(j, replace(advance.new_run(j, request, user), reply=True), request)
            # The original of a restored database may have had this firing already.
            if (restored_at := restores.latest(tx)) and due <= restored_at:
                j.update(restored_at=restored_at)
