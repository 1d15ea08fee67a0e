"""Wraps one tool of an MCP server as a `Tool`."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import unquote

from jsonschema import Draft4Validator, Draft7Validator, Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from mcp import types
from referencing import Registry
from referencing.exceptions import Unresolvable

from agui_server.core.base.errors import ConfigError, InvalidArguments, ToolError
from agui_server.core.base.text import Json, clean, digest, dump_json, shorten
from agui_server.core.calls.context import Context
from agui_server.core.calls.tool import Tool, always_ask, matches
from agui_server.core.content.attachments import Media, from_base64
from agui_server.tools.mcp import calling
from agui_server.tools.mcp.connection import Connection
from agui_server.tools.mcp.questions import Replies
from agui_server.tools.returned import ErrorWithFiles

if TYPE_CHECKING:
    from agui_server.tools.mcp import McpServer


def remote_tool(server: "McpServer", connection: Connection, remote: types.Tool, guidance: str) -> Tool:
    """One of an MCP server's tools as a `Tool`.

    Only the developer marks it `read_only`. If a server's hint were wrong, a crash could run a write twice.
    """

    async def run(args: Json, ctx: Context) -> str | list[str | Media]:
        async def report(progress: float, total: float | None, message: str | None) -> None:
            await ctx.progress(progress, total, message)

        replies = Replies.of(server.name, ctx.inquiry)
        async with connection.checked() as (link, offered):
            now = offered.get(remote.name)
            if now is None or replace(made, parameters=_schema(now)).signature != made.signature:
                raise ToolError(
                    f"The MCP server has removed or changed {remote.name}, so it was not called. "
                    "This server must be restarted to learn its new tools."
                )
            result = await calling.call(
                link, remote.name, args, replies, report, only_reads=made.read_only or made.read_hint
            )
        text, files = _content(result)
        if result.is_error:
            text = text or "The tool failed, and gave no reason."
            # A read that failed, say of a missing file, cannot have taken effect.
            raise ToolError(text) if made.read_hint and not files else ErrorWithFiles(text, files)
        if files:
            return [text, *files] if text else [*files]
        return text or "The tool returned nothing."

    made = Tool(
        name=_name(f"{server.name}_{remote.name}"),
        description=clean(remote.description or remote.title or ""),
        parameters=_schema(remote),
        validate=_validator(_schema(remote)),
        run=run,
        review=None if matches(remote.name, server.allow) else always_ask,
        review_reads_context=False,
        timeout=server.timeout,
        guidance=guidance,
        read_only=matches(remote.name, server.read_only),
        read_hint=matches(remote.name, server.allow) and _is_hinted_read(remote),
    )
    return made


def _is_hinted_read(remote: types.Tool) -> bool:
    return bool(remote.annotations and remote.annotations.read_only_hint)


def _name(name: str) -> str:
    """A name that model providers accept. MCP allows more characters, and longer names."""
    plain = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)
    return plain if len(plain) <= 64 else f"{plain[:55]}_{digest(name)[:8]}"


def _schema(remote: types.Tool) -> Json:
    return {"type": "object", "properties": {}} | clean(remote.input_schema)


def _validator(schema: Json) -> Callable[[Json], Json]:
    problems = []
    # Many servers write an older dialect without naming it.
    for default in (Draft202012Validator, Draft7Validator, Draft4Validator):
        kind = validator_for(schema, default=default)
        try:
            # Formats are not checked: patterns in JavaScript's dialect would be refused.
            kind.check_schema(schema, format_checker=None)  # type: ignore[call-arg]
            break
        except SchemaError as error:
            problems.append(shorten(f"{error.json_path}: {error.message}", 200))
    else:
        raise ConfigError(f"its schema is broken ({problems[0]})")
    # An empty registry keeps the validator from fetching a `$ref` over the network.
    validator = kind(schema, registry=Registry())

    def validate(args: Json) -> Json:
        try:
            error = best_match(validator.iter_errors(args))
        except (re.error, Unresolvable):
            # Python cannot read this pattern or `$ref`, so the check is left to the MCP server.
            return args
        if error:
            problem = f"{'.'.join(map(str, error.absolute_path))}: {error.message}".removeprefix(": ")
            raise InvalidArguments(f"The arguments are not valid: {shorten(problem, 500)}.")
        return args

    return validate


def _content(result: types.CallToolResult) -> tuple[str, list[Media]]:
    """A result's text, with its structured data if the text lacks that, and its files."""
    blocks = [_block(block) for block in result.content]
    text = "\n".join(block for block in blocks if isinstance(block, str))
    files = [block for block in blocks if isinstance(block, Media)]
    data = result.structured_content
    # Most servers give the same data both ways. Some give only a sentence about it as text.
    wrapped = text and isinstance(data, dict) and (data.keys() == {"result"} or text in data.values())
    if data is None or wrapped or _is_json(text):
        return text, files
    written = dump_json(data)
    for encoded in filter(None, map(_base64, result.content)):
        written = written.replace(dump_json(encoded), '"[file]"')
    return f"{text}\n{written}".lstrip(), files


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _base64(block: types.ContentBlock) -> str | None:
    if isinstance(block, types.EmbeddedResource):
        return block.resource.blob if isinstance(block.resource, types.BlobResourceContents) else None
    return block.data if isinstance(block, types.ImageContent | types.AudioContent) else None


def _file(encoded: str, media_type: str | None, filename: str = "") -> Media | str:
    try:
        return Media(media_type or "", from_base64(encoded), filename)
    except ValueError:
        return "[The tool also returned a file, which is left out: it is not valid base64.]"


def _block(block: types.ContentBlock) -> str | Media:
    """One block of a result, as text or as a file. A link to a resource is passed on, and never fetched."""
    match block:
        case types.TextContent():
            return block.text
        case types.EmbeddedResource(resource=types.TextResourceContents() as resource):
            return resource.text
        case types.ResourceLink():
            return f"[{block.name}]({block.uri})"
        case types.EmbeddedResource(resource=types.BlobResourceContents() as binary):
            name = unquote(str(binary.uri).partition("?")[0].rpartition("/")[2])
            return _file(binary.blob, binary.mime_type, name)
        case types.ImageContent() | types.AudioContent():
            return _file(block.data, block.mime_type)
    return f"[The tool returned {block.type} content, which is left out.]"
