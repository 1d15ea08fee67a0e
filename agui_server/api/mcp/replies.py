"""Words a call's state as an MCP result.

Only a call that surely did nothing is an error, and only once. Clients retry errors, and some give up after two.
"""

from base64 import b64encode
from collections.abc import Sequence
from urllib.parse import quote

from mcp import types

from agui_server.api.routes.calls import CallView
from agui_server.core.base.ids import iso
from agui_server.core.base.text import dump_json, sentences, shorten
from agui_server.core.calls.direct import REPEAT, STATUS, WITHDRAW
from agui_server.core.content.attachments import Media

META = "agui-server/call"
"""The key in a result's `_meta` under which programs find the call's `id`, `status`, `url` and `replay`."""


def refusal(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)


def pending(call: CallView, note: str, *, has_asked: bool) -> types.CallToolResult:
    """`has_asked` says that the tool has come back with questions."""
    if call.status == "unknown":
        state = f"{call.tool} was cut off, and may have taken effect. A person decides whether it runs again."
    elif call.status == "awaiting" and has_asked:
        state = f"{call.tool} has stopped with a question. It goes on by itself once a person has answered."
    elif call.status == "awaiting":
        state = f"{call.tool} has not run yet. It waits for a person's approval, and runs by itself once approved."
    else:
        state = f"{call.tool} is under way, and goes on by itself."
    lines = [
        sentences(note, f"Pending: {state}"),
        *([f"Give the user this link: {call.url}"] if call.url else []),
        f'For the result, use {STATUS} with call_id "{call.id}". {WITHDRAW} withdraws a call that has not started.',
    ]
    return _result(call, [types.TextContent(text="\n".join(lines))], is_replay=False)


def ended(
    call: CallView, files: Sequence[Media], *, at: int, is_new: bool, is_replay: bool, note: str
) -> types.CallToolResult:
    """The tool's own text comes first and alone, so that a program can parse it."""
    text = call.error or (call.result if isinstance(call.result, str) else dump_json(call.result))
    when = f"{iso(at)[:19].replace('T', ' ')} UTC"
    edit = f"A person changed the arguments to {shorten(dump_json(call.args), 2000)}" if call.edited else ""
    if is_replay:
        age = (
            f"Replay: nothing was run now. This is how the call ended at {when}. "
            f'To do it a second time on purpose, use {REPEAT} with call_id "{call.id}".'
        )
    else:
        age = "" if is_new else f'This is how the call "{call.id}" ended at {when}.'
    content: list[types.ContentBlock] = [types.TextContent(text=text), *map(_block, files)]
    if remark := sentences(note, edit, age):
        content.append(types.TextContent(text=f"[{remark}]"))
    failed = call.status == "failed" and not (call.uncertain or is_replay)
    return _result(call, content, is_replay=is_replay, failed=failed)


def _result(
    call: CallView, content: list[types.ContentBlock], *, is_replay: bool, failed: bool = False
) -> types.CallToolResult:
    facts = call.model_dump(include={"id", "status", "url", "uncertain"}, exclude_none=True)
    return types.CallToolResult(content=content, is_error=failed, _meta={META: facts | {"replay": is_replay}})


def _block(file: Media) -> types.ContentBlock:
    encoded = b64encode(file.data).decode()
    if file.media_type.startswith("image/"):
        return types.ImageContent(data=encoded, mime_type=file.media_type)
    if file.media_type.startswith("audio/"):
        return types.AudioContent(data=encoded, mime_type=file.media_type)
    uri = f"attachment:///{quote(file.filename)}"
    return types.EmbeddedResource(
        resource=types.BlobResourceContents(uri=uri, mime_type=file.media_type, blob=encoded)
    )
