"""The attachments and documents that one thread's tools may read."""

import asyncio
from collections.abc import Callable, Generator
from functools import partial
from typing import Any, cast

from agui_server.core.base.errors import ToolError
from agui_server.core.base.records import Thread
from agui_server.core.content.attachments import Attachment, display_name, is_private_file, sentence
from agui_server.core.content.documents import Document, Hit, query_words
from agui_server.store import attachments, document_search, documents
from agui_server.store.database import Database, Tx


class _Unread:
    def __init__(self, db: Database, load: Callable[[Tx], Attachment]) -> None:
        self._db, self._load = db, load

    def __await__(self) -> Generator[Any, None, Attachment]:
        return self._db.read(self._load).__await__()

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"To get `{name}` in an async function, write `await ctx.attachment(…)`.")


class ThreadLibrary:
    """Make this on the event loop. Sync tools may then use it from their own operating-system threads."""

    def __init__(self, db: Database, thread: Thread) -> None:
        self._db, self._tenant, self._agent = db, thread.tenant, thread.agent
        self._thread_id = thread.root or thread.id
        self._loop = asyncio.get_running_loop()

    def attachment(self, name: str | None) -> Attachment:
        load = partial(self._attachment, name)
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            return asyncio.run_coroutine_threadsafe(self._db.read(load), self._loop).result()
        return cast(Attachment, _Unread(self._db, load))

    def _attachment(self, name: str | None, tx: Tx) -> Attachment:
        files = attachments.of_thread(tx, self._thread_id)
        held = {each: filename for each, filename in files.items() if not is_private_file(each)}
        matches = (
            each for each in reversed(held) if name in (None, each) or display_name(name) == held[each]
        )
        if (file := attachments.get(tx, next(matches, ""))) is None:
            listed = ", ".join(f"{filename} ({each})" for each, filename in list(held.items())[-20:])
            raise ToolError(f"There is no such attachment. This thread has: {listed or 'none'}.")
        return Attachment(
            id=file.id,
            filename=held[file.id],
            media_type=file.media_type,
            data=attachments.data(tx, file.id),
            text=attachments.text(tx, file.id)[0],
            problem=sentence(held[file.id], file.problem),
        )

    async def search(self, query: str, limit: int) -> list[Hit]:
        def read(tx: Tx) -> list[Hit]:
            equal = {"tenant": self._tenant, "for_agent": self._agent, "for_thread": self._thread_id}
            return document_search.search(tx, query_words(query), equal, limit, each=2)

        return await self._db.read(read)

    async def document(self, document_id: str) -> tuple[Document, str]:
        def read(tx: Tx) -> tuple[Document, str]:
            found = documents.get(tx, document_id)
            if (
                found
                and found.tenant == self._tenant
                and (
                    found.thread_id == self._thread_id or (not found.thread_id and found.agent == self._agent)
                )
            ):
                return found, documents.content(tx, document_id)
            raise ToolError("There is no such document. Take its id from search_documents.")

        return await self._db.read(read)
