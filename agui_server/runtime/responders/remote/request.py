"""Builds the body of a remote turn. Only what is named here gets from a client to the remote.

A client's `resume` and `forwardedProps`, and every field of its messages but their text and files, stay behind:
each of them can approve a call in one framework or another.
"""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from agui_server.core.base.events import PROTOCOL_VERSION
from agui_server.core.base.ids import new_id
from agui_server.core.base.records import Node
from agui_server.core.base.text import Json, dump_json, parse_json
from agui_server.core.calls.tool import ToolSpec
from agui_server.core.content.attachments import FILE_BYTES, about
from agui_server.core.content.notes import NOTE_TOOLS, as_facts
from agui_server.core.responders import prompt
from agui_server.runtime.base.lease import Lease
from agui_server.runtime.content import notes
from agui_server.runtime.responders.model.files import with_files
from agui_server.runtime.responders.remote import transcript
from agui_server.runtime.responders.remote.dialects.base import Dialect
from agui_server.runtime.responders.remote.outset import INPUTS, Outset
from agui_server.store import attachments
from agui_server.store.database import Tx

_CUT = (
    "[From the server, not from the user: your last turn was cut off, and whatever you began in it may have "
    "taken effect. Check before you do any of it again.]"
)
_APPROVING = {"accepted", "approved", "confirmed"}
"""Some frameworks read a result that has one of these keys as the answer to an approval."""


async def history(lease: Lease, outset: Outset) -> list[Json]:
    """The messages to send. A picture is only named in them, so that they stay small enough to store."""
    nodes, media, _ = await with_files(lease, outset.nodes, None)
    pictures = {
        node.key: _pictures_of(node) for node in outset.nodes if node.role == "user" and media.get(node.key)
    }
    if outset.known is not None:
        new = [
            _result(node.data["toolCallId"], prompt.model_text(node))
            if node.role == "tool"
            else _input(node, pictures)
            for node in nodes
        ]
        return transcript.in_order([*outset.known, *new])
    messages = _retold(nodes, pictures)
    if outset.before and outset.before.leaf is None:
        messages.insert(len(messages) - 1 if messages[-1]["role"] == "user" else len(messages), _user(_CUT))
    return (
        [*messages, _user(prompt.GO_ON.text)]
        if not messages or messages[-1]["role"] == "assistant"
        else messages
    )


def _retold(nodes: Sequence[Node], pictures: Mapping[int, list[Json]]) -> list[Json]:
    """This server's history for a new remote thread. Every call gets a result, so that none can be resumed."""
    results, messages = prompt.paired(nodes), []
    for node in nodes:
        if node.role in INPUTS:
            messages.append(_input(node, pictures))
        elif node.role == "assistant":
            # A client can import calls under any ids, such as one that the remote is about to use.
            calls = {new_id("call"): call for call in prompt.calls_of(node)}
            made = [
                transcript.call(key, call.name, _as_object(call.arguments)) for key, call in calls.items()
            ]
            text = prompt.model_text(node)
            messages.append(
                {"id": new_id("msg"), "role": "assistant", "toolCalls": made}
                | ({"content": text} if text else {})
            )
            for key, call in calls.items():
                result = results.get((node.key, call.id))
                messages.append(_result(key, prompt.model_text(result) if result else prompt.NO_RESULT))
    return transcript.in_order(messages)


def _input(node: Node, pictures: Mapping[int, list[Json]]) -> Json:
    text = prompt.model_text(node)
    return _user([{"type": "text", "text": text}, *shown] if (shown := pictures.get(node.key)) else text)


def _user(content: str | list[Json]) -> Json:
    return {"id": new_id("msg"), "role": "user", "content": content}


def _result(call_id: str, text: str) -> Json:
    with suppress(ValueError):
        if isinstance(value := parse_json(text), dict) and value.keys() & _APPROVING:
            text = dump_json({"result": value})
    return {"id": new_id("msg"), "role": "tool", "toolCallId": call_id, "content": text or "(no output)"}


def _as_object(arguments: str) -> str:
    """A call's arguments as the text of a JSON object.

    Remotes fail on a history whose arguments do not parse, as those of a cut call do not.
    """
    with suppress(ValueError):
        if isinstance(parse_json(arguments), dict):
            return arguments
    return "{}"


def _pictures_of(node: Node) -> list[Json]:
    return [
        {"type": "stored", "id": about(part)["attachmentId"]}
        for part in prompt.files_of(node)
        if part["type"] == "image" and "attachmentId" in about(part)
    ]


def offered(lease: Lease, dialect: Dialect) -> dict[str, ToolSpec]:
    """The server's tools and the client's, by name."""
    own = lease.served.tools
    tools = {name: tool.spec for name, tool in own.items()} | prompt.front_end_tools(lease.thread.setup, own)
    return {name: tool for name, tool in tools.items() if name not in dialect.bookkeeping}


async def body(lease: Lease, dialect: Dialect, outset: Outset, messages: list[Json], state: Json) -> Json:
    if any(isinstance(message.get("content"), list) for message in messages):
        messages = await lease.rt.db.read(
            partial(_with_pictures, lease.thread.root or lease.thread.id, messages)
        )
    setup, user = lease.thread.setup, lease.thread.actor
    told = [
        {"description": "A note from the application", "value": each["content"]}
        for each in setup.get("preamble", ())
    ]
    if not NOTE_TOOLS.isdisjoint(lease.served.tools):
        saved = as_facts(await lease.rt.db.read(partial(notes.for_model, thread=lease.thread)))
        told += [{"description": name, "value": dump_json(fact)} for name, fact in saved.items()]
    return {
        "protocolVersion": PROTOCOL_VERSION,
        "threadId": outset.row.remote_id,
        "runId": new_id("run"),
        "messages": messages,
        "tools": [
            {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
            for tool in offered(lease, dialect).values()
        ],
        "context": [*setup.get("context", ()), *told],
        "state": dialect.state_to_send(state),
        "forwardedProps": {"user": {"id": user.id, "roles": sorted(user.roles), "tenant": user.tenant}},
    } | ({"resume": outset.resume} if outset.resume else {})


def _with_pictures(thread_id: str, messages: list[Json], tx: Tx) -> list[Json]:
    """The messages with the bytes of the thread's pictures, the newest first for as long as there is room."""
    held, room, filled = attachments.of_thread(tx, thread_id), FILE_BYTES, []
    for message in reversed(messages):
        if isinstance(content := message.get("content"), list):
            parts = []
            for part in content:
                if not (isinstance(part, dict) and part.get("type") == "stored"):
                    parts.append(part)
                elif (
                    (file := str(part.get("id")) in held and attachments.get(tx, part["id"]))
                    and file.as_media
                    and file.size <= room
                ):
                    room -= file.size
                    data = b64encode(attachments.data(tx, file.id)).decode()
                    parts.append(
                        {
                            "type": "image",
                            "source": {"type": "data", "value": data, "mimeType": file.media_type},
                        }
                    )
            message = message | {"content": parts}
        filled.append(message)
    return filled[::-1]
