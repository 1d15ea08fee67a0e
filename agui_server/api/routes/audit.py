"""Reading and exporting the audit trail."""

from collections.abc import AsyncIterator
from dataclasses import asdict
from typing import Literal

from pydantic import Field
from starlette.responses import Response, StreamingResponse

from agui_server.api.responses import PRIVATE, Page, paged
from agui_server.api.routing import Params, Routes
from agui_server.api.times import Time, milliseconds
from agui_server.core.base import tenants
from agui_server.core.base.call_records import AuditAction, AuditEntry, InterruptStatus
from agui_server.core.base.events import one_line
from agui_server.core.base.ids import iso
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import Json, dump_json
from agui_server.core.base.user import User
from agui_server.core.base.wire import BareId, Wire
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import audit

route = Routes()

EXPORT_STEP = 200
_JSON_LINES = "application/x-ndjson"
_EXACT = {"thread_id", "call_id", "action"}
_IN_ANY_CASE = {"user", "tool", "agent"}


class AuditView(Wire):
    id: int
    at: str
    action: str
    thread_id: BareId
    agent: str
    root_agent: str | None = None
    """For a specialist's entry, the agent of the user's thread."""
    owner: BareId
    run_id: str | None = None
    call_id: str | None = None
    tool: str | None = None
    user: BareId | None = None
    """Who acted. Absent where the server did."""
    staff: bool | None = None
    """True if `user` is of the platform's staff, and not of this tenant."""
    args: Json | None = None
    detail: Json | None = None
    erased: bool | None = None
    """True if the entry has lost its arguments or its free text."""


class AuditFilter(Params):
    thread_id: str | None = None
    call_id: str | None = None
    user: str | None = Field(None, pattern=r"^[^\x1f]*$")
    tool: str | None = None
    agent: str | None = None
    action: AuditAction | None = None
    decision: Literal["voted", InterruptStatus] | None = None
    """Only the `decision` entries with this outcome."""
    q: str = Field("", max_length=200)
    """Words that must all occur, in any case: in the arguments, the detail, or a name."""
    since: Time | None = None
    """From this time on. Without a zone it is UTC."""
    until: Time | None = None
    """Before this time."""
    order: Literal["oldest", "newest"] = "oldest"


class AuditParams(AuditFilter):
    limit: int = Field(100, ge=1, le=1000)
    cursor: str | None = Field(None, pattern=r"^[0-9]{1,18}$")


@route("GET", "/audit")
async def list_audit(rt: Runtime, user: User, query: AuditParams) -> Page[AuditView]:
    """Read the audit trail."""
    past, end = int(query.cursor) if query.cursor else None, await audit.settled_end(rt.db)
    found = await _read(rt, user, query, past, end, query.limit + 1)
    shown, following = paged(found, query.limit, lambda entry: str(entry.id))
    return Page(items=list(shown), next_cursor=following)


@route("GET", "/audit/export", produces=_JSON_LINES)
async def export_audit(rt: Runtime, user: User, query: AuditFilter) -> Response:
    """Export the audit trail as JSON Lines."""
    end = await audit.settled_end(rt.db)

    async def lines(entries: list[AuditView]) -> AsyncIterator[str]:
        while entries:
            yield "".join(f"{one_line(dump_json(entry.data()))}\n" for entry in entries)
            entries = await _read(rt, user, query, entries[-1].id, end, EXPORT_STEP)

    first = await _read(rt, user, query, None, end, EXPORT_STEP)
    headers = PRIVATE | {"Content-Disposition": 'attachment; filename="audit.jsonl"'}
    return StreamingResponse(lines(first), headers=headers, media_type=_JSON_LINES)


async def _read(
    rt: Runtime, user: User, query: AuditFilter, past: int | None, end: int, limit: int
) -> list[AuditView]:
    equal = query.model_dump(include=_EXACT, exclude_none=True)
    since, until, newest = milliseconds(query.since), milliseconds(query.until), query.order == "newest"
    found = await rt.db.read(
        lambda tx: audit.page(
            tx,
            Scope.of(user),
            equal,
            alike=query.model_dump(include=_IN_ANY_CASE, exclude_none=True),
            words=query.q.split(),
            decision=query.decision,
            since=since,
            until=until,
            past=past,
            end=end,
            newest_first=newest,
            limit=limit,
        )
    )
    return [_view(number, entry) for number, entry in found]


def _view(number: int, entry: AuditEntry) -> AuditView:
    staff = tenants.is_staff(entry.user or "") or None
    shown = {"id": number, "at": iso(entry.at), "staff": staff, "erased": entry.erased or None}
    given = {name: value for name, value in asdict(entry).items() if name in AuditView.model_fields}
    return AuditView.model_validate(given | shown)
