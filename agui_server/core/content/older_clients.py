"""Reshapes events for clients from before AG-UI 1.0, which reject a tool result that is a list of parts."""

import json
import logging

from agui_server.core.base.events import messages_in, one_line
from agui_server.core.base.text import dump_json, text_of
from agui_server.core.content.attachments import file_parts

log = logging.getLogger(__name__)


def with_text_results(encoded: str) -> str:
    """The event with each result's text as its content, and the result's files in `metadata.files`."""
    if '"content":[' not in encoded:
        return encoded
    event = json.loads(encoded)
    results = [
        each for each in messages_in(event) if "toolCallId" in each and isinstance(each.get("content"), list)
    ]
    if not results:
        return encoded
    log.warning("A client that sends no protocolVersion gets a tool's files only in `metadata.files`")
    for result in results:
        result["metadata"] = result.get("metadata", {}) | {"files": list(file_parts([result]))}
        result["content"] = text_of(result["content"])
    return one_line(dump_json(event))
