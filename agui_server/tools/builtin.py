"""Tools that any agent may list by name."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from agui_server.core.base.activities import Level
from agui_server.core.base.errors import ToolError
from agui_server.core.calls.context import Context
from agui_server.core.calls.tool import Tool
from agui_server.tools.documents import read_attachment, read_document, search_documents
from agui_server.tools.function import tool
from agui_server.tools.notes import delete_note, save_note
from agui_server.tools.state import update_state

_Text = Annotated[str, Field(min_length=1)]


@tool(name="ask_user", read_only=True)
def _ask_user(
    question: Annotated[_Text, Field(description="One short question.")],
    options: Annotated[
        list[str] | None, Field(description="Answers to offer. Any other is allowed too.")
    ] = None,
) -> str:
    """Ask the user a question and wait for the answer. Use it when you cannot go on without one."""
    raise ToolError("Only a person can answer ask_user. List it in an agent's tools instead of calling it.")


ask_user = replace(_ask_user, question=True)


@tool(read_only=True)
async def notify_user(ctx: Context, message: _Text, level: Level = "info") -> str:
    """Show the user a short notice while you go on working. It waits for no answer."""
    await ctx.notify(message, level)
    return "The notice was shown."


BUILTIN: dict[str, Tool] = {
    builtin.name: builtin
    for builtin in (
        ask_user,
        notify_user,
        read_attachment,
        read_document,
        search_documents,
        update_state,
        save_note,
        delete_note,
    )
}
