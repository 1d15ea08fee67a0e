"""Reads the arguments of the calls in a model's answer."""

from collections.abc import Mapping

from agui_server.core.base.text import Json, dump_json, parse_json
from agui_server.core.calls import results
from agui_server.core.calls.decoding import decoded
from agui_server.core.calls.results import Result
from agui_server.core.calls.tool import Tool, ToolSpec
from agui_server.core.responders import model
from agui_server.runtime.responders.emitter import Part


def read(part: Part, tool: Tool | ToolSpec | None, finish: model.Finish | None) -> Json | Result:
    """The call's arguments, or why it cannot run. `finish` is None if the answer broke off."""
    if finish is None:
        return results.ANSWER_BROKE
    if finish.reason == "length":
        return results.CUT_OFF
    try:
        args = parse_json(part.text)
    except ValueError as error:
        return Result("failed", f"Not run: the arguments are not valid JSON ({error}).")
    args = decoded(args, tool.parameters) if tool else args
    return (
        args if isinstance(args, dict) else Result("failed", "Not run: the arguments must be a JSON object.")
    )


def restated(calls: Mapping[Part, Json | Result], front_end: Mapping[str, ToolSpec]) -> dict[str, str]:
    """New text for the front-end calls whose arguments had to be decoded, since a client runs them from that text."""
    return {
        part.id: dump_json(args)
        for part, args in calls.items()
        if part.name in front_end and isinstance(args, dict) and args != parse_json(part.text)
    }
