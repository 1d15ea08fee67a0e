"""A provider's request as the text that is recorded."""

from collections.abc import Iterable
from typing import Any

from agui_server.core.base.text import Json
from agui_server.core.responders.recorded import file_marker
from agui_server.models.exact_json import Base64, Body
from agui_server.models.media import File


def recorded_body(body: Json, files: Iterable[File]) -> str:
    """The text that goes to the provider, with a marker in place of each file's bytes."""
    kinds = {file.media.data: file.kind for file in files}

    def without_bytes(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: without_bytes(item) for key, item in value.items()}
        if isinstance(value, list):
            return [without_bytes(item) for item in value]
        if isinstance(value, Base64):
            return value.prefix + file_marker(kinds.get(value.data, "a file"), len(value.data))
        return value

    return b"".join(Body(without_bytes(body))).decode()
