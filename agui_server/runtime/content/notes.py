"""Saves and reads the notes about a user.

A note speaks to all of its user's later threads, so only their own words may cause one. And whoever else writes in a
thread could ask its model for the notes, so that thread gets none from then on.
"""

from agui_server.core.base.errors import NotFound, ToolError
from agui_server.core.base.ids import new_id, now
from agui_server.core.base.records import Thread
from agui_server.core.base.scope import Scope
from agui_server.core.content.notes import MOST_NOTES, Note
from agui_server.store import audit, messages, notes, threads
from agui_server.store.database import Database, Tx


class ThreadNotebook:
    """The notes that one thread's agent has about its owner."""

    def __init__(self, db: Database, thread: Thread) -> None:
        self._db, self._thread = db, thread

    async def save(self, text: str) -> Note:
        def write(tx: Tx) -> Note:
            known = self._for_change(tx)
            if same := next((note for note in known if note.text == text), None):
                return same
            if len(known) >= MOST_NOTES:
                raise ToolError(
                    f"There is room for {MOST_NOTES} notes. Delete one that matters less, and try again."
                )
            owner, agent = self._thread.owner, self._thread.agent
            notes.rows.insert(
                tx, note := Note(id=new_id("note"), owner=owner, agent=agent, created_at=now(), text=text)
            )
            return note

        return await self._db.write(write)

    async def delete(self, note_id: str) -> bool:
        def write(tx: Tx) -> bool:
            if note := next((note for note in self._for_change(tx) if note.id == note_id), None):
                notes.remove(tx, note)
            return note is not None

        return await self._db.write(write)

    def _for_change(self, tx: Tx) -> list[Note]:
        """The present notes, locked. Raises unless it is their user who has caused this call."""
        thread = self._thread
        if (top := threads.get(tx, thread.root or thread.id)) is None or top.created_at > thread.created_at:
            raise ToolError("This conversation has been deleted.")
        if audit.others_have_written(tx, top.id, since=top.created_at):
            raise ToolError(
                "Someone besides the user has written here, so notes can be changed only in a new conversation."
            )
        if messages.external_is_newest(tx, top.id):
            raise ToolError(
                "An external message or a schedule cannot change the notes. Only the user can ask for that."
            )
        tx.lock(f"notes of {thread.owner}")
        return notes.of_user(tx, thread.owner, thread.agent)


def for_model(tx: Tx, thread: Thread) -> list[Note]:
    if not (found := notes.of_user(tx, thread.owner, thread.agent)):
        return []
    top = threads.root_of(tx, thread)
    return [] if audit.others_have_written(tx, top.id, since=top.created_at) else found


def own(tx: Tx, scope: Scope, agent: str | None = None) -> list[Note]:
    """The notes about the user who asks. No role widens this."""
    return [note for note in notes.of_user(tx, scope.user.key, agent) if scope.covers_agent(note.agent)]


def delete_own(tx: Tx, scope: Scope, note_id: str) -> None:
    if (note := next((each for each in own(tx, scope) if each.id == note_id), None)) is None:
        raise NotFound("You have no such note. List your notes again.", code="unknown_note")
    notes.remove(tx, note)
