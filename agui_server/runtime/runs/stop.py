"""Stopping a run: on request, or because its client hung up."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from agui_server.core.base.records import Run, Thread
from agui_server.core.base.scope import Scope
from agui_server.core.base.user import User
from agui_server.runtime.base import access
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import answers
from agui_server.runtime.runs import advance
from agui_server.store import calls, runs, threads
from agui_server.store.database import Tx


async def cancel(rt: Runtime, user: User, thread_id: str, run_id: str | None = None) -> bool:
    """Stop the live run and abandon what is open. With `run_id`, only that run. False if there was nothing."""
    scope = Scope.of(user)
    return await _in_steps(rt, lambda tx: access.thread(tx, scope, thread_id, lock=True), user, run_id)


async def hang_up(rt: Runtime, run: Run) -> None:
    def its_thread(tx: Tx) -> Thread | None:
        thread = threads.lock(tx, run.thread_id)
        # A later thread with the same id may have a run of the same name.
        return thread if thread and runs.get(tx, run.key) else None

    await _in_steps(rt, its_thread, run.user, run.id)


async def _in_steps(rt: Runtime, lock: Callable[[Tx], Thread | None], user: User, run_id: str | None) -> bool:
    """Stop a run or a whole thread. That takes one transaction, unless there are many tasks to cancel."""

    def step(only: str | None, tx: Tx) -> bool | None:
        if (thread := lock(tx)) is None:
            return False
        with Journal(rt, tx, thread) as j:
            if only is not None and not (j.busy and j.run.id == only):
                return _stop_queued(j, runs.named(tx, thread.id, only))
            return None if j.tasks.cancel_some(j, user) else stop_thread(j, user)

    if (stopped := await rt.db.write(partial(step, run_id))) is not None:
        return stopped
    # Some tasks are cancelled now, so the rest are too, even if their run ends meanwhile.
    while await rt.db.write(partial(step, None)) is None:
        pass
    return True


def stop_thread(j: Journal, user: User | None) -> bool:
    if j.busy:
        request_stop(j, user, abandon=True)
        advance.act_on_change(j)
        return True
    if not calls.unfinished(j.tx, j.thread.id):
        return False
    j.tasks.user_stopped(user)
    answers.abandon(j, user)
    advance.start_own(j, stop=True)
    return True


def request_stop(j: Journal, user: User | None, *, abandon: bool) -> None:
    """Ask the live run's driver to stop. It ends the run once its started tools have their results."""
    j.update_run(stop=True)
    j.tasks.user_stopped(user)
    if abandon:
        answers.abandon(j, user)
    advance.stop_waiting_resumes(j)
    j.rt.dispatcher.signal(j.tx, j.run.key, stop=True)


def _stop_queued(j: Journal, run: Run | None) -> bool:
    """A queued run still starts later, so that its message is stored and its stream gets a last event."""
    if run is None or run.status != "queued":
        return False
    runs.rows.save(j.tx, run, replace(run, stop=True))
    return True
