"""The tool with which a model changes the shared state."""

from typing import Annotated, Any, Literal, NotRequired

import jsonpatch
from jsonpointer import JsonPointerException
from pydantic import Field
from typing_extensions import TypedDict

from agui_server.core.base.errors import ToolError
from agui_server.core.base.limits import is_oversized
from agui_server.core.base.text import Json, clean, shorten
from agui_server.core.calls.context import Context
from agui_server.tools.function import tool

Operation = TypedDict(
    "Operation",
    {
        "op": Literal["add", "replace", "remove", "move", "copy", "test"],
        "path": Annotated[str, Field(description="Such as /items/0/name. /items/- is the end of a list.")],
        "value": NotRequired[Any],
        "from": NotRequired[str],
    },
)


# It counts as read-only because it changes nothing outside the thread, so it is safe to repeat after a crash.
@tool(read_only=True)
async def update_state(ctx: Context, patch: list[Operation] | Json) -> str:
    """Change the state that you share with the user's application. All of the patch applies, or none of it.

    Args:
        patch: JSON Patch operations. Or an object to merge into the state, in which null removes a key.
    """
    try:
        state = clean(_merged(ctx.state, patch) if isinstance(patch, dict) else _patched(ctx.state, patch))
    except (jsonpatch.JsonPatchException, JsonPointerException, TypeError, ValueError) as error:
        raise ToolError(f"The state is unchanged: {shorten(str(error), 300)}") from None
    if problem := ctx.state_rules.problem(state) if isinstance(state, dict) else "it must stay an object.":
        raise ToolError(f"The state is unchanged: {problem}")
    for key in ctx.state.keys() - state.keys():
        del ctx.state[key]
    ctx.state.update(state)
    return "The state was updated."


def _patched(state: Json, patch: list[Operation]) -> Any:
    result = clean(state)
    for operation in patch:
        result = jsonpatch.apply_patch(result, [operation], in_place=True)
        # Each `copy` can double the state, so stop before a short patch fills the memory.
        if operation["op"] == "copy" and is_oversized(result):
            break
    return result


def _merged(old: Any, patch: Any) -> Any:
    """Apply a JSON Merge Patch (RFC 7396)."""
    if not isinstance(patch, dict):
        return patch
    result = dict(old) if isinstance(old, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = _merged(result.get(key), value)
    return result
