"""The routes through which answers come back from Slack and from e-mail. A signature or a link is their sign-in."""

from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from agui_server.api import bodies
from agui_server.api.responses import PRIVATE, json_response
from agui_server.api.routing import Routes
from agui_server.core.base.errors import AguiError, BadRequest, NotFound
from agui_server.core.base.text import clean_text
from agui_server.core.ops.deliveries import EMAIL_TARGET, kind_of
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.runs import inbox

route = Routes()

FORM_BYTES = 2**20


@route("POST", "/slack/actions", public=True, produces="*/*")
async def post_slack_action(rt: Runtime, request: Request) -> Response:
    """Slack's request URL for interactivity, signed in X-Slack-Signature."""
    if all(kind_of(target) != "slack" for target in rt.channels):
        raise NotFound("Slack is off. Set `slack` to turn it on.", code="slack_off")
    from agui_server.runtime.ops.channels.slack import presses

    reply = await presses.receive(rt, await bodies.read_bytes(request, FORM_BYTES), request.headers)
    return Response() if reply is None else json_response(reply)


@route("GET", "/answer/{token}", public=True, produces="text/html")
async def show_answer_page(rt: Runtime, token: str) -> Response:
    """The page of an e-mailed link. Opening it decides nothing."""
    _require_email(rt)
    return await _page(rt, token)


@route("POST", "/answer/{token}", status=303, public=True, produces="text/html")
async def answer_by_link(rt: Runtime, token: str, request: Request) -> Response:
    """That page's form: `decision` is `approve` or `decline`, and `reason` is optional."""
    _require_email(rt)
    from agui_server.runtime.ops.channels.email import links

    form = dict(parse_qsl((await bodies.read_bytes(request, FORM_BYTES)).decode(errors="replace")))
    reason = clean_text(form.get("reason", "")).replace("\r\n", "\n").strip()
    try:
        visit = await links.follow(rt, token)
        if form.get("decision") not in ("approve", "decline"):
            raise BadRequest("Nothing was decided. Press one of the buttons.")
        payload = {"approved": form["decision"] == "approve", "reason": reason or None}
        await inbox.answer(rt, visit.user, visit.approval.asked.id, payload)
    except AguiError as refusal:
        return await _page(rt, token, refusal, reason)
    # The address is relative, so it is right under any prefix. A reload then posts nothing again.
    return RedirectResponse(token, 303, PRIVATE)


def _require_email(rt: Runtime) -> None:
    if EMAIL_TARGET not in rt.channels:
        raise NotFound("E-mail is off. Set `email` to turn it on.", code="email_off")


async def _page(rt: Runtime, token: str, refusal: AguiError | None = None, reason: str = "") -> Response:
    from agui_server.runtime.ops.channels.email import links, writing

    try:
        visit = await links.follow(rt, token)
    except AguiError as error:
        visit, refusal = None, error
    html = writing.page(visit, refusal.message if refusal else "", reason)
    return HTMLResponse(html, refusal.status if refusal else 200, PRIVATE | writing.PAGE_HEADERS)
