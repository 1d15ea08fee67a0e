"""All that is taken from LiteLLM by no published way.

Its version is left free, since only a newer catalog knows newer models and a host application may need one. If a
stream loses one of these attributes, the answer fails with an error; it is never taken as whole.
"""

import json
import mmap
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from agui_server.core.base.text import Json

_LONGEST_ENTRY_BYTES = 2**16


@cache
def catalog_entry(name: str) -> Json:
    """One model's entry, read from LiteLLM's catalog file. Empty if it has none.

    The published way is to import LiteLLM, which would cost an agent on a direct path 100 MB and seconds.
    """
    spec = find_spec("litellm")
    path = Path(spec.origin if spec and spec.origin else "").with_name(
        "model_prices_and_context_window_backup.json"
    )
    key = re.compile(re.escape(json.dumps(name).encode()) + rb":\s*(?=\{)")
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as catalog:
        start = found.end() if (found := key.search(catalog)) else None
        text = (
            "{}" if start is None else catalog[start : start + _LONGEST_ENTRY_BYTES].decode(errors="ignore")
        )
    entry: Json = json.JSONDecoder().raw_decode(text)[0]
    return entry


def received_finish_reason(stream: Any) -> str | None:
    """The finish reason that the provider itself sent, if it sent one.

    LiteLLM's chunks say "stop" for a stream that was cut, and the calls of a broken answer would then run.
    """
    reason: str | None = stream.received_finish_reason or stream.intermittent_finish_reason
    return reason


def received_usage(stream: Any) -> list[Any]:
    """The token counts that the provider itself sent, once the stream has ended.

    LiteLLM's own sum leaves out reasoning that a provider counts only in its total, so a budget would not hold.
    """
    return [usage for chunk in stream.chunks if (usage := getattr(chunk, "usage", None))]
