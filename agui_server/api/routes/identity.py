"""Routes that say who the caller is, list the tenants, and sign guests in."""

from contextlib import suppress
from itertools import islice

from pydantic import Field
from starlette.requests import Request

from agui_server.api import tenancy
from agui_server.api.auth import Guests
from agui_server.api.auth.methods import bearer_token
from agui_server.api.gateway import Gateway
from agui_server.api.responses import Page, paged
from agui_server.api.routing import Params, Routes
from agui_server.core.base import tenants
from agui_server.core.base.errors import Forbidden, NotFound, Unauthorized
from agui_server.core.base.ids import GUEST, iso, new_id
from agui_server.core.base.user import User
from agui_server.core.base.wire import Wire
from agui_server.runtime.base import quotas
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import threads

route = Routes()


class Me(Wire):
    id: str
    roles: list[str]
    operator: bool
    guest: bool
    authenticated: bool
    """False on a server without authentication."""
    tenant: str | None = None
    """Absent in the default tenant. For staff, the one that this request names."""
    staff: bool | None = None
    """True for the platform's staff, who may choose a tenant."""


class TenantView(Wire):
    id: str


class TenantParams(Params):
    limit: int = Field(100, ge=1, le=1000)
    cursor: str = ""


class GuestToken(Wire):
    token: str
    user: str
    expires_at: str


@route("GET", "/me")
async def who_am_i(gateway: Gateway, user: User) -> Me:
    """Say who the caller is."""
    return Me(
        id=user.id,
        roles=list(user.roles),
        operator=user.has_role("operator"),
        guest=user.guest,
        authenticated=gateway.auth is not None,
        tenant=user.tenant,
        staff=user.staff or None,
    )


@route("GET", "/tenants")
async def list_tenants(rt: Runtime, user: User, query: TenantParams) -> Page[TenantView]:
    """List the tenants that have a thread, by name. This is for the platform's staff."""
    if not user.staff:
        raise Forbidden("Only the platform's staff may list the tenants.")
    found = await rt.db.read(lambda tx: [*islice(threads.tenants_after(tx, query.cursor), query.limit + 1)])
    shown, following = paged(found, query.limit, str)
    return Page(items=[TenantView(id=name) for name in shown], next_cursor=following)


@route("POST", "/guests", status=201, public=True)
async def sign_in_as_guest(gateway: Gateway, request: Request) -> GuestToken:
    """Get a guest token, or renew the one that is sent."""
    methods = gateway.auth.methods if gateway.auth else []
    tenant = tenancy.named(request)
    guests = next(
        (each for each in methods if isinstance(each, Guests) and tenant in (None, each.tenant)), None
    )
    if guests is None:
        whose = "server" if tenant is None else "tenant"
        raise NotFound(f"This {whose} takes no guests. Sign in with a key.", code="guests_off")
    known = None
    with suppress(Unauthorized):
        known = await guests.user_for(bearer_token(request))
    if known is None:
        address = request.client.host if request.client else ""
        await quotas.charge_new_guest(gateway.rt, guests.tenant or tenants.DEFAULT, address)
    guest_id = known.id if known else new_id(GUEST)
    token, until = guests.issue(guest_id)
    return GuestToken(token=token, user=guest_id, expires_at=iso(until))
