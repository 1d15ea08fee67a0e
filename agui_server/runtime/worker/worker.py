"""Drives the runs whose tickets reach this process, and sees that none is left live without a driver."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from agui_server.core.base.errors import Unavailable
from agui_server.core.base.ids import now
from agui_server.core.base.records import Ticket
from agui_server.dispatch.dispatcher import Drive
from agui_server.runtime.base import tracing
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.lease import Fenced, Lease, fenced
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.responders.responder import EarlyEnd, Responder
from agui_server.runtime.runs import advance, recover
from agui_server.runtime.worker.driver import Claimed, Driver, Leaving, failure
from agui_server.runtime.worker.steps import Orphaned, Steps
from agui_server.store import runs
from agui_server.store.database import Tx

log = logging.getLogger(__name__)


RECHECK_SECONDS = 0.25


class _StillAtWork(Exception):
    """The takeover has to wait, because the old worker is still running an `idempotent` tool."""


class Worker:
    def __init__(self, rt: Runtime, responders: Mapping[str, Responder]) -> None:
        self._rt = rt
        self._responders = responders
        self._steps = Steps(responders)
        self._drivers: dict[Driver, Ticket] = {}
        self._leaving = self._held = False

    def claim(self, tx: Tx, ticket: Ticket) -> Drive:
        return partial(self.drive, ticket, fenced(self._rt, ticket, self._steps.claim, tx))

    async def drive(self, ticket: Ticket, claimed: Claimed | None = None) -> None:
        lease = Lease(self._rt, ticket)
        driver = Driver(lease, self._steps)
        driver.leaving, driver.held = self._leaving, self._held
        self._drivers[driver] = ticket
        try:
            with tracing.run_span(lease):
                await driver.drive(claimed)
        except Fenced:
            pass
        except Leaving:
            await self.reissue(ticket, planned=True)
        except (Orphaned, Unavailable):
            # It is unknown whether the last commit landed, so this is treated as a crash.
            await self.reissue(ticket, planned=False)
        except Exception as error:
            await _persist(lease, partial(_end, failure(error)))
        finally:
            del self._drivers[driver]

    async def reissue(self, ticket: Ticket, *, planned: bool) -> None:
        await _persist(Lease(self._rt, ticket), partial(self._take_over, planned=planned))

    def leave(self) -> None:
        self._leaving = True
        for driver in self._drivers:
            driver.leaving = True

    def hold(self) -> list[str]:
        """Let no run begin another step in this process. Returns the work that must end before the process does."""
        self._held = True
        for driver in self._drivers:
            driver.held = True
        return sorted({work for driver in self._drivers for work in driver.unrepeatable_work()})

    async def excuse(self) -> None:
        """Reset each run's count of takeovers. Otherwise a few reloads during one answer would fail the run."""
        leases = [Lease(self._rt, ticket) for ticket in self._drivers.values()]
        await asyncio.gather(*(_persist(each, _excuse) for each in leases))

    def signal(self, run: str, *, stop: bool) -> None:
        for driver, ticket in self._drivers.items():
            if ticket.run == run:
                driver.signal(stop=stop)

    async def recover(self) -> list[Ticket]:
        tickets, left = await self._rt.db.read(runs.live_tickets), []
        take_over = partial(self._take_over, planned=False)
        takeovers = [Lease(self._rt, ticket).commit(take_over) for ticket in tickets]
        for ticket, error in zip(
            tickets, await asyncio.gather(*takeovers, return_exceptions=True), strict=True
        ):
            if isinstance(error, Unavailable):
                left.append(ticket)
            elif error is not None and not isinstance(error, Fenced):
                log.error("A run could not be recovered", exc_info=error)
        if left:
            log.warning("%d unfinished runs go on as soon as the database can be written to", len(left))
        return left

    def _take_over(self, j: Journal, *, planned: bool) -> None:
        responder = self._responders.get(j.thread.agent)
        if planned:
            # The run is not to blame for a planned stop, so this takeover does not count against it.
            j.update_run(takeovers=j.run.takeovers - 1)
        elif recover.tool_is_at_work(j):
            raise _StillAtWork
        j.mark({"type": "takeover", "at": now(), "planned": planned})
        # Even a planned stop cuts off a turn that outlasts the grace period.
        if responder and (outcome := responder.after_crash(j)):
            _end(outcome, j)
            return
        recover.take_over(j)


async def _persist(lease: Lease, work: Callable[[Journal], None]) -> None:
    try:
        while True:
            with suppress(_StillAtWork):
                return await lease.commit_patiently(work)
            await asyncio.sleep(RECHECK_SECONDS)
    except Fenced:
        pass
    except Exception:
        log.exception("A run could not be ended, and waits for the next start")


def _excuse(j: Journal) -> None:
    j.update_run(takeovers=0)
    # The next process cannot tell a reload from a crash by itself.
    j.mark({"type": "reload", "at": now()})


def _end(outcome: EarlyEnd, j: Journal) -> None:
    recover.abort(j, outcome)
    advance.start_queued(j)
