"""The notes that agents have saved about the caller."""

from agui_server.api.responses import Page
from agui_server.api.routing import Params, Routes
from agui_server.core.base.ids import iso
from agui_server.core.base.scope import Scope
from agui_server.core.base.user import User
from agui_server.core.base.wire import Wire
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.content import notes

route = Routes()


class NoteView(Wire):
    id: str
    agent: str
    text: str
    created_at: str


class NoteParams(Params):
    agent: str | None = None


@route("GET", "/me/notes")
async def list_notes(rt: Runtime, user: User, query: NoteParams) -> Page[NoteView]:
    """List the notes about you, oldest first. No role lists anyone else's."""
    found = await rt.db.read(lambda tx: notes.own(tx, Scope.of(user), query.agent))
    return Page(
        items=[
            NoteView(id=each.id, agent=each.agent, text=each.text, created_at=iso(each.created_at))
            for each in found
        ]
    )


@route("DELETE", "/me/notes/{note_id}", status=204)
async def delete_note(rt: Runtime, user: User, note_id: str) -> None:
    """Delete a note about you."""
    await rt.db.write(lambda tx: notes.delete_own(tx, Scope.of(user), note_id))
