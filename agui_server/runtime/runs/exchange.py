"""The end of the conversation that led to an interrupt, for an approver who may not read the thread itself.

It holds what people and the agent said, and the files that people sent. It never holds a tool's result.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from agui_server.core.base.call_records import Call, Interrupt
from agui_server.core.base.errors import NotFound
from agui_server.core.base.ids import is_direct_id
from agui_server.core.base.records import Node
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import Json, dump_json, shorten, text_of
from agui_server.core.base.user import User
from agui_server.core.calls.interrupts import message_of
from agui_server.core.content.attachments import StoredFile, about, file_parts
from agui_server.runtime.base import access
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import attachments, calls, interrupts, messages, tasks
from agui_server.store.database import Tx

TEXT_LENGTH = 4_000
LINES_SHOWN = 20
HELD_SHOWN = 10
STEPS_BACK = 200
"""How many stored messages before the call are looked at."""

Speaker = Literal["user", "agent", "external", "tool"]


@dataclass(frozen=True, slots=True)
class Line:
    """One thing that was said. For the speaker `tool`, the text is only the name of a tool that was called."""

    speaker: Speaker
    text: str
    at: int
    files: Sequence[Json] = ()
    held: bool = False


async def get(rt: Runtime, user: User, interrupt_id: str) -> tuple[list[Line], bool]:
    """The lines, oldest first, and whether earlier ones were left out."""
    return await rt.db.read(lambda tx: _read(tx, access.interrupt(tx, Scope.of(user), interrupt_id)))


async def download(rt: Runtime, user: User, interrupt_id: str, file_id: str) -> tuple[StoredFile, bytes]:
    """One of the exchange's files. Seeing the interrupt opens no other file of its thread."""

    def read(tx: Tx) -> tuple[StoredFile, bytes]:
        interrupt = access.interrupt(tx, Scope.of(user), interrupt_id)
        shown = {about(part).get("attachmentId") for line in _read(tx, interrupt)[0] for part in line.files}
        held = attachments.of_thread(tx, interrupt.root or interrupt.thread_id)
        if not (file := attachments.get(tx, file_id) if file_id in shown and file_id in held else None):
            raise NotFound("The exchange has no such file. Read it again.", code="unknown_attachment")
        return file, attachments.data(tx, file_id)

    return await rt.db.read(read)


def origin(tx: Tx, interrupt: Interrupt, call: Call | calls.Outline) -> Call | calls.Outline:
    """The call in the user's own thread that led to this one. For a specialist's call, that is a `delegate` call."""
    while call.thread_id != (interrupt.root or interrupt.thread_id):
        call = tasks.plan_of(tx, call.thread_id)
    return call


def excerpt(node: Node | None) -> str:
    return shorten(text_of(node.data.get("content")), TEXT_LENGTH) if node else ""


def _read(tx: Tx, interrupt: Interrupt) -> tuple[list[Line], bool]:
    if is_direct_id(interrupt.call_id):
        return [], False
    own = calls.get(tx, interrupt.call_id)
    assert own is not None
    call = origin(tx, interrupt, own)
    nodes = messages.last(tx, call.thread_id, call.node, STEPS_BACK)
    lines = list(_lines(nodes, interrupts.answered(tx, call.thread_id, STEPS_BACK)))
    # A file that the call names is shown however long ago it was sent.
    args = dump_json(interrupt.args)
    shown = [line for line in lines[:-LINES_SHOWN] if _is_named(line.files, args)] + lines[-LINES_SHOWN:]
    held = messages.held_from_users(tx, call.thread_id, HELD_SHOWN) if interrupt.status == "open" else []
    partial = len(shown) < len(lines) or len(nodes) == STEPS_BACK
    return shown + [_from_user(node, held=True) for node in held], partial


def _lines(nodes: Sequence[Node], answered: Sequence[Interrupt]) -> Iterator[Line]:
    questions = {each.call_id: each for each in answered}
    names = {
        call["id"]: call["function"]["name"] for node in nodes for call in node.data.get("toolCalls", ())
    }
    for node in nodes:
        if node.role == "user":
            yield _from_user(node)
        elif node.role == "external":
            yield Line("external", shorten(node.data["content"]["textContent"], TEXT_LENGTH), node.created_at)
        elif node.role == "assistant" and (text := excerpt(node)):
            yield Line("agent", text, node.created_at)
        elif node.role == "tool" and (asked := questions.get(node.data["toolCallId"])):
            yield Line("agent", shorten(message_of(asked), TEXT_LENGTH), asked.created_at)
            yield Line("user", shorten((asked.answer or {})["answer"], TEXT_LENGTH), node.created_at)
        elif node.role == "tool" and (name := names.get(node.data["toolCallId"])):
            yield Line("tool", name, node.created_at)


def _from_user(node: Node, *, held: bool = False) -> Line:
    return Line("user", excerpt(node), node.created_at, list(file_parts([node.data])), held)


def _is_named(files: Sequence[Json], args: str) -> bool:
    names = (about(part).get(key) for part in files for key in ("attachmentId", "filename"))
    return any(dump_json(name) in args for name in names if name)
