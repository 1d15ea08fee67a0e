"""Writes what the gate's calls report, and how they end, into the conversation."""

from typing import Any

from ag_ui import core as agui

from agui_server.core.base.activities import Notification
from agui_server.core.base.call_records import Call
from agui_server.core.base.ids import new_id
from agui_server.core.base.records import FOLLOW_UP
from agui_server.core.base.text import Json
from agui_server.core.calls import background
from agui_server.core.calls.fates import fate_of
from agui_server.core.calls.fields import fields_of
from agui_server.core.calls.results import Result, explained, for_model
from agui_server.core.content.attachments import with_text
from agui_server.runtime.base.hooks import ChatHooks
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import files
from agui_server.runtime.content import state_prediction
from agui_server.store import messages


class ChatWriter(ChatHooks[Journal]):
    def call_reported(self, j: Journal, activity: Json) -> None:
        j.show(activity)

    def call_in_background(self, j: Journal, call: Call) -> None:
        why = background.standing(call)
        facts = {
            "status": call.state,
            "fate": fate_of(call.state, call.effect),
            "why": why,
            "background": True,
        }
        if call.interrupt_id:
            facts["interruptId"] = call.interrupt_id
        message = _tool_message(_stand_in_id(call), call, why, facts | _about_arguments(j, call))
        if not _replace(j, message):
            _append(j, message, {"text": background.stand_in(call), "files": []})

    def call_ended(self, j: Journal, call: Call, result: Result) -> None:
        if call.background:
            _add_outcome(j, call, result)
            return
        if call.position == FOLLOW_UP:
            _add_note(j, result)
        else:
            _add_tool_message(j, call, result)
            state_prediction.settle(j, call, succeeded=result.state == "succeeded")
            # In mid-turn a snapshot would drop the text being written, so the turn sends one when it ends.
            in_turn = not call.open or (call.remote is not None and call.state == "started")
            if j.served and j.served.agent.remote and not in_turn and is_late(j, call.node):
                j.emit_history(reorder=True)
        j.update_run(reply=True)


def is_late(j: Journal, node: int) -> bool:
    """Whether a remote agent has answered again since this message. Clients put a result before that answer."""
    later = messages.last(j.tx, j.thread.id, j.thread.leaf, j.thread.leaf - node)
    return any(each.key > node and each.role in ("assistant", "reasoning") for each in later)


def _add_tool_message(j: Journal, call: Call, result: Result) -> None:
    told = for_model(call, result)
    hidden: Json = {} if told == _shown(result) else {"text": told}
    if result.private and result.parts:
        hidden["files"] = list(result.parts)
    _append(j, _result_message(j, new_id("msg"), call, result), hidden or None)


def _add_outcome(j: Journal, call: Call, result: Result) -> None:
    """Correct the call's tool message for clients, and hold a note for the model until it is between two steps.

    The model goes on reading the stand-in, since what it has read must never change.
    """
    _replace(j, _result_message(j, _stand_in_id(call), call, result))
    notice = background.notice(call, result).as_message(call.id + background.OUTCOME)
    if result.private:
        notice["metadata"] = {"private": True}
    hidden = {
        "text": background.outcome(call, result),
        "files": list(result.parts),
        "calls": [] if result.effect == "none" else [call.id],
    }
    j.hold([j.node(notice, role="note", wake=True, hidden=hidden)])


def _stand_in_id(call: Call) -> str:
    return f"{call.id}_result"


def _shown(result: Result) -> str:
    return result.text if result.shown is None else result.shown


def _result_message(j: Journal, message_id: str, call: Call, result: Result) -> Json:
    metadata: Json = {"status": result.state, "fate": fate_of(result.state, result.effect)}
    if why := explained(result):
        metadata["why"] = why
    metadata |= _about_arguments(j, call)
    if result.is_json and j.thread.hidden:
        metadata["json"] = True
    if result.private:
        metadata["private"] = True
    if result.effect == "maybe":
        metadata["uncertain"] = True
    content = _shown(result) if result.private else with_text(_shown(result), result.parts)
    return _tool_message(message_id, call, content, metadata)


def _about_arguments(j: Journal, call: Call) -> Json:
    metadata: Json = {}
    tool, names = j.served and j.served.tools.get(call.name), files.names_in(j.tx, j.thread, call.args)
    # Plain arguments are left out, since the call has them already and they may be long.
    if tool and (tool.styled or names):
        metadata["fields"] = fields_of(call.args, tool.parameters, names)
    if call.edited:
        metadata["editedArgs"] = call.args
    return metadata


def _tool_message(message_id: str, call: Call, content: Any, metadata: Json) -> Json:
    return {"id": message_id, "role": "tool", "toolCallId": call.id, "content": content, "metadata": metadata}


def _append(j: Journal, message: Json, hidden: Json | None) -> None:
    j.append(j.node(message, hidden=hidden))
    j.emit(
        agui.ToolCallResultEvent(
            message_id=message["id"],
            tool_call_id=message["toolCallId"],
            content=message["content"],
            role="tool",
            metadata=message["metadata"],
        )
    )


def _replace(j: Journal, message: Json) -> bool:
    """False if there is no such message. Its snapshot is sent later, since in mid-turn one would drop text."""
    if (found := messages.replace_shown(j.tx, j.thread.id, message)) and j.busy:
        j.update_run(resync=True)
    return found


def _add_note(j: Journal, result: Result) -> None:
    """No model asked for a follow-up call, so its result is a note and not a tool message."""
    notice = Notification(message="The reopened tasks have ended.").as_message(new_id("act"))
    text = f"[From the server: a person reopened some of your tasks. This is how they ended.]\n{result.text}"
    j.show(notice, role="note", hidden={"text": text, "calls": []})
