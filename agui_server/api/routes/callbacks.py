"""The route to which the results of tools that finish later are posted."""

from dataclasses import replace

from agui_server.api.routes.calls import Report
from agui_server.api.routing import Routes
from agui_server.core.base.errors import BadRequest
from agui_server.core.base.logs import without_secrets
from agui_server.core.base.wire import Wire
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.runs import callbacks

route = Routes()


class CallbackTaken(Wire):
    duplicate: bool


@route("POST", "/callbacks/{call_id}/{secret}", public=True)
async def finish_call(rt: Runtime, call_id: str, secret: str, body: Report) -> CallbackTaken:
    """Finish a call whose tool returned `Pending`. This is its `ctx.callback_url`. The first result stands."""
    call, result = await callbacks.find(rt, call_id, secret), body.as_result()
    # Otherwise a sender's empty test of the address would finish the call.
    if body.error is None and "result" not in body.model_fields_set:
        raise BadRequest("Give a `result` or an `error`.")
    is_new = await callbacks.take(rt, call, replace(result, text=without_secrets(result.text)))
    return CallbackTaken(duplicate=not is_new)
