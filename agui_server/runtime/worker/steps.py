"""A driver's transactions. Each stores what the driver has just done, and returns what it must do next."""

from collections.abc import Mapping, Sequence

from agui_server.core.base.call_records import Call
from agui_server.core.base.ids import now
from agui_server.core.calls.approval import Reviewed
from agui_server.core.calls.results import Result
from agui_server.core.runs import decide
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls.gate import apply_review
from agui_server.runtime.responders.responder import NextTurn, Responder, Turn
from agui_server.runtime.runs import advance

Step = decide.Review | decide.Wait | NextTurn | None
"""None once the run has ended, is parked or is handed back."""

ROLLOUT_MS = 5 * 60_000
"""For this long after its start, a run waits for a worker that knows its agent."""


class Orphaned(Exception):
    """The ticket has been claimed before. It came again because its first worker is gone."""


class Steps:
    def __init__(self, responders: Mapping[str, Responder]) -> None:
        self._responders = responders

    def claim(self, j: Journal) -> tuple[Step, bool]:
        """Also returns whether this is the run's first worker."""
        if j.run.claimed == j.thread.epoch:
            raise Orphaned
        if _waits_for_rollout(j):
            j.update(epoch=j.thread.epoch + 1)
            j.rt.dispatcher.hand_back(j.tx, j.ticket)
            return None, False
        first = not (j.run.claimed or j.run.takeovers)
        j.update_run(claimed=j.thread.epoch)
        return self.next(j), first

    def next(self, j: Journal) -> Step:
        work = advance.advance(j)
        if not isinstance(work, decide.Respond):
            return work
        served = j.rt.served(j.thread.agent)
        return self._responders[served.agent.name].prepare(j)

    def after_turn(self, turn: Turn, j: Journal) -> Step:
        if (outcome := turn.store(j)) is None:
            return self.next(j)
        advance.finish(j, outcome)
        advance.start_queued(j)
        return None

    def after_reviews(
        self, step: decide.Review, reviews: Sequence[Reviewed | Result], j: Journal
    ) -> tuple[list[Call], Step]:
        """Also returns the calls that are now `started`."""
        moved = [apply_review(j, *due, done) for due, done in zip(step.calls, reviews, strict=True)]
        return [call for call in moved if call], self.next(j)


def _waits_for_rollout(j: Journal) -> bool:
    """Whether to leave the run to another worker. During a deploy, a gateway may know an agent before this one does."""
    if j.served or j.run.stop or not j.rt.dispatcher.takes_over:
        return False
    return now() - j.run.created_at < ROLLOUT_MS
