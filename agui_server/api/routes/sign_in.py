"""The routes through which a browser signs in and out with OpenID Connect."""

import re
import secrets
from html import escape
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import Field
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from agui_server.api.auth import Guests, Oidc
from agui_server.api.auth.openid import Attempt
from agui_server.api.auth.sessions import Sessions
from agui_server.api.gateway import Gateway
from agui_server.api.responses import json_response
from agui_server.api.routes.pages import PAGE_HEADERS
from agui_server.api.routing import Params, Routes
from agui_server.core.base.errors import AguiError, NotFound, Unauthorized
from agui_server.core.base.text import digest
from agui_server.core.base.wire import Wire

route = Routes()

ATTEMPT_SECONDS = 900
COOKIE_BYTES = 3_800
ID_TOKEN, SIGNED_OUT = "id_token", "signed_out"
_OWN_PAGE = re.compile(r"(console)?([?#][!-~]*)?")
_UNCACHED = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}


class Ways(Wire):
    provider: str | None = None
    """The host of the OpenID Connect provider, if there is one."""
    keys: bool
    """Whether a key or a token can sign someone in."""
    session: bool
    """Whether this browser is signed in with the provider."""


class SignInParams(Params):
    next: str = Field("", max_length=1000)
    """The page to come back to, such as `console#inbox/ID`."""
    moved: bool = False
    """The browser has been sent here from another of the server's host names."""


class CallbackParams(Params):
    state: str = ""
    code: str = ""
    error: str = ""


@route("GET", "/auth", public=True)
async def ways_to_sign_in(gateway: Gateway, request: Request) -> Ways:
    """Say how a page may sign someone in."""
    sessions, methods = gateway.sessions, gateway.auth.methods if gateway.auth else []
    return Ways(
        provider=sessions.provider.host if sessions else None,
        keys=any(not isinstance(each, Oidc | Guests) for each in methods),
        session=bool(sessions and await sessions.user(request)),
    )


@route("GET", "/auth/sign-in", public=True, status=303, produces="text/html")
async def sign_in(gateway: Gateway, request: Request, query: SignInParams) -> Response:
    """Send the browser to the identity provider."""
    sessions, page = _sessions(gateway), _own(query.next)
    # The provider comes back to `public_url`, so the cookie must be that host's.
    if (
        request.headers.get("host", "").lower() != urlsplit(sessions.public_url).netloc.lower()
        and not query.moved
    ):
        return _redirect(f"{_sign_in_url(sessions, page)}&moved=true")
    try:
        anew = sessions.cookie(request, SIGNED_OUT) is not None
        url, attempt = await sessions.provider.begin(_callback(sessions), anew=anew)
    except AguiError as error:
        return _refusal(sessions, error, page)
    kept = {"state": attempt.state, "nonce": attempt.nonce, "verifier": attempt.verifier, "page": page}
    response = _redirect(url)
    sessions.set_cookie(response, _attempt_cookie(attempt.state), urlencode(kept), ATTEMPT_SECONDS)
    return response


@route("GET", "/auth/callback", public=True, status=303, produces="text/html")
async def finish_sign_in(gateway: Gateway, request: Request, query: CallbackParams) -> Response:
    """Take the identity provider's answer, and send the browser back to its page."""
    sessions, cookie = _sessions(gateway), _attempt_cookie(query.state)
    kept = dict(parse_qsl(sessions.cookie(request, cookie) or ""))
    page = _own(kept.pop("page", ""))
    try:
        user, id_token = await sessions.provider.finish(
            _callback(sessions), query.code, _attempt(kept, query)
        )
    except AguiError as error:
        response = _refusal(sessions, error, page)
    else:
        response = _redirect(f"{sessions.public_url}/{page}")
        await sessions.start(request, response, user)
        sessions.set_cookie(response, SIGNED_OUT, "", 0)
        # Some providers want it back at the sign-out. It is a credential, so the browser keeps it and we do not.
        fits = len(id_token) <= COOKIE_BYTES
        sessions.set_cookie(
            response, ID_TOKEN, id_token * fits, sessions.provider.expires.total_seconds() * fits
        )
    sessions.set_cookie(response, cookie, "", 0)
    return response


@route("POST", "/auth/sign-out", public=True)
async def sign_out(gateway: Gateway, request: Request) -> Response:
    """End this browser's session. The answer's `url` is where it goes next, to sign out at the provider too."""
    sessions = _sessions(gateway)
    home = f"{sessions.public_url}/"
    url = await sessions.provider.sign_out_url(home, sessions.cookie(request, ID_TOKEN))
    response = json_response({"url": url or home})
    await sessions.end(request, response)
    sessions.set_cookie(response, ID_TOKEN, "", 0)
    # The provider's own session may live on, and would let the next person at this browser straight in.
    sessions.set_cookie(response, SIGNED_OUT, "1", 30 * 86_400)
    return response


def _attempt(kept: dict[str, str], answer: CallbackParams) -> Attempt:
    complete = kept.keys() == {"state", "nonce", "verifier"}
    if not (complete and secrets.compare_digest(kept["state"].encode(), answer.state.encode())):
        raise Unauthorized("This sign-in is over, took too long, or was begun in another browser.")
    if answer.error or not answer.code:
        raise Unauthorized(f"The identity provider did not sign you in ({answer.error[:100] or 'no code'}).")
    return Attempt(**kept)


def _sessions(gateway: Gateway) -> Sessions:
    if gateway.sessions is None:
        raise NotFound("This server has no OpenID Connect provider. Sign in with a key.", code="oidc_off")
    return gateway.sessions


def _own(page: str) -> str:
    """The page if it is one of the server's own, or else the home page. So a sign-in link cannot lead elsewhere."""
    return page if _OWN_PAGE.fullmatch(page) else ""


def _attempt_cookie(state: str) -> str:
    """The name of an attempt's cookie. Each has its own, so that two tabs can sign in at once."""
    return f"attempt_{digest(state)[:12]}"


def _callback(sessions: Sessions) -> str:
    return f"{sessions.public_url}/auth/callback"


def _sign_in_url(sessions: Sessions, page: str) -> str:
    return f"{sessions.public_url}/auth/sign-in?{urlencode({'next': page})}"


def _redirect(url: str) -> Response:
    return RedirectResponse(url, 303, _UNCACHED)


def _refusal(sessions: Sessions, error: AguiError, page: str) -> Response:
    body = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Not signed in</title><link rel="stylesheet" href="../assets/page.css">
<dialog class="sign-in" open><form><h2>Not signed in</h2><p role="alert">{escape(error.message)}</p>
<a class="provider" href="{escape(_sign_in_url(sessions, page))}">Try again</a></form></dialog></html>"""
    return HTMLResponse(body, error.status, PAGE_HEADERS | _UNCACHED)
