"""GitHub's webhook. Its `workflow_run` events become external messages."""

import hmac
import os
from urllib.parse import parse_qs

from pydantic import BaseModel
from starlette.requests import Request

from agui_server.api import bodies, tenancy
from agui_server.api.gateway import Gateway
from agui_server.api.routing import Routes
from agui_server.core.base import tenants
from agui_server.core.base.activities import External
from agui_server.core.base.errors import ConfigError, NotFound, RateLimited, Unauthorized
from agui_server.core.base.text import digest
from agui_server.core.base.wire import Wire
from agui_server.runtime.runs import external

route = Routes()

DELIVERY_BYTES = 25 * 2**20
"""The size of the largest delivery that GitHub sends."""


class _Account(BaseModel):
    login: str


class _Repository(BaseModel):
    full_name: str


class _Run(BaseModel):
    name: str | None = None
    run_number: int | None = None
    head_branch: str | None = None
    head_sha: str | None = None
    status: str | None = None
    conclusion: str | None = None
    actor: _Account | None = None
    html_url: str | None = None


class _WorkflowRunEvent(BaseModel):
    action: str
    workflow_run: _Run
    repository: _Repository


class GitHubReceipt(Wire):
    message_id: str | None = None
    """Absent for an event that makes no message, such as a ping."""
    duplicate: bool = False


def secret_in(variable: str) -> bytes:
    if not (secret := os.environ.get(variable, "").strip()):
        raise ConfigError(f"`github_secret_env` names the environment variable {variable}, which is not set.")
    return os.fsencode(secret)


def _secret_of(tenant: str, secret: bytes) -> bytes:
    """A tenant's own secret is derived from the server's, so whoever holds it can reach no other tenant."""
    return hmac.digest(secret, f"tenant:{tenant}".encode(), "sha256").hex().encode() if tenant else secret


@route("POST", "/threads/{thread_id}/github", status=202, public=True)
async def post_github(gateway: Gateway, thread_id: str, request: Request) -> GitHubReceipt:
    """GitHub's webhook, signed in X-Hub-Signature-256. A finished workflow run wakes the agent."""
    if gateway.github_secret is None:
        raise NotFound("GitHub's webhook is off. Set `github_secret_env` to turn it on.", code="github_off")
    tenant = tenancy.named(request) or tenants.DEFAULT
    secret, thread_id = _secret_of(tenant, gateway.github_secret), tenancy.thread_key(tenant, thread_id)
    delivery = await bodies.read_bytes(request, DELIVERY_BYTES)
    expected = f"sha256={hmac.digest(secret, delivery, 'sha256').hex()}"
    if not hmac.compare_digest(expected.encode(), request.headers.get("x-hub-signature-256", "").encode()):
        raise Unauthorized(
            "X-Hub-Signature-256 is missing or wrong. Give the webhook the server's secret.",
            code="bad_signature",
        )
    if request.headers.get("x-github-event") != "workflow_run":
        # A ping is how GitHub checks a new webhook, so it must fail where real deliveries would.
        await external.require_thread(gateway.rt, thread_id)
        return GitHubReceipt()
    payload: bytes | str = delivery
    if request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
        payload = parse_qs(delivery.decode(errors="replace")).get("payload", [delivery])[0]
    event = await bodies.parse(payload, _WorkflowRunEvent)
    # Repeats are recognised by the body, because the signature does not cover the delivery's id.
    key = f"github {digest(payload if isinstance(payload, str) else payload.decode(errors='replace'))}"
    message, wake = _message(event), event.action == "completed"
    try:
        delivered = await external.deliver(gateway.rt, None, thread_id, message, wake=wake, key=key)
    except RateLimited:
        # GitHub does not retry a failed delivery, so store the message without waking the agent.
        delivered = await external.deliver(gateway.rt, None, thread_id, message, wake=False, key=key)
    return GitHubReceipt(message_id=delivered.message_id, duplicate=delivered.duplicate)


def _message(event: _WorkflowRunEvent) -> External:
    run = event.workflow_run
    facts = {
        "repository": event.repository.full_name,
        "workflow": run.name,
        "runNumber": run.run_number,
        "branch": run.head_branch,
        "commit": run.head_sha,
        "status": run.status or event.action,
        "conclusion": run.conclusion,
        "actor": run.actor and run.actor.login,
        "url": run.html_url,
    }
    body = {name: value for name, value in facts.items() if value is not None}
    text = "GitHub Actions workflow run. " + ", ".join(f"{name}: {value}" for name, value in body.items())
    return External(message_type="github.workflow_run", text_content=text, body=body)
