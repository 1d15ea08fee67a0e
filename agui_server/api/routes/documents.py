"""Routes for the documents that an agent can search."""

from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from agui_server.api import cursors
from agui_server.api.responses import Page, paged
from agui_server.api.routing import Params, Routes
from agui_server.core.base.ids import iso
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.core.base.wire import BareId, Wire
from agui_server.core.content.documents import Document
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.content import documents

route = Routes()

DocumentTitle = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


class _About(Wire):
    id: str
    title: str
    agent: str
    thread_id: BareId | None = None
    length: int
    """The content's length in characters."""
    created_at: str
    updated_at: str


class DocumentSummary(_About):
    excerpt: str | None = None
    """The passage that matches `q` best."""


class DocumentView(_About):
    content: str
    warning: str | None = None
    """In the answer to an import: what the content lacks of the file, such as its scanned pages."""


class NewDocument(Wire):
    """Give either `title` and `content`, or `attachmentId`."""

    title: DocumentTitle | None = None
    content: str | None = None
    attachment_id: str | None = None
    """An upload, whose text becomes the content."""
    agent: str | None = None
    thread_id: str | None = None
    """Without it, the document is for every thread of the agent."""
    request_id: str | None = Field(None, max_length=200)
    """Any name for this request. Sent again with the same one, it gives the document that it made the first time."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.content is None) == (self.attachment_id is None):
            raise ValueError("give either `content` or `attachmentId`")
        if self.content is not None and self.title is None:
            raise ValueError("give a `title`, by which answers can name the document")
        return self


class DocumentChange(Wire):
    title: DocumentTitle | None = None
    content: str | None = None
    attachment_id: str | None = None
    """An upload, whose text replaces the content."""
    based_on: str | None = None
    """The `updatedAt` of the version that was edited. If the document has changed since, the answer is a 409."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.content is not None and self.attachment_id is not None:
            raise ValueError("give either `content` or `attachmentId`")
        return self


class DocumentParams(Params):
    q: str = Field("", max_length=500)
    """Words to search for, of which the last may be unfinished. The best matches come on a single page."""
    title: str | None = None
    """Without `q`, only the documents with exactly this title."""
    agent: str | None = None
    thread_id: str | None = None
    limit: int = Field(50, ge=1, le=500)
    cursor: str | None = None


@route("POST", "/documents", status=201)
async def create_document(rt: Runtime, user: User, body: NewDocument) -> DocumentView:
    """Add a document to an agent or a thread."""
    name, content, warning = "", body.content or "", None
    if body.attachment_id is not None:
        name, content, warning = await documents.text_of_attachment(rt, user, body.attachment_id)
    title = body.title or name
    made = await documents.create(
        rt, user, title, content, agent=body.agent, thread_id=body.thread_id, request_id=body.request_id
    )
    return _view(*made, warning)


@route("GET", "/documents")
async def list_documents(rt: Runtime, user: User, query: DocumentParams) -> Page[DocumentSummary]:
    """List or search documents."""
    if query.q.strip():
        hits = await documents.find(rt, user, query.agent, query.thread_id, query.q, query.limit)
        return Page(items=[DocumentSummary(**_about(hit.document), excerpt=hit.text) for hit in hits])
    before = cursors.decode(query.cursor)
    found = await documents.page(
        rt, user, query.agent, query.thread_id, before, query.limit + 1, title=query.title
    )
    shown, following = paged(found, query.limit, lambda last: cursors.encode(last.updated_at, last.id))
    return Page(items=[DocumentSummary(**_about(document)) for document in shown], next_cursor=following)


@route("GET", "/documents/{document_id}")
async def get_document(rt: Runtime, user: User, document_id: str) -> DocumentView:
    """Read a document, with its content."""
    return _view(*await documents.get(rt, user, document_id))


@route("PATCH", "/documents/{document_id}")
async def change_document(rt: Runtime, user: User, document_id: str, body: DocumentChange) -> DocumentView:
    """Change a document's title or content."""
    content, warning = body.content, None
    if body.attachment_id is not None:
        _, content, warning = await documents.text_of_attachment(rt, user, body.attachment_id)
    return _view(*await documents.change(rt, user, document_id, body.title, content, body.based_on), warning)


@route("DELETE", "/documents/{document_id}", status=204)
async def delete_document(rt: Runtime, user: User, document_id: str) -> None:
    """Delete a document."""
    await documents.delete(rt, user, document_id)


def _view(document: Document, content: str, warning: str | None = None) -> DocumentView:
    return DocumentView(**_about(document), content=content, warning=warning)


def _about(document: Document) -> Json:
    same = {name: getattr(document, name) for name in ("id", "title", "agent", "thread_id", "length")}
    return same | {"created_at": iso(document.created_at), "updated_at": iso(document.updated_at)}
