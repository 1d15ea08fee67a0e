"""Who am I, and signing in as a guest."""

from contextlib import suppress

from starlette.requests import Request

from agui_server.api.auth import Guests
from agui_server.api.auth.methods import bearer_token
from agui_server.api.gateway import Gateway
from agui_server.api.routing import Routes
from agui_server.core.base.errors import NotFound, Unauthorized
from agui_server.core.base.ids import GUEST, iso, new_id
from agui_server.core.base.user import User
from agui_server.core.base.wire import Wire
from agui_server.runtime.base import quotas

route = Routes()


class Me(Wire):
    id: str
    roles: list[str]
    operator: bool
    guest: bool
    authenticated: bool
    """False on a server without authentication."""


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
    )


@route("POST", "/guests", status=201, public=True)
async def sign_in_as_guest(gateway: Gateway, request: Request) -> GuestToken:
    """Get a guest token, or renew the one that is sent."""
    methods = gateway.auth.methods if gateway.auth else []
    guests = next((method for method in methods if isinstance(method, Guests)), None)
    if guests is None:
        raise NotFound("This server takes no guests. Sign in with a key.", code="guests_off")
    known = None
    with suppress(Unauthorized):
        known = await guests.user_for(bearer_token(request))
    if known is None:
        await quotas.charge_new_guest(gateway.rt, request.client.host if request.client else "")
    guest_id = known.id if known else new_id(GUEST)
    token, until = guests.issue(guest_id)
    return GuestToken(token=token, user=guest_id, expires_at=iso(until))
