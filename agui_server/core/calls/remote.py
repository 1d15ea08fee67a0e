"""Rules for the calls that a remote agent runs itself, once the gate has answered its request for approval."""

from collections.abc import Iterator

from agui_server.core.base.call_records import Call, Interrupt, RemoteApproval
from agui_server.core.base.errors import InvalidArguments
from agui_server.core.base.text import Json, digest
from agui_server.core.calls.context import Context
from agui_server.core.calls.middleware import Ask, Verdict
from agui_server.core.calls.results import MAY_HAVE_RUN, Result
from agui_server.core.calls.tool import Tool, never_run

Place = tuple[str | None, ...]
"""The keys that lead to a value. None stands for any item of a list."""
_KINDS = {str: "text", bool: "true or false", list: "a list", dict: "an object", type(None): "null"}

RESTORED = Result(
    "failed",
    f"No result: the database was restored from a copy in which this call was about to run. {MAY_HAVE_RUN}",
    effect="maybe",
)
OVER_LIMIT = Result(
    "cancelled", "Not run: the run had reached its limit.", why="The run had reached its limit."
)


def tool_for(call: Call, asked: RemoteApproval) -> Tool:
    """The remote's tool, of which only the name is known. It always asks, and rules can only add to that."""

    def validate(args: Json) -> Json:
        if not asked.editable and digest(args) != digest(call.args):
            raise InvalidArguments("the remote agent takes no edit of this call. Approve or decline it.")
        if problem := _unlike(call.args, args):
            raise InvalidArguments(problem)
        return args

    async def review(args: Json, ctx: Context) -> Verdict:
        # The remote's words describe the arguments that it proposed, and would mislead beside edited ones.
        return Ask(asked.message if not call.edited and args == call.args else "")

    return Tool(
        name=call.name,
        description="",
        parameters={"type": "object"},
        validate=validate,
        run=never_run,
        review=review,
        review_reads_context=False,
    )


def _unlike(proposed: Json, edited: Json) -> str | None:
    """Why an edit may not fit the tool. Its schema is not known, so the remote's own arguments stand in for it."""
    if names := sorted(proposed.keys() ^ edited.keys()):
        return f"an edit of a remote agent's call can change values, but cannot add or remove {names[0]!r}."
    allowed: dict[Place, set[str]] = {}
    for place, kind in _kinds(proposed, ()):
        allowed.setdefault(place, set()).add(kind)
    for place, kind in _kinds(edited, ()):
        # A value that was null, or an empty list, says nothing of its type.
        if kind not in (kinds := allowed.get(place, {"null"})) and kinds != {"null"}:
            name = ".".join(step for step in place if step is not None)
            subject = f"each item of {name!r}" if place[-1] is None else repr(name)
            return f"{subject} must be {' or '.join(sorted(kinds))}, as in the remote agent's call."
    return None


def _kinds(value: object, place: Place) -> Iterator[tuple[Place, str]]:
    yield place, _KINDS.get(type(value), "a number")
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _kinds(inner, (*place, name))
    elif isinstance(value, list):
        for inner in value:
            yield from _kinds(inner, (*place, None))


def is_approved(call: Call, interrupt: Interrupt | None) -> bool:
    """Whether this is a remote's call that people have said yes to, and that the remote has yet to hear of."""
    approved = call.state == "ready" or (interrupt is not None and interrupt.status == "approved")
    return call.remote is not None and approved
