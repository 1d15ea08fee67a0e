"""Takes what Slack posts when someone presses a card's button, or sends the form that declines."""

import asyncio
import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import parse_qs

from slack_sdk.signature import SignatureVerifier

from agui_server.core.base.errors import AguiError, BadRequest, Conflict, Forbidden, NotFound, Unauthorized
from agui_server.core.base.text import Json, dump_json, parse_json
from agui_server.core.calls.interrupts import already_settled
from agui_server.core.ops.deliveries import Undelivered
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.ops.channels import approvals
from agui_server.runtime.ops.channels.slack import blocks
from agui_server.runtime.ops.channels.slack.channel import SlackChannel
from agui_server.runtime.runs import inbox

log = logging.getLogger(__name__)

REPLY_SECONDS = 2.0
"""Slack waits three seconds for a reply. A press that takes longer than this goes on after the reply."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Press:
    action: str
    tenant: str
    interrupt_id: str
    member: str
    channel_id: str
    trigger_id: str = ""
    reason: str | None = None
    """What the form held, which may be empty. None if this is a button, and not the form."""


async def receive(rt: Runtime, body: bytes, headers: Mapping[str, str]) -> Json | None:
    """Check and handle one request from Slack. Returns the body of the reply, if it needs one."""
    channels = {each.tenant: each for each in rt.channels.values() if isinstance(each, SlackChannel)}
    secrets = {each.settings.signing_secret for each in channels.values()}
    signed_with = {each for each in secrets if SignatureVerifier(each).is_valid_request(body, headers)}
    forged = Unauthorized(
        "X-Slack-Signature is missing, wrong or over five minutes old. Check the signing secret and the clock.",
        code="bad_signature",
    )
    if not signed_with:
        raise forged
    if (press := _parse(body)) is None:
        return None
    # A tenant with an app of its own knows that app's secret, which must not speak for any other tenant.
    channel = channels.get(press.tenant)
    if channel is None or channel.settings.signing_secret not in signed_with:
        raise forged
    reply: asyncio.Future[Json | None] = asyncio.get_running_loop().create_future()
    handling = asyncio.create_task(_handle(rt, channel, press, reply))
    channel.presses.add(handling)
    handling.add_done_callback(channel.presses.discard)
    try:
        return await asyncio.wait_for(reply, REPLY_SECONDS)
    except TimeoutError:
        return None


def _parse(body: bytes) -> Press | None:
    """None for what needs no more than a reply, such as a press of the link to the console."""
    try:
        payload = parse_json(parse_qs(body.decode())["payload"][0])
        if payload["type"] == "view_submission" and payload["view"]["callback_id"] == blocks.DECLINE:
            about = json.loads(payload["view"]["private_metadata"])
            reason = payload["view"]["state"]["values"][blocks.REASON][blocks.REASON].get("value")
            particular = {"action": blocks.DECLINE, "channel_id": about["channel"], "reason": reason or ""}
        elif payload["type"] == "block_actions":
            action = payload["actions"][0]
            if action["action_id"] not in (blocks.APPROVE, blocks.DECLINE):
                return None
            about = json.loads(action["value"])
            particular = {
                "action": action["action_id"],
                "channel_id": payload["channel"]["id"],
                "trigger_id": payload["trigger_id"],
            }
        else:
            return None
        given = {
            "tenant": about["tenant"],
            "interrupt_id": about["interrupt"],
            "member": payload["user"]["id"],
        }
        if all(isinstance(value, str) for value in (given | particular).values()):
            return Press(**given, **particular)
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise BadRequest("This is not a press on one of this server's cards.", code="invalid_request")


async def _handle(
    rt: Runtime, channel: SlackChannel, press: Press, reply: asyncio.Future[Json | None]
) -> None:
    """Act on a press, and then reply. If it did not count, tell the person why."""
    try:
        await _act(rt, channel, press)
        refusal = None
    except AguiError as error:
        refusal = error.message
    except Undelivered as failure:
        log.warning("%s did not open the form for declining (%s)", channel.name, failure.cause)
        refusal = "The form for your reason could not be opened. Press Decline again."
    except Exception:
        log.exception("A press in %s failed", channel.name)
        refusal = "Something went wrong. Try again, or open the request in the console."
    if not reply.done():
        if refusal and press.reason is not None:
            # The form stays open, with what they wrote.
            reply.set_result({"response_action": "errors", "errors": {blocks.REASON: refusal}})
            return
        reply.set_result(None)
    if refusal:
        try:
            await channel.tell(press.channel_id, press.member, refusal)
        except Undelivered as failure:
            log.warning(
                "%s did not tell someone why their press did not count (%s)", channel.name, failure.cause
            )


async def _act(rt: Runtime, channel: SlackChannel, press: Press) -> None:
    approval = await approvals.standing(rt, press.interrupt_id)
    if approval is None or approval.asked.tenant != channel.tenant:
        raise NotFound("This request no longer exists.")
    if (person := await rt.directory.by_slack(channel.tenant, press.member)) is None:
        raise Forbidden(
            "This server does not know your Slack account, so you cannot answer here. "
            f"Ask whoever runs it to add your member id, {press.member}, to its directory."
        )
    user, asked = approvals.answerer(rt, person, approval), approval.asked
    if not approval.notice.open:
        raise already_settled(asked)
    if press.action == blocks.APPROVE:
        if not blocks.shows_whole(approval):
            raise Forbidden("This call is too long to show in Slack. Open it in the console to approve it.")
        if asked.has_vote_of(user):
            raise Conflict("You have approved this already. It waits for someone else.")
        await inbox.answer(rt, user, asked.id, {"approved": True})
    elif press.reason is None:
        about = dump_json({"tenant": press.tenant, "interrupt": asked.id, "channel": press.channel_id})
        await channel.open_form(press.trigger_id, blocks.decline_form(approval, about))
    else:
        await inbox.answer(rt, user, asked.id, {"approved": False, "reason": press.reason.strip() or None})
