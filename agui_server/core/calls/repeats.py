"""Rules for possible repeats: when two calls count as equal, and how an approver is told of an earlier one."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from agui_server.core.base import ids
from agui_server.core.base.call_records import Call, CallState, Repeat, Requirement
from agui_server.core.base.text import Json, digest, dump_json, shorten
from agui_server.core.calls.fates import fate_of
from agui_server.core.calls.fields import fields_of, in_one_line, readable

DAY_MS = ids.DAY_MS
"""How long an equal call counts as a repeat. A released migration imports this name."""
NAMED = 10
"""The most earlier calls that one approval names."""

_BRIEF_LENGTH = 2_000
_NUMBER = re.compile(r"-?[0-9]{1,40}(\.[0-9]{1,40})?")
_FATES: dict[CallState, str] = {
    "awaiting": "was waiting for approval too, and may have run since",
    "ready": "had been approved, and may have run since",
    "started": "had been started",
    "unknown": "may have been carried out",
}


def fingerprint(user: str, tool: str, args: Json) -> str:
    """Equal for calls that a person would take to be the same: 75.0 and "75.00", or "Acme" and "acme "."""
    return digest([user, tool, _plain(args)])


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    text = " ".join(str(value).split()).casefold()
    return str(Decimal(text).normalize()) if _NUMBER.fullmatch(text) else text


def status_of(call: Call) -> CallState:
    """The call's state, or `unknown` if it ended without anyone knowing whether it took effect."""
    return "unknown" if call.effect == "maybe" and call.state != "started" else call.state


def brief(args: Json) -> Json:
    """The arguments, with long values shortened. A file's whole text would bury what matters."""
    if len(dump_json(args)) <= _BRIEF_LENGTH:
        return args
    texts = {
        key: (value, value if isinstance(value, str) else dump_json(value)) for key, value in args.items()
    }
    return {
        key: value if len(text) <= 200 else shorten(text, 200) for key, (value, text) in [*texts.items()][:20]
    }


def most_telling(equal: Iterable[Repeat], others: Sequence[Repeat]) -> tuple[Repeat, ...]:
    """The repeats to name, of those with equal arguments and the others. A message quotes only the first.

    Equal calls that ran come first. If there are too many, neither they nor the others crowd the rest out.
    """
    ranked = sorted(equal, key=lambda repeat: repeat.reason == "equal")
    ran = [repeat for repeat in ranked if repeat.status != "awaiting"]
    waiting = [repeat for repeat in ranked if repeat.status == "awaiting"]
    return (*ran[: max(NAMED // 2, NAMED - len(others))], *others, *waiting)[:NAMED]


def any_unnamed(needed: Requirement, shown: Requirement) -> bool:
    """Whether a call has taken effect that the approvers were not told this one may repeat."""
    named = {repeat.call_id for repeat in shown.repeats}
    return any(repeat.status != "awaiting" and repeat.call_id not in named for repeat in needed.repeats)


def as_json(repeat: Repeat) -> Json:
    return {
        "callId": repeat.call_id,
        "at": ids.iso(repeat.at),
        "args": repeat.args,
        "status": repeat.status,
        "fate": fate_of(repeat.status),
    }


def warning(tool: str, needed: Requirement, parameters: Json) -> str:
    """The possible repeats in a sentence, for a client that shows only an interrupt's message."""
    if not (repeats := needed.repeats):
        return ""
    first = repeats[0]
    fate = _FATES.get(first.status, "was carried out")
    others = (
        f" There are {len(repeats) - 1} more like it." if len(repeats) > 2 else " There is one more like it."
    )
    args = shorten(in_one_line(fields_of(first.args, parameters, needed.files)), 300)
    earlier = f"{readable(tool)} ({args}), from {ids.to_the_minute(first.at)}, {fate}."
    return f"This may be a repeat: {earlier}{others if repeats[1:] else ''}"
