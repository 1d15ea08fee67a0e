"""Writes what the gate's calls report, and how they end, into the conversation."""

from typing import Any

from ag_ui import core as agui

from agui_server.core.base.activities import Notification
from agui_server.core.base.ids import new_id
from agui_server.core.base.records import FOLLOW_UP, Call
from agui_server.core.base.text import Json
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

    def call_ended(self, j: Journal, call: Call, result: Result) -> None:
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
    metadata: Json = {"status": result.state, "fate": fate_of(result.state, result.effect)}
    if why := explained(result):
        metadata["why"] = why
    tool, names = j.served and j.served.tools.get(call.name), files.names_in(j.tx, j.thread, call.args)
    # Plain arguments are left out, since the call has them already and they may be long.
    if tool and (tool.styled or names):
        metadata["fields"] = fields_of(call.args, tool.parameters, names)
    if call.edited:
        metadata["editedArgs"] = call.args
    if result.is_json and j.thread.hidden:
        metadata["json"] = True
    if result.private:
        metadata["private"] = True
    if result.effect == "maybe":
        metadata["uncertain"] = True
    text = result.text if result.shown is None else result.shown
    message_id, told = new_id("msg"), for_model(call, result)
    hidden: Json = {} if told == text else {"text": told}
    if result.private and result.parts:
        hidden["files"] = list(result.parts)
    content: Any = text if result.private else with_text(text, result.parts)
    message = {
        "id": message_id,
        "role": "tool",
        "toolCallId": call.id,
        "content": content,
        "metadata": metadata,
    }
    j.append(j.node(message, hidden=hidden or None))
    j.emit(
        agui.ToolCallResultEvent(
            message_id=message_id, tool_call_id=call.id, content=content, role="tool", metadata=metadata
        )
    )


def _add_note(j: Journal, result: Result) -> None:
    """No model asked for a follow-up call, so its result is a note and not a tool message."""
    notice = Notification(message="The reopened tasks have ended.").as_message(new_id("act"))
    text = f"[From the server: a person reopened some of your tasks. This is how they ended.]\n{result.text}"
    j.show(notice, role="note", hidden={"text": text, "calls": []})
