"""Searches interrupts by what their approvers are shown."""

from collections.abc import Iterator
from typing import Any

from agui_server.core.base.call_records import Interrupt
from agui_server.core.base.tenants import bare
from agui_server.core.calls.fields import fields_of
from agui_server.core.calls.interrupts import public_details


def mentions(interrupt: Interrupt, title: str, query: str) -> bool:
    """Whether each word of the query occurs somewhere in the interrupt or its thread's title, in any case."""
    needed = interrupt.requirement
    names = [interrupt.id, interrupt.tool, interrupt.agent, bare(interrupt.owner), bare(interrupt.requester)]
    # Both forms of an argument are searched: "84.2" as it is stored, and "$84.20" as it is shown.
    shown = [field["text"] for field in fields_of(interrupt.args, interrupt.parameters, needed.files)]
    text = "\n".join(
        _values([*names, title, needed.reason, interrupt.args, shown, public_details(needed)])
    ).casefold()
    return all(word in text for word in query.casefold().split())


def _values(data: Any) -> Iterator[str]:
    if isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from _values(each)
    elif data is not None:
        yield str(data)
