"""Routes that upload and download attachments."""

from urllib.parse import quote

from ag_ui import core as agui
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message

from agui_server.api import bodies
from agui_server.api.links import Linker, LinkParams
from agui_server.api.responses import PRIVATE
from agui_server.api.routing import Routes
from agui_server.core.base.errors import BadRequest, TooLarge
from agui_server.core.base.user import User
from agui_server.core.base.wire import Wire
from agui_server.core.content.attachments import FILE_BYTES, StoredFile, display_name, part_for, sentence
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.content.attachments import intake, links

route = Routes()

_FORM_BYTES = 65_536
_CHUNK_BYTES = 262_144
_HOW = "Send one file as multipart/form-data, in the field `file`."


class Uploaded(Wire):
    id: str
    filename: str
    mime_type: str
    """The type that the file's content shows. The type that the client declared is ignored."""
    size: int
    pages: int | None = None
    problem: str | None = None
    """Why a model cannot read the file, or cannot read all of it."""
    note: str | None = None
    """What was assumed or passed over in reading it, such as its encoding."""
    part: agui.ContentPart
    """Put this in a message's `content`."""


@route("POST", "/attachments", status=201, upload=True)
async def upload_attachment(rt: Runtime, user: User, request: Request, query: LinkParams) -> Uploaded:
    """Upload a file, to attach it to a message."""
    name, data = await _file_of(request)
    file = await intake.upload(rt, user, name, data)
    part = part_for(file, name)
    if query.links:
        await Linker(rt, user, request).parts([part])
    return Uploaded(
        id=file.id,
        filename=name,
        mime_type=file.media_type,
        size=file.size,
        pages=file.pages,
        problem=sentence(name, file.problem),
        note=sentence(name, file.note),
        part=part,  # type: ignore[arg-type]
    )


@route("GET", "/attachments/{attachment_id}", produces="*/*")
async def download_attachment(rt: Runtime, user: User, attachment_id: str) -> Response:
    """Download a file."""
    return as_download(*await intake.download(rt, user, attachment_id))


@route("GET", "/links/{signature}/attachments/{attachment_id}", public=True, produces="*/*")
async def download_by_link(rt: Runtime, signature: str, attachment_id: str) -> Response:
    """Download a file by a signed link."""
    return as_download(*await links.download(rt, signature, attachment_id))


def as_download(file: StoredFile, data: bytes) -> Response:
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.filename, safe='')}",
        "Content-Security-Policy": "default-src 'none'; sandbox",
    }
    # A page is never served as one. Text is served without a charset, since its bytes need not be UTF-8.
    media_type = "text/plain" if file.media_type == "text/html" else file.media_type
    return Response(data, headers=PRIVATE | headers | {"Content-Type": media_type})


async def _file_of(request: Request) -> tuple[str, bytes]:
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise BadRequest(_HOW, code="invalid_upload")
    try:
        body = await bodies.read_bytes(request, FILE_BYTES + _FORM_BYTES)
    except TooLarge:
        raise TooLarge(f"The file {intake.TOO_LARGE}") from None

    starts = iter(range(0, len(body), _CHUNK_BYTES))

    async def receive() -> Message:
        start = next(starts, len(body))
        return {
            "type": "http.request",
            "body": body[start : start + _CHUNK_BYTES],
            "more_body": start < len(body),
        }

    try:
        form = await Request(request.scope, receive).form(max_files=1, max_fields=20)
    except (HTTPException, ValueError) as error:
        cause = error.detail if isinstance(error, HTTPException) else error
        raise BadRequest(f"The upload cannot be read ({cause}). {_HOW}", code="invalid_upload") from None
    try:
        if not isinstance(file := form.get("file"), UploadFile):
            raise BadRequest(_HOW, code="invalid_upload")
        return display_name(file.filename), await file.read()
    finally:
        await form.close()
