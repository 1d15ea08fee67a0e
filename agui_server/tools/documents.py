"""Tools that read context documents and attachments."""

from typing import Annotated

from pydantic import Field

from agui_server.core.base.errors import ToolError
from agui_server.core.base.text import Json
from agui_server.core.calls.context import Context
from agui_server.tools.function import tool

PAGE_LENGTH = 20_000

_Offset = Annotated[int, Field(ge=0, description="The character to start at.")]


@tool(read_only=True)
async def search_documents(
    ctx: Context,
    query: Annotated[str, Field(min_length=1, description="A few words that the passage would hold.")],
    limit: Annotated[int, Field(ge=1, le=20)] = 5,
) -> list[Json] | str:
    """Search the documents that you have been given. When you answer from one, name its title as your source."""
    hits = await ctx.library.search(query, limit)
    found = [
        {"id": h.document.id, "title": h.document.title, "offset": h.start, "text": h.text} for h in hits
    ]
    return found or "No document holds these words. Try others, or say that you found nothing."


@tool(read_only=True)
async def read_document(ctx: Context, id: str, offset: _Offset = 0) -> Json:
    """Read a document that search_documents found. A long one comes in pages: go on from `nextOffset`."""
    document, content = await ctx.library.document(id)
    return {"id": document.id, "title": document.title, **_page(content, offset)}


@tool(read_only=True)
async def read_attachment(ctx: Context, id: str, offset: _Offset = 0) -> Json:
    """Read a file that the user attached, by its id or name. A long one comes in pages: go on from `nextOffset`."""
    file = await ctx.attachment(id)
    if not file.text:
        raise ToolError(file.problem or f"{file.filename} ({file.media_type}) has no text.")
    skipped = {"skipped": file.problem} if file.problem else {}
    return {"id": file.id, "filename": file.filename, **skipped, **_page(file.text, offset)}


def _page(text: str, offset: int) -> Json:
    end = offset + PAGE_LENGTH
    return {"length": len(text), **({"nextOffset": end} if end < len(text) else {}), "text": text[offset:end]}
