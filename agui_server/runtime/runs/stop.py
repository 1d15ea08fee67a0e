"""Stopping a run: on request, or because its client hung up."""

from dataclasses import replace

from agui_server.core.base.records import Run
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

    def transaction(tx: Tx) -> bool:
        with Journal(rt, tx, access.thread(tx, Scope.of(user), thread_id, lock=True)) as j:
            if run_id is None:
                return stop_thread(j, user)
            return _stop_run(j, runs.named(tx, thread_id, run_id), user)

    return await rt.db.write(transaction)


async def hang_up(rt: Runtime, run: Run) -> None:
    def transaction(tx: Tx) -> None:
        if thread := threads.lock(tx, run.thread_id):
            with Journal(rt, tx, thread) as j:
                _stop_run(j, runs.get(tx, run.key), run.user)

    await rt.db.write(transaction)


def stop_thread(j: Journal, user: User | None) -> bool:
    if j.busy:
        request_stop(j, user, abandon=True)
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


def _stop_run(j: Journal, run: Run | None, user: User) -> bool:
    if run is None or run.status == "ended":
        return False
    if run.status != "queued":
        request_stop(j, user, abandon=True)
    else:
        # A queued run still starts later, so that its message is stored and its stream gets a last event.
        runs.rows.save(j.tx, run, replace(run, stop=True))
    return True
