"""After a deploy that changes the rules, reviews each open approval again, so that the right people see it.

This only changes who may answer. It never starts or ends a call, and the gate is safe without it, since every
approved call is reviewed once more before it runs.
"""

import asyncio
import logging
from dataclasses import replace
from functools import partial

from agui_server.core.base.call_records import Interrupt
from agui_server.core.base.errors import Forbidden, NotFound, Unavailable
from agui_server.core.base.ids import new_id, now
from agui_server.core.base.records import Job
from agui_server.core.calls.approval import Reviewed
from agui_server.core.calls.terms import following
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import edits, gate, terms
from agui_server.runtime.calls.review import REVIEW_SECONDS
from agui_server.runtime.ops.rule_versions import rules_version
from agui_server.store import calls, interrupts, pending, threads, timers
from agui_server.store.database import Tx

log = logging.getLogger(__name__)

BATCH = 10
LEASE_MS = (REVIEW_SECONDS + 15) * 1000
"""For this long a batch belongs to the process that took it."""
ROLLOUT_MS = 15 * 60_000
"""After this, a cluster looks once more at the approvals raised since, since an old process may have raised them."""


class RulesJob:
    name = "rules"

    def __init__(self, rt: Runtime) -> None:
        self._rt = rt
        self.version = rules_version(rt)

    def register(self, tx: Tx) -> None:
        """The rules of the process that started last are the present ones."""
        if self.version in (earlier := timers.lock(tx, self.name)):
            return
        for job in earlier.values():
            timers.remove(tx, job)
        due = now() if earlier or pending.of_all_tenants(tx, None, since=0, limit=1) else None
        timers.rows.insert(tx, Job(name=self.name, version=self.version, due=due, progress={"began": now()}))

    async def run(self) -> None:
        """Follow the rules for one batch."""
        if (taken := await self._rt.db.write(self._take)) is None:
            return
        job, batch = taken
        following_job = job
        try:
            reviews = await asyncio.gather(*map(self._follow, batch), return_exceptions=True)
            for asked, error in zip(batch, reviews, strict=True):
                if isinstance(error, Unavailable):
                    raise error
                if error:
                    log.error("The approval %s keeps its old terms", asked.id, exc_info=error)
            following_job = self._after(job, batch)
        finally:
            await self._rt.db.write(partial(self._store, following_job))

    def _take(self, tx: Tx) -> tuple[Job, list[Interrupt]] | None:
        job = timers.lock(tx, self.name).get(self.version)
        if job is None or job.due is None or job.due > now():
            return None
        if self._rt.dispatcher.takes_over:
            timers.rows.save(tx, job, replace(job, due=now() + LEASE_MS))
        after, since = job.progress.get("after"), job.progress.get("since", 0)
        return job, pending.of_all_tenants(tx, after, since=since, limit=BATCH)

    def _after(self, job: Job, batch: list[Interrupt]) -> Job:
        if len(batch) == BATCH:
            last = batch[-1]
            return replace(job, progress=job.progress | {"after": [last.tenant, last.created_at, last.id]})
        if self._rt.dispatcher.takes_over and "began" in job.progress:
            return replace(job, due=now() + ROLLOUT_MS, progress={"since": job.progress["began"]})
        return replace(job, due=None, progress={})

    def _store(self, job: Job, tx: Tx) -> None:
        if stored := timers.lock(tx, self.name).get(self.version):
            timers.rows.save(tx, stored, job)

    async def _follow(self, asked: Interrupt) -> None:
        """A call that would now be denied, allowed or could not be reviewed keeps its terms."""
        if asked.kind == "question":
            return
        try:
            reviewed = await edits.review_again(self._rt, asked, None, new_id("run"))
        except (Forbidden, NotFound):
            return  # Its requester or its agent is gone, so it can never run.
        if isinstance(reviewed, Reviewed) and reviewed.requirement:
            await self._rt.db.write(partial(self._adopt, asked, reviewed))

    def _adopt(self, found: Interrupt, reviewed: Reviewed, tx: Tx) -> None:
        thread = threads.lock(tx, found.thread_id)
        asked, call = interrupts.get(tx, found.id), calls.get(tx, found.call_id)
        if not (thread and asked and call) or asked.status != "open":
            return
        if asked.deadline is not None and asked.deadline <= now():
            return  # A longer expiry brings no approval back.
        j = Journal(self._rt, tx, thread)
        if (present := gate.with_approvers(j, call, reviewed).requirement) is None:
            return
        if not self._rt.guests_may_approve:  # The server has no guests, so barring them is no change.
            present = replace(present, guests=asked.requirement.guests)
        # The journal is entered only for a change, since that alone counts as news for a task.
        if (changed := following(asked, present, now())) is not asked:
            with j:
                terms.change(j, asked, changed, because="new rules")
