"""Puts a run's timeline together from the audit trail and from the marks on the run's own row.

A mark is one line of JSON for something that the audit trail does not have. Its keys are part of the database's format:

    type     "model", "remote", "queue", "parked", "woke", "reload" or "takeover". "more" stands for moved marks.
    at, ms   When it began, and how long it took.
    node     The thread's counter when it was stored, which orders it among the calls of one millisecond.
    prompt   The id under which a request was recorded.

Its other keys are named like the fields of the step that it becomes.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from agui_server.core.base.call_records import CallState, FinalState
from agui_server.core.base.ids import iso
from agui_server.core.base.records import Run
from agui_server.core.base.text import Json
from agui_server.core.runs.run_views import (
    ModelStep,
    RunOutline,
    RunProblem,
    TakeoverStep,
    WaitAnswer,
    WaitReason,
    WaitStep,
)

STATES = frozenset(get_args(CallState))
_FINAL = frozenset(get_args(FinalState))
_WAITS: dict[str, WaitReason] = {"delegated": "front_end", "supervising": "tasks"}


class Standing(NamedTuple):
    """The fields of a run that say how it stands."""

    id: str
    status: str
    created_at: int
    terminal: str | None


class Entry(NamedTuple):
    """What a timeline needs of one audit entry about a call."""

    id: int
    at: int
    run_id: str | None
    call_id: str
    tool: str
    action: str
    user: str | None
    detail: Json
    node: int
    """The key of the message that made the call."""


@dataclass(slots=True)
class Stage:
    """A stretch of one call's life in which its tool ran, or in which it waited."""

    first: Entry
    last: Entry | None = None
    """The entry that ended it. None while it lasts."""
    waits_for: WaitReason | None = None
    proposed_at: int | None = None
    approved_by: list[str] | None = None
    answers: list[WaitAnswer] = field(default_factory=list)

    @property
    def status(self) -> str:
        entry = self.last or self.first
        return str(entry.detail["status"]) if entry.action == "reported" else entry.action

    @property
    def duration(self) -> int | None:
        """Nobody knows when a tool stopped whose worker was lost, or when one began that ran elsewhere."""
        if self.last is None or not (self.waits_for or self.first.action == "started"):
            return None
        lost = self.last.action == "unknown" and not self.waits_for
        return None if lost else max(self.last.at - self.first.at, 0)


def stages(entries: Iterable[Entry]) -> list[Stage]:
    """The stages of all calls, from their entries in order. Each belongs to the run of its first entry."""
    by_call: dict[str, list[Entry]] = {}
    for entry in entries:
        by_call.setdefault(entry.call_id, []).append(entry)
    found = (stage for its_own in by_call.values() for stage in _stages_of(its_own))
    return sorted(found, key=lambda stage: stage.first.id)


def _stages_of(entries: Sequence[Entry]) -> Iterator[Stage]:
    wait: Stage | None = None
    work: Stage | None = None
    for entry in entries:
        detail = entry.detail
        if entry.action == "decision":
            if wait and wait.first.detail.get("interruptId") == detail.get("interruptId"):
                wait.answers.append(
                    WaitAnswer(at=iso(entry.at), decision=detail["decision"], user=entry.user)
                )
                if detail["decision"] != "voted":
                    wait.last, wait = entry, None
            continue
        if entry.action not in STATES and entry.action != "reported":
            continue
        if wait:
            wait.last, wait = entry, None
        reason = _reason_to_wait(entry)
        if work and work.first.action == "started":
            work.last = entry
            yield work
        elif entry.action in ("proposed", "ready", "started") and not reason:
            earlier = work if work and work.first.run_id == entry.run_id else Stage(entry)
            work = Stage(
                entry,
                proposed_at=entry.at if entry.action == "proposed" else earlier.proposed_at,
                approved_by=detail.get("approvedBy") or (work.approved_by if work else None),
            )
            continue
        elif not reason:
            yield Stage(entry, entry)
        work = None
        if reason:
            yield (wait := Stage(entry, waits_for=reason))
    if work:
        yield work


def _reason_to_wait(entry: Entry) -> WaitReason | None:
    if entry.action in ("awaiting", "unknown") and "interruptId" in entry.detail:
        return "person"
    return "callback" if entry.detail.get("because") == "pending" else _WAITS.get(entry.action)


def has_ended(stage: Stage) -> bool:
    """Whether its call ended with it."""
    return stage.waits_for is None and stage.status in _FINAL


def marks_in(text: str) -> list[Json]:
    return [json.loads(line) for line in text.split("\n") if line]


def without_messages(text: str) -> str:
    """The same marks without their errors' messages, in which a provider may quote what someone wrote."""
    if '"error":' not in text:
        return text
    marks = [
        mark | {"error": {"code": mark["error"]["code"]}} if "error" in mark else mark
        for mark in marks_in(text)
    ]
    return "".join(f"{json.dumps(mark, separators=(',', ':'))}\n" for mark in marks)


def marked_steps(
    marks: Sequence[Json], ended_at: int | None, kept: Collection[str] | None
) -> Iterator[tuple[Json, ModelStep | WaitStep | TakeoverStep]]:
    """Each mark that is a step, with that step.

    `kept` holds the ids of the recorded requests. It is None for a reader who is no operator.
    """
    reloading = False
    for place, mark in enumerate(marks):
        began, kind = iso(mark["at"]), mark["type"]
        if kind in ("model", "remote"):
            yield mark, _model_step(mark, kept)
        elif kind == "reload":
            reloading = True
        elif kind == "takeover":
            yield mark, TakeoverStep(started_at=began, planned=mark["planned"] or reloading)
            reloading = False
        elif kind == "queue":
            yield mark, WaitStep(reason="queue", started_at=began, duration_ms=mark["ms"])
        elif kind == "parked":
            until = marks[place + 1]["at"] if place + 1 < len(marks) else ended_at
            yield (
                mark,
                WaitStep(
                    reason=mark["reason"],
                    call_id=mark.get("callId"),
                    tool=mark.get("tool"),
                    started_at=began,
                    duration_ms=None if until is None else max(until - mark["at"], 0),
                    live=until is None or None,
                ),
            )


def _model_step(mark: Json, kept: Collection[str] | None) -> ModelStep:
    fields = {name: value for name, value in mark.items() if name not in ("at", "ms", "prompt", "node")}
    step = ModelStep(started_at=iso(mark["at"]), duration_ms=mark.get("ms"), **fields)
    if kept is None and step.error:
        step.model, step.error = None, RunProblem(code=step.error.code)
    if kept is not None and (prompt := mark.get("prompt")):
        step.prompt_id, step.prompt_dropped = (prompt, None) if prompt in kept else (None, True)
    return step


def outline(run: Run | Standing) -> tuple[RunOutline, int | None]:
    """How a run stands, by its terminal event, and the time of that event."""
    status = "running" if run.status in ("live", "parked") else run.status
    shown = RunOutline.model_validate({"id": run.id, "status": status, "created_at": iso(run.created_at)})
    if run.terminal is None:
        return shown, None
    event = json.loads(run.terminal)
    if event["type"] == "RUN_ERROR":
        shown.outcome = "error"
        shown.error = RunProblem(code=event.get("code") or "error", message=event["message"])
    else:
        shown.outcome = (event.get("outcome") or {}).get("type", "success")
        shown.reason = (event.get("metadata") or {}).get("reason")
    ended_at = event.get("timestamp")
    shown.ended_at = ended_at and iso(ended_at)
    return shown, ended_at
