"""Where a request meets its tenant: staff choose one, and the thread ids that a client sent become keys."""

from urllib.parse import unquote

from starlette.requests import HTTPConnection

from agui_server.core.base import tenants
from agui_server.core.base.errors import BadRequest, Forbidden
from agui_server.core.base.user import User

HEADER = "Agui-Tenant"


def named(connection: HTTPConnection) -> str | None:
    """The tenant in the header, or else in the query, which is all that a link or a browser's WebSocket can set."""
    name = unquote(connection.headers.get(HEADER, "")) or connection.query_params.get("tenant")
    if name == tenants.STAFF:
        raise BadRequest("A request is for one tenant. Name it, in place of '*'.", code="invalid_tenant")
    try:
        return tenants.checked_name(name) if name else None
    except ValueError as error:
        raise BadRequest(str(error), code="invalid_tenant") from None


def entered(connection: HTTPConnection, user: User) -> User:
    """The user in the tenant of this request. Only staff have a choice."""
    if user.staff:
        return user.entering(named(connection) or user.within or None)
    # Anyone else's query is left alone, because a host's own login may read a `tenant` from it.
    if connection.headers.get(HEADER) and named(connection) != user.tenant:
        raise Forbidden("Only the platform's staff may choose a tenant.", code="wrong_tenant")
    return user


def thread_key(tenant: str, thread_id: str) -> str:
    try:
        return tenants.thread_key(tenant, thread_id)
    except ValueError:
        raise BadRequest("A thread's id cannot hold a control character.") from None


def use_key(tenant: str, given: object) -> None:
    """Replace the `thread_id` of a body, a query or a frame with its key. Past this point there are only keys.

    An id that misses this step names a thread of the default tenant, which `Scope` shows to no other.
    """
    fields = vars(given)
    if fields.get("thread_id") is not None:
        fields["thread_id"] = thread_key(tenant, fields["thread_id"])
