"""AG-UI 1.0 as it is specified, which Pydantic AI follows: an interrupt for each call, answered with `approved`."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from agui_server.core.base.text import Json, parse_json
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
from agui_server.runtime.responders.remote.errors import broken, unsupported

_OTHER_DIALECTS = {"on_interrupt": "langgraph", "function_approval_request": "agent-framework"}
"""The custom events that give a framework away."""


class Standard(Dialect):
    def standardised(self, event: Json) -> Iterable[Json]:
        if event["type"] == "CUSTOM" and (dialect := _OTHER_DIALECTS.get(str(event.get("name")))):
            raise unsupported(f'set `dialect = "{dialect}"` for it.')
        return (event,)

    def requests(self, interrupts: Sequence[Json], calls: Sequence[Unanswered]) -> list[Request]:
        by_id = {call.id: call for call in calls}
        return [_request(interrupt, by_id) for interrupt in interrupts]

    def resume(self, decisions: Sequence[Decision]) -> list[Json] | None:
        # Without a schema that has `approved`, a remote might take any answer for a yes.
        if any(not each.approved and "approved" not in each.handle["takes"] for each in decisions):
            return None
        return [resolved(each.handle["id"], _answer(each)) for each in decisions]

    def ending(self, result: Json, following: object) -> Ending:
        match _mark_of(result, following):
            case {"retry": {"cause": "validation_error" | "unknown_tool" | "unavailable_tool"}}:
                return "refused"
            case {"outcome": "denied" | "skipped"}:
                return "refused"
            case {"outcome": "failed" | "interrupted" | "retried"}:
                return "failed"
        return super().ending(result, following)


def _mark_of(result: Json, following: object) -> object:
    """What Pydantic AI says of a call that did not succeed. It uses the next event, in plain JSON."""
    match following:
        case {"type": "REASONING_ENCRYPTED_VALUE", "entityId": marked, "encryptedValue": str(text)}:
            with suppress(ValueError):
                if marked == result.get("messageId") and isinstance(value := parse_json(text), dict):
                    return value.get("pydantic_ai")
    return None


def _request(interrupt: Json, calls: dict[str, Unanswered]) -> Request:
    takes = _fields_taken(interrupt.get("responseSchema"))
    handle, message = {"id": interrupt["id"], "takes": takes}, str(interrupt.get("message") or "")
    if (call_id := interrupt.get("toolCallId")) is None:
        if interrupt.get("reason") == "input_required" and not takes:
            raise unsupported("it asks a question. Give the agent the tool `ask_user` for that.")
        if calls:
            raise unsupported("its interrupt has no `toolCallId`, so no rule can tell which call it is for.")
        args = {"message": message}
        return Request(call=None, name=CONFIRM, args=args, message=message, editable=False, handle=handle)
    if (call := calls.get(str(call_id))) is None:
        raise broken("an interrupt names a call that is not waiting for a result")
    return Request(
        call=call.id, name=call.name, args=call.args, editable="editedArgs" in takes, handle=handle
    )


def _fields_taken(schema: object) -> list[str]:
    if schema is None:
        return []
    match schema:
        case {"required": required} if required not in ([], ["approved"]):
            pass
        case {"properties": {"approved": _} as fields}:
            return [name for name in ("approved", "editedArgs", "reason") if name in fields]
    raise unsupported("its `responseSchema` wants something other than `approved`.")


def _answer(decision: Decision) -> Json:
    wanted = {"approved", *decision.handle["takes"]}
    return {key: value for key, value in plain_answer(decision).items() if key in wanted}
