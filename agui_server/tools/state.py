"""The tool with which a model changes the shared state."""

from functools import partial
from typing import Annotated, Any, Literal, NotRequired

import jsonpatch
from jsonpointer import JsonPointerException
from pydantic import Field
from pydantic_core import from_json
from typing_extensions import TypedDict

from agui_server.core.base.errors import ToolError
from agui_server.core.base.limits import is_oversized
from agui_server.core.base.text import Json, clean, dump_json, jsonable, quick_json, shorten
from agui_server.core.calls.context import Context
from agui_server.core.content.state import StateRules
from agui_server.tools.function import tool
from agui_server.tools.invoke import off_loop

Operation = TypedDict(
    "Operation",
    {
        "op": Literal["add", "replace", "remove", "move", "copy", "test"],
        "path": Annotated[str, Field(description="Such as /items/0/name. /items/- is the end of a list.")],
        "value": NotRequired[Any],
        "from": NotRequired[str],
    },
)
# Under `Args:` in the docstring, this would load the parser of docstrings into every server: 2 MB.
_PATCH = "JSON Patch operations. Or an object to merge into the state, in which null removes a key."


# It counts as read-only because it changes nothing outside the thread, so it is safe to repeat after a crash.
@tool(read_only=True)
async def update_state(
    ctx: Context, patch: Annotated[list[Operation] | Json, Field(description=_PATCH)]
) -> str:
    """Change the state that you share with the user's application. All of the patch applies, or none of it."""
    while True:
        before = _text(ctx.state)
        state = await off_loop(
            len(before) + len(dump_json(patch)), partial(changed, before, patch, ctx.state_rules)
        )
        # Another call may have changed the state meanwhile.
        if _text(ctx.state) == before:
            break
    for key in ctx.state.keys() - state.keys():
        del ctx.state[key]
    ctx.state.update(state)
    return "The state was updated."


def _text(state: Json) -> bytes:
    return quick_json(state) or dump_json(jsonable(state)).encode()


def changed(text: bytes, patch: list[Operation] | Json, rules: StateRules) -> Json:
    """The state in `text` after a patch, which applies whole or raises `ToolError`."""
    before = from_json(text)
    try:
        state: Json = clean(_merged(before, patch) if isinstance(patch, dict) else _patched(before, patch))
    except (jsonpatch.JsonPatchException, JsonPointerException, TypeError, ValueError) as error:
        raise ToolError(f"The state is unchanged: {shorten(str(error), 300)}") from None
    if problem := rules.problem(state, before) if isinstance(state, dict) else "it must stay an object.":
        raise ToolError(f"The state is unchanged: {problem}")
    return state


def _patched(state: Json, patch: list[Operation]) -> Any:
    result = clean(state)
    for operation in clean(patch):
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
