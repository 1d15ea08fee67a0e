"""What runs have used and cost."""

from pydantic import Field

from agui_server.api.responses import Page
from agui_server.api.routing import Params, Routes
from agui_server.api.times import Time, milliseconds
from agui_server.core.base import tenants
from agui_server.core.base.ids import iso
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import Json
from agui_server.core.base.usage import cost_fields
from agui_server.core.base.user import User
from agui_server.core.base.wire import BareId, Wire
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import spending

route = Routes()


class UsageTotal(Wire):
    runs: int
    input_tokens: int
    output_tokens: int
    cost: float | None = None
    """US dollars. Absent if no model call had a known price."""
    unpriced_calls: int | None = None
    """How many model calls are missing from `cost`: their price is not known, or their answer was cut off."""


class UsageItem(UsageTotal):
    """It has the one key that `by` names."""

    tenant: str | None = None
    """Empty for the default tenant."""
    user: BareId | None = None
    staff: bool | None = None
    """True if `user` is of the platform's staff, and not of this tenant."""
    agent: str | None = None
    day: str | None = None
    """A date in UTC."""


class UsagePage(Page[UsageItem]):
    total: UsageTotal
    """Of all pages."""


class UsageParams(Params):
    by: spending.Grouping = "day"
    since: Time | None = None
    """From this time on. Without a zone it is UTC."""
    until: Time | None = None
    """Before this time."""
    limit: int = Field(1000, ge=1, le=10_000)
    cursor: str = Field("0", pattern=r"^[0-9]{1,9}$")


@route("GET", "/usage")
async def get_usage(rt: Runtime, user: User, query: UsageParams) -> UsagePage:
    """Add up runs, tokens and cost: your own, or as an operator your tenant's."""
    since, until, skip = milliseconds(query.since), milliseconds(query.until), int(query.cursor)
    found, total = await rt.db.read(
        lambda tx: spending.sums(
            tx, Scope.of(user), query.by, since=since, until=until, skip=skip, limit=query.limit + 1
        )
    )
    return UsagePage(
        items=[UsageItem(**_key(query.by, each), **_figures(each)) for each in found[: query.limit]],
        next_cursor=str(skip + query.limit) if len(found) > query.limit else None,
        total=UsageTotal(**_figures(total)),
    )


def _key(by: spending.Grouping, group: spending.Sum) -> Json:
    if by == "day":
        return {"day": iso(group.key).partition("T")[0]}
    return {by: group.key, "staff": (by == "user" and tenants.is_staff(group.key)) or None}


def _figures(group: spending.Sum) -> Json:
    counts = {"runs": group.runs, "inputTokens": group.input_tokens, "outputTokens": group.output_tokens}
    return counts | cost_fields(group.dollars, group.unpriced)
