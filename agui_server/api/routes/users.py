"""Erasing a user."""

from agui_server.api.routing import Params, Routes
from agui_server.core.base.user import User
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.ops import erasure

route = Routes()


class ErasureParams(Params):
    staff: bool = False
    """Erase the member of staff with this id from this tenant, and not the tenant's own user."""


@route("DELETE", "/users/{user_id}", status=204)
async def erase_user(rt: Runtime, user: User, user_id: str, query: ErasureParams) -> None:
    """Erase all that a user has stored or typed. The audit trail keeps who decided what, and when."""
    await erasure.erase_user(rt, user, user_id, staff=query.staff)
