"""Reads a thread's runs with their timelines, and the requests that were recorded for them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

from ag_ui import core as agui

from agui_server.core.base.call_records import CallState, Effect
from agui_server.core.base.errors import Forbidden, NotFound
from agui_server.core.base.ids import iso
from agui_server.core.base.records import Run, Thread
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import Json, shorten, text_of
from agui_server.core.base.usage import cost_fields
from agui_server.core.base.user import User
from agui_server.core.calls.fates import fate_of
from agui_server.core.calls.repeats import brief
from agui_server.core.runs import timeline
from agui_server.core.runs.run_views import (
    AwaitedTask,
    ModelStep,
    RunProblem,
    RunView,
    TimelineStep,
    ToolStep,
    WaitStep,
)
from agui_server.core.runs.timeline import Stage
from agui_server.runtime.base import access
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import audit, messages, prompts, runs, tasks, timelines
from agui_server.store.database import Tx

RESULT_LENGTH = 2_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Wanted:
    run_id: str | None = None
    message_id: str | None = None
    before: int
    limit: int
    steps: bool


async def page(rt: Runtime, user: User, thread_id: str, wanted: Wanted) -> tuple[list[RunView], int | None]:
    """Runs, newest first, and the position to go on from."""
    scope = Scope.of(user)

    def read(tx: Tx) -> tuple[list[RunView], int | None]:
        thread = access.thread(tx, scope, thread_id)
        found = _find(tx, thread, wanted)
        shown = found[: wanted.limit]
        outlines = [timeline.outline(run) for run in shown]
        views = [_view(run, dict(outline)) for run, (outline, _) in zip(shown, outlines, strict=True)]
        if wanted.steps and shown:
            ends = [end for _, end in outlines]
            reader = _Timelines(rt, tx, thread, operator=scope.everyone)
            for view, steps in zip(views, reader.of(shown, ends), strict=True):
                view.steps = steps
        return views, shown[-1].position if len(found) > wanted.limit else None

    return await rt.db.read(read)


def _find(tx: Tx, thread: Thread, wanted: Wanted) -> list[Run]:
    if wanted.message_id is not None:
        key = messages.newest_key(tx, thread.id, wanted.message_id)
        run = None if key is None else runs.that_stored(tx, thread.id, key)
        return [run] if run and wanted.run_id in (None, run.id) else []
    if wanted.run_id is not None:
        return [run] if (run := runs.named(tx, thread.id, wanted.run_id)) else []
    return runs.newest(tx, thread.id, before=wanted.before, limit=wanted.limit + 1)


def _view(run: Run, outline: Json) -> RunView:
    return RunView(
        **outline,
        via=run.via,
        user=run.user.key,
        turns=run.turns,
        usage=[agui.TokenUsage.model_validate(entry) for entry in run.usage],
        **cost_fields(run.dollars, run.unpriced),
        untimed=(run.status != "queued" and not run.first_key) or None,
    )


class _Timelines:
    """The steps of some runs of one thread."""

    def __init__(self, rt: Runtime, tx: Tx, thread: Thread, *, operator: bool) -> None:
        self._tx, self._thread = tx, thread
        served = rt.find(thread.agent)
        self._is_remote = bool(served and served.agent.remote)
        self._prompts = prompts.listed(tx, thread.id) if operator else []
        self._kept = {each.id for each in self._prompts} if operator else None
        self._results: dict[str, tuple[Effect, Json | None]] = {}

    def of(self, shown: Sequence[Run], ends: Sequence[int | None]) -> Iterator[list[TimelineStep]]:
        until = None if None in ends else max(filter(None, ends))
        stages = self._stages({run.id for run in shown}, min(run.created_at for run in shown), until)
        ended = {stage.first.call_id for stage in stages if timeline.has_ended(stage)}
        self._results = timelines.results(self._tx, self._thread.id, ended)
        by_run: dict[str | None, list[Stage]] = defaultdict(list)
        for stage in stages:
            by_run[stage.first.run_id].append(stage)
        for run, end in zip(shown, ends, strict=True):
            yield self._steps(run, end, by_run[run.id])

    def _stages(self, run_ids: set[str], since: int, until: int | None) -> list[Stage]:
        entries = timelines.entries(self._tx, self._thread, since, until)
        latest = {entry.call_id: entry for entry in entries}
        # A wait may have ended long after these runs.
        for stage in timeline.stages(entries) if until else ():
            if stage.waits_for and not stage.last and stage.first.run_id in run_ids:
                last = latest[stage.first.call_id]
                if stage.waits_for == "person":
                    entries += timelines.decisions_after(self._tx, self._thread, last)
                else:
                    entries += timelines.state_after(self._tx, self._thread, last)
        return [stage for stage in timeline.stages(entries) if stage.first.run_id in run_ids]

    def _steps(self, run: Run, ended_at: int | None, stages: Sequence[Stage]) -> list[TimelineStep]:
        if run.status == "queued":
            return [WaitStep(reason="queue", started_at=iso(run.created_at), live=True)]
        marks = timeline.marks_in(run.timeline)
        if marks and marks[0]["type"] == "more":
            marks[:1] = timeline.marks_in(timelines.earlier_marks(self._tx, run.thread_id, run.key))
        awaited = {stage.first.call_id for stage in stages if stage.waits_for in ("tasks", "callback")}
        placed: list[tuple[int, TimelineStep]] = [
            (mark["node"], step)
            for mark, step in timeline.marked_steps(marks, ended_at, self._kept)
            if not (isinstance(step, WaitStep) and step.call_id in awaited)
        ]
        # A call that was cleared in a run that has ended is taken up by a later one.
        placed += [
            (stage.first.node, self._wait(stage) if stage.waits_for else self._tool(stage))
            for stage in stages
            if stage.waits_for or stage.last or run.status == "live"
        ]
        placed += [(self._thread.counter, step) for step in self._unmarked(run, marks, stages)]
        steps = [step for _, step in sorted(placed, key=lambda each: (each[1].started_at, each[0]))]
        for step in steps:
            if isinstance(step, WaitStep) and step.reason == "tasks" and step.call_id:
                planned = tasks.of_call(self._tx, step.call_id)
                step.tasks = [
                    AwaitedTask(id=t.id, name=t.name, agent=t.agent, status=t.status) for t in planned
                ]
        return steps

    def _unmarked(self, run: Run, marks: Sequence[Json], stages: Sequence[Stage]) -> list[TimelineStep]:
        """A turn's marks are stored when it ends. Until then, and after a crash, only its recorded requests tell."""
        known = {mark.get("prompt") for mark in marks}
        taken_over = max((mark["at"] for mark in marks if mark["type"] == "takeover"), default=0)
        sent = [each for each in self._prompts if each.run == run.key and each.id not in known]
        steps = [self._model_step(each.at, model=each.model, prompt_id=each.id) for each in sent]
        for step, each in zip(steps, sent, strict=True):
            step.finish = "cut" if each.at < taken_over else None
        if run.status != "live" or any(not (stage.last or stage.waits_for) for stage in stages):
            return list(steps)
        moments = [mark["at"] + mark.get("ms", 0) for mark in marks]
        since = max([run.created_at, *moments, *((stage.last or stage.first).at for stage in stages)])
        if run.claimed != self._thread.epoch:
            return [*steps, WaitStep(reason="worker", started_at=iso(since), live=True)]
        if steps and steps[-1].finish is None:
            steps[-1].live = True
        elif run.reply:
            steps.append(self._model_step(since, live=True))
        return list(steps)

    def _model_step(self, at: int, **fields: Any) -> ModelStep:
        return ModelStep(type="remote" if self._is_remote else "model", started_at=iso(at), **fields)

    def _about(self, stage: Stage) -> Json:
        first = stage.first
        args = audit.latest_args(self._tx, first.call_id, first.id + 1)
        return {
            "started_at": iso(first.at),
            "duration_ms": stage.duration,
            "live": stage.last is None or None,
            "call_id": first.call_id,
            "tool": first.tool,
            "args": args and brief(args),
        }

    def _wait(self, stage: Stage) -> WaitStep:
        assert stage.waits_for
        return WaitStep(
            **self._about(stage),
            reason=stage.waits_for,
            interrupt_id=stage.first.detail.get("interruptId"),
            answers=stage.answers or None,
        )

    def _tool(self, stage: Stage) -> ToolStep:
        status = cast(CallState, stage.status)
        step = ToolStep(
            **self._about(stage), status=status, fate=fate_of(status), approved_by=stage.approved_by
        )
        if stage.proposed_at is not None and stage.first.action == "started":
            step.review_ms = max(stage.first.at - stage.proposed_at, 0)
        if timeline.has_ended(stage):
            effect, message = self._results[stage.first.call_id]
            step.fate = fate_of(status, effect)
            step.edited = "editedArgs" in (message or {}).get("metadata", ()) or None
            told = message and shorten(message.get("error") or text_of(message.get("content")), RESULT_LENGTH)
            if status == "succeeded":
                step.result = told or None
            else:
                step.error = RunProblem(code=status, message=told or None)
        elif stage.last and status == "started":
            step.fate = "waiting"  # Its work goes on elsewhere.
        return step


async def prompt(rt: Runtime, user: User, thread_id: str, prompt_id: str) -> prompts.Prompt:
    def read(tx: Tx) -> prompts.Prompt:
        thread = access.thread(tx, scope := Scope.of(user), thread_id)
        if not scope.everyone:
            raise Forbidden("Only an operator may read what a model was sent.")
        if found := prompts.get(tx, thread.id, prompt_id):
            return found
        raise NotFound(
            f"This thread has no such recorded request. It keeps its newest {prompts.KEPT_PROMPTS}, up to "
            f"{prompts.KEPT_BYTES >> 20} MiB, and loses all when someone who wrote in it is erased.",
            code="unknown_prompt",
        )

    return await rt.db.read(read)
