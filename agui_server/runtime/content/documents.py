"""Creating, finding, changing and deleting context documents."""

import asyncio
from dataclasses import replace
from typing import NamedTuple

from agui_server.core.base.errors import BadRequest, Conflict, Forbidden, TooLarge
from agui_server.core.base.ids import iso, new_id, now
from agui_server.core.base.records import Thread
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import digest
from agui_server.core.base.user import User
from agui_server.core.content.documents import CONTENT_LENGTH, Document, Hit, query_words
from agui_server.runtime.base import access, storage
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.content.attachments import intake
from agui_server.runtime.content.attachments.readers.result import MUST_BE_SEEN
from agui_server.runtime.content.attachments.reading import plain_text
from agui_server.store import attachments, document_search, documents, threads
from agui_server.store.database import Tx

_ONLY_TEXT = " A document holds only text: to include them, run text recognition (OCR) on the file first."


class Imported(NamedTuple):
    filename: str
    text: str
    warning: str | None
    """What the text lacks of the file, or what was assumed in reading it."""


async def text_of_attachment(rt: Runtime, user: User, attachment_id: str) -> Imported:
    """An attachment's text, to make a document of."""
    stored = await rt.db.read(lambda tx: access.attachment(tx, Scope.of(user), attachment_id))
    file = await intake.read_again(rt, stored)
    text, _ = await rt.db.read(
        lambda tx: attachments.text(tx, access.attachment(tx, Scope.of(user), attachment_id).id)
    )
    # No model sees a document's pages, so the advice for an attachment does not fit.
    causes = [
        f"{file.filename} {cause}".replace(MUST_BE_SEEN, _ONLY_TEXT)
        for cause in (file.problem, file.note)
        if cause
    ]
    if not text:
        cause = (
            causes[0] if causes else f"{file.filename} has no text. Use a PDF, an Office file or a text file."
        )
        raise BadRequest(cause, code="no_text")
    return Imported(file.filename, text, " ".join(causes) or None)


async def create(
    rt: Runtime,
    user: User,
    title: str,
    content: str,
    *,
    agent: str | None,
    thread_id: str | None,
    request_id: str | None = None,
) -> tuple[Document, str]:
    if thread_id is None:
        if not Scope.of(user).everyone:
            # Every user of the agent would get answers from it.
            raise Forbidden("Only an operator may add a document to an agent. Give a `threadId` instead.")
        specialist = rt.specialists.get(agent) if agent and Scope.of(user).covers_agent(agent) else None
        agent = (specialist or access.agent(rt, Scope.of(user), agent)).agent.name
    text, moment = _checked(content), now()
    if thread_id is not None:
        # Before the slow indexing.
        await rt.db.read(
            lambda tx: storage.require_room(
                rt, tx, access.thread(tx, Scope.of(user), thread_id).owner, more=len(text)
            )
        )
    prepared = await asyncio.to_thread(documents.prepare, title, text)

    document_id = (
        f"doc_{digest([user.key, Scope.of(user).tenant, agent, thread_id, request_id])}"
        if request_id
        else new_id("doc")
    )

    def write(tx: Tx) -> tuple[Document, str]:
        tx.lock(document_id)
        if documents.get(tx, document_id):
            return access.document(tx, Scope.of(user), document_id), documents.content(tx, document_id)
        thread = (
            None
            if thread_id is None
            else access.refuse_task(access.thread(tx, Scope.of(user), thread_id, lock=True))
        )
        if thread and agent not in (None, thread.agent):
            raise Conflict(f"This thread belongs to the agent {thread.agent!r}.", code="wrong_agent")
        document = Document(
            id=document_id,
            tenant=Scope.of(user).tenant,
            agent=thread.agent if thread else agent or "",
            thread_id=thread_id,
            owner=thread.owner if thread else None,
            author=user.key if thread and thread.owner != user.key else None,
            title=title,
            length=len(text),
            created_at=moment,
            updated_at=moment,
        )
        documents.add(tx, document, text, prepared)
        _count(rt, tx, thread)
        return document, text

    return await rt.db.write(write)


async def get(rt: Runtime, user: User, document_id: str) -> tuple[Document, str]:
    return await rt.db.read(
        lambda tx: (access.document(tx, Scope.of(user), document_id), documents.content(tx, document_id))
    )


async def change(
    rt: Runtime,
    user: User,
    document_id: str,
    title: str | None,
    content: str | None,
    based_on: str | None = None,
) -> tuple[Document, str]:
    while True:
        old, stored = await get(rt, user, document_id)
        text = stored if content is None else _checked(content)
        if based_on not in (None, iso(old.updated_at)):
            # The same change again, as after a lost reply, is no conflict.
            if (title or old.title, text) == (old.title, stored):
                return old, stored
            raise Conflict(
                "The document has changed since that version. Read it again, and send its `updatedAt`.",
                code="document_changed",
            )
        new = replace(
            old, title=title or old.title, length=len(text), updated_at=max(now(), old.updated_at + 1)
        )
        if text != stored and user.key != old.author:
            new = replace(new, author=None)
        if await _replace(rt, old, new, text):
            return new, text


async def _replace(rt: Runtime, old: Document, new: Document, text: str) -> bool:
    """Save the new version. False if someone else has changed the document meanwhile."""
    prepared = await asyncio.to_thread(documents.prepare, new.title, text)

    def write(tx: Tx) -> bool:
        thread = threads.lock(tx, old.thread_id) if old.thread_id else None
        if unchanged := documents.get(tx, old.id, lock=True) == old:
            documents.change(tx, new, text, prepared)
            _count(rt, tx, thread)
        return unchanged

    return await rt.db.write(write)


async def delete(rt: Runtime, user: User, document_id: str) -> None:
    def write(tx: Tx) -> None:
        thread_id = access.document(tx, Scope.of(user), document_id).thread_id
        thread = threads.lock(tx, thread_id) if thread_id else None
        if documents.get(tx, document_id, lock=True):
            documents.remove(tx, document_id)
            _count(rt, tx, thread)

    await rt.db.write(write)


def _count(rt: Runtime, tx: Tx, locked: Thread | None) -> None:
    """Count a document's change toward its thread. An agent's documents are the operators', and have no quota."""
    if locked:
        grew = tx.written > 0
        threads.save(tx, locked, locked)
        if grew:
            storage.require_room(rt, tx, locked.owner)


async def page(
    rt: Runtime,
    user: User,
    agent: str | None,
    thread_id: str | None,
    before: tuple[int, str] | None,
    limit: int,
    *,
    title: str | None = None,
) -> list[Document]:
    equal = _filters(agent, thread_id) | ({} if title is None else {"title": title})
    return await rt.db.read(lambda tx: documents.page(tx, Scope.of(user), equal, before, limit))


async def find(
    rt: Runtime, user: User, agent: str | None, thread_id: str | None, query: str, limit: int
) -> list[Hit]:
    scope = Scope.of(user)
    equal, words = _filters(agent, thread_id) | scope.columns | {"tenant": scope.tenant}, query_words(query)
    return await rt.db.read(
        lambda tx: document_search.search_as_typed(tx, words, equal, limit, agents=scope.agents)
    )


def _filters(agent: str | None, thread_id: str | None) -> dict[str, str]:
    wanted = {"agent": agent, "thread_id": thread_id}
    return {name: value for name, value in wanted.items() if value is not None}


def _checked(content: str) -> str:
    if len(content) > CONTENT_LENGTH:
        raise TooLarge(f"A document may have {CONTENT_LENGTH:,} characters. Split it.")
    return plain_text(content.removeprefix("\ufeff"))
