"""Posts one tenant's approvals to Slack, and keeps their cards up to date."""

import asyncio
import json
from collections.abc import Awaitable, Sequence
from dataclasses import replace
from functools import partial

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from agui_server.core.base import tenants
from agui_server.core.base.text import Json, digest
from agui_server.core.ops.deliveries import SLACK_PREFIX, Delivery, Undelivered
from agui_server.core.ops.slack import Card, Slack
from agui_server.runtime.base.channels import Channel
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.ops.channels import approvals
from agui_server.runtime.ops.channels.approvals import Standing
from agui_server.runtime.ops.channels.slack import blocks
from agui_server.store import slack_cards

TIMEOUT_SECONDS = 15
_LONGEST_PAUSE_SECONDS = 3_600
_NUDGES = {"approval.reminder": "Reminder", "approval.escalated": "Escalated"}
_AS_WRITTEN: Json = {"parse": "none", "link_names": False}
_BEYOND_UPDATING = {"message_not_found", "cant_update_message", "edit_window_closed", "is_inactive"}
"""Slack's errors for a message that no later try can change."""


class SlackChannel(Channel[Runtime]):
    def __init__(self, slack: Slack) -> None:
        self.tenant = slack.tenant or tenants.DEFAULT
        super().__init__(SLACK_PREFIX + self.tenant, f"Slack for {slack.tenant}" if slack.tenant else "Slack")
        self.settings = slack
        # The outbox does the retrying, since its waits outlast a restart.
        self._client = AsyncWebClient(slack.token, slack.api_base, TIMEOUT_SECONDS, retry_handlers=[])
        if slack.local:
            # The SDK takes a proxy from the environment, and does not read NO_PROXY.
            self._client.proxy = None
        self.presses: set[asyncio.Task[None]] = set()
        """The presses that are still being handled, perhaps after Slack has had its reply."""

    def hears(self, event: str, tenant: str) -> bool:
        return tenant == self.tenant and event.startswith(("approval.", "call."))

    async def send(self, rt: Runtime, delivery: Delivery) -> Sequence[Delivery]:
        body, call_id = json.loads(delivery.body), delivery.topic
        if await approvals.is_stale_reminder(rt, event := body["event"], delivery):
            return ()
        cards = await rt.db.read(partial(slack_cards.of_call, call_id=call_id))
        gone = [not await self._update(rt, card) for card in cards]
        if event == "call.ended" or any(gone):
            await rt.db.write(partial(slack_cards.forget, call_id=call_id))
        elif event == "approval.requested" or event in _NUDGES:
            approval = await approvals.standing(rt, body["interrupt"])
            if approval and (approval.notice.open or event == "approval.requested"):
                await self._announce(rt, approval, cards, _NUDGES.get(event))
        return ()

    async def _announce(self, rt: Runtime, approval: Standing, cards: list[Card], nudge: str | None) -> None:
        """Post the card in each channel that lacks it. In the others, a nudge is a reply that the channel sees."""
        posted = {card.channel: card for card in cards if card.interrupt_id == approval.asked.id}
        failures = []
        for channel in self.settings.channels_for(approval.roles):
            try:
                if channel not in posted:
                    await self._post_card(rt, approval, channel)
                elif nudge:
                    text = f"{nudge}. {approval.notice.status}"
                    reply = blocks.note(text, f"{nudge}: an approval is still waiting.")
                    in_thread = {"thread_ts": posted[channel].ts, "reply_broadcast": True}
                    await self._post(posted[channel].channel_id, reply | in_thread)
            except Undelivered as failure:
                if failure.pause:
                    raise
                # A channel that refuses the app must not keep the card from the others.
                failures.append(failure)
        if failures:
            raise failures[0]

    async def _post_card(self, rt: Runtime, approval: Standing, channel: str) -> None:
        asked, message = approval.asked, blocks.card(approval)
        answer = await self._post(channel, message)
        card = Card(
            call_id=asked.call_id,
            interrupt_id=asked.id,
            channel=channel,
            owner=asked.owner,
            channel_id=answer["channel"],
            ts=answer["ts"],
            shown=digest(message),
        )
        await rt.db.write(partial(slack_cards.put, card=card))

    async def _post(self, channel: str, message: Json) -> AsyncSlackResponse:
        inert: Json = {"mrkdwn": False, "unfurl_links": False, "unfurl_media": False, **_AS_WRITTEN}
        return await _answer_of(self._client.chat_postMessage(channel=channel, **message, **inert))

    async def _update(self, rt: Runtime, card: Card) -> bool:
        """Make a card show how its approval stands. False if the approval has been deleted."""
        approval = await approvals.standing(rt, card.interrupt_id)
        message = blocks.card(approval) if approval else blocks.DELETED
        if (shown := digest(message)) != card.shown:
            try:
                await _answer_of(
                    self._client.chat_update(channel=card.channel_id, ts=card.ts, **message, **_AS_WRITTEN)
                )
            except Undelivered as failure:
                if failure.cause not in _BEYOND_UPDATING:
                    raise
            if approval:
                await rt.db.write(partial(slack_cards.put, card=replace(card, shown=shown)))
        return approval is not None

    async def tell(self, channel_id: str, member: str, text: str) -> None:
        """Show one member of a channel a message that nobody else sees."""
        message = blocks.note(text)
        await _answer_of(
            self._client.chat_postEphemeral(channel=channel_id, user=member, **message, **_AS_WRITTEN)
        )

    async def open_form(self, trigger_id: str, view: Json) -> None:
        await _answer_of(self._client.views_open(trigger_id=trigger_id, view=view))

    async def aclose(self) -> None:
        """Give the presses that Slack was told had arrived a moment to finish."""
        if self.presses:
            _, unfinished = await asyncio.wait(self.presses, timeout=5)
            for press in unfinished:
                press.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)


async def _answer_of(request: Awaitable[AsyncSlackResponse]) -> AsyncSlackResponse:
    try:
        return await request
    except SlackApiError as error:
        raise _failure(error.response) from None
    except (aiohttp.ClientError, TimeoutError) as error:
        raise Undelivered(type(error).__name__) from None


def _failure(response: object) -> Undelivered:
    if not isinstance(response, AsyncSlackResponse):
        return Undelivered("an answer that is not JSON")
    if response.status_code == 429:
        asked = response.headers.get("Retry-After", "")
        seconds = int(asked) if asked.isdecimal() else 30
        return Undelivered("ratelimited", pause=min(max(seconds, 1), _LONGEST_PAUSE_SECONDS))
    code = response.data.get("error") if isinstance(response.data, dict) else None
    return Undelivered(str(code or f"status {response.status_code}")[:100])
