"""LangGraph, through `ag-ui-langgraph`. It asks with LangChain's middleware, or with `interrupt()`."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from agui_server.core.base.text import Json, clean, dump_json, parse_json
from agui_server.runtime.responders.remote.dialects.base import (
    CONFIRM,
    Decision,
    Dialect,
    Ending,
    Request,
    Unanswered,
    plain_answer,
    resolved,
)
from agui_server.runtime.responders.remote.errors import broken, flood, unsupported

_ADAPTERS_KEYS = ("messages", "tools", "ag-ui", "copilotkit")
"""The adapter keeps the history and the tools in the graph's state. Clients may neither read nor write them."""
_INTERRUPTS = 1_000


class LangGraph(Dialect):
    mixes_calls = False

    def __init__(self) -> None:
        self._values: dict[str, Any] = {}
        """What each interrupt was raised with, by its id."""
        self._failed: object = None
        """The id of the latest call whose tool has handled an error."""

    def standardised(self, event: Json) -> Iterable[Json]:
        match event:
            case {"type": "CUSTOM", "name": "on_interrupt"}:
                self._note_interrupt(event)
            case {
                "type": "TOOL_CALL_START",
                "rawEvent": {"data": {"chunk": {"tool_call_chunks": [first, *_]}}},
            }:
                # The adapter streams none of the arguments that came in the model's first chunk.
                if (
                    isinstance(first, dict)
                    and first.get("id") == event.get("toolCallId")
                    and first.get("args")
                ):
                    return event, {
                        "type": "TOOL_CALL_ARGS",
                        "toolCallId": first["id"],
                        "delta": first["args"],
                    }
            case {"type": "RAW", "event": {"data": {"output": {"status": "error", "tool_call_id": call}}}}:
                self._failed = call
            case {"type": "STATE_SNAPSHOT", "snapshot": dict(state)}:
                return (event | {"snapshot": self.state_to_send(state)},)
        return (event,)

    def _note_interrupt(self, event: Json) -> None:
        raw, value = event.get("rawEvent"), event.get("value")
        if not (isinstance(raw, dict) and isinstance(raw.get("id"), str)):
            raise broken("an `on_interrupt` event has no `rawEvent.id`")
        if len(self._values) >= _INTERRUPTS:
            raise flood(f"more than {_INTERRUPTS:,} interrupts")
        with suppress(ValueError):
            value = parse_json(value) if isinstance(value, str) else value
        try:
            self._values[clean(raw["id"])] = clean(value)
        except ValueError:
            raise broken("an interrupt is nested too deeply") from None

    def requests(self, interrupts: Sequence[Json], calls: Sequence[Unanswered]) -> list[Request]:
        values = {each["id"]: _raised_with(each) for each in interrupts} | self._values
        left, found = list(calls), []
        for key, value in values.items():
            match value:
                case {"action_requests": list(actions)} if actions:
                    found += [_action(key, action, value.get("review_configs"), left) for action in actions]
                case {"tool": str(name), "args": dict(args)}:
                    handle = {"id": key, "form": "tool"}
                    found.append(
                        Request(
                            call=_take(left, name, args), name=name, args=args, editable=True, handle=handle
                        )
                    )
                case _:
                    found.append(_unnamed(key, value, calls, alone=len(values) == 1))
        return found

    def resume(self, decisions: Sequence[Decision]) -> list[Json] | None:
        answers: dict[str, Json] = {}
        for each in decisions:
            if each.handle["form"] == "middleware":
                answers.setdefault(each.handle["id"], {"decisions": []})["decisions"].append(_decision(each))
            else:
                answers[each.handle["id"]] = plain_answer(each)
            # Code that was not written for these answers would take any of them for a yes.
            if not each.approved and (each.handle["form"] == "any" or each.handle.get("only_yes")):
                return None
        # It ignores `interruptId`, and gives a plain payload to whichever interrupt is open.
        return [resolved(next(iter(answers)), answers)]

    def ending(self, result: Json, following: object) -> Ending:
        if result.get("error") and str(result.get("content")).startswith("Error invoking tool "):
            return "refused"
        return "failed" if result["toolCallId"] == self._failed else super().ending(result, following)

    def state_to_send(self, state: Json) -> Json:
        return {key: value for key, value in state.items() if key not in _ADAPTERS_KEYS}

    def state_after(self, before: Json, snapshot: Json) -> Json:
        """Its snapshots hold only the graph's own keys, and some only those that one node wrote."""
        return before | snapshot


def _raised_with(interrupt: Json) -> Any:
    match interrupt:
        case {"metadata": {"langgraph": {"raw": value}}}:
            return value
    return interrupt.get("message")


def _take(calls: list[Unanswered], name: str, args: Json) -> str | None:
    """Remove the call that a request is about, and return its id. A tool may ask with its defaults filled in."""
    named = [call for call in calls if call.name == name]
    fitting = [call for call in named if call.args == args] or [
        call for call in named if all(args.get(key) == value for key, value in (call.args or {}).items())
    ]
    if not (found := fitting or (named if len(named) == 1 else [])):
        return None
    calls.remove(found[0])
    return found[0].id


def _action(key: str, action: Any, configs: Any, calls: list[Unanswered]) -> Request:
    match action:
        case {"name": str(name), "args": dict(args)}:
            allowed: list[Any] = []
            for config in configs if isinstance(configs, list) else ():
                match config:
                    case {"action_name": named, "allowed_decisions": list(decisions)} if named == name:
                        allowed = decisions
            handle = {"id": key, "form": "middleware", "only_yes": "reject" not in allowed}
            return Request(
                call=_take(calls, name, args), name=name, args=args, editable="edit" in allowed, handle=handle
            )
    raise broken("an action request has no `name` or no `args`")


def _unnamed(key: str, value: Any, calls: Sequence[Unanswered], *, alone: bool) -> Request:
    """An interrupt that names no tool is about the one call that waits, or else about the graph's next step."""
    handle = {"id": key, "form": "any"}
    message = value if isinstance(value, str) else dump_json(value)
    if not calls:
        args = value if isinstance(value, dict) else {"message": message}
        return Request(call=None, name=CONFIRM, args=args, message=message, editable=False, handle=handle)
    if len(calls) > 1 or not alone:
        raise unsupported(
            'no rule can tell which call it asks about. Write `interrupt({"tool": …, "args": …})`.'
        )
    (call,) = calls
    return Request(
        call=call.id, name=call.name, args=call.args, message=message, editable=False, handle=handle
    )


def _decision(decision: Decision) -> Json:
    if not decision.approved:
        return {"type": "reject", "message": decision.reason}
    if decision.edited is None:
        return {"type": "approve"}
    return {"type": "edit", "edited_action": {"name": decision.name, "args": decision.edited}}
