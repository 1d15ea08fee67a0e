"""Posts one tenant's approvals to Slack, and keeps their cards up to date."""

import asyncio
import json
import logging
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
from agui_server.core.ops.slack import CARD_ERASED, Card, Slack
from agui_server.runtime.base.channels import Channel
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.ops.channels import approvals
from agui_server.runtime.ops.channels.approvals import ESCALATED, REMINDER, REQUESTED, Standing
from agui_server.runtime.ops.channels.slack import blocks
from agui_server.store import interrupts, outbox, slack_cards
from agui_server.store.database import Tx

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 15
_LONGEST_PAUSE_SECONDS = 3_600
_NUDGES = {REMINDER: "Reminder", ESCALATED: "Escalated"}
_AS_WRITTEN: Json = {"parse": "none", "link_names": False}
_CARD_MISSING = "card.missing"
_CHANNEL_REFUSES = {"channel_not_found", "not_in_channel", "is_archived", "restricted_action"}
"""Slack's errors that concern one channel, while the app can post in others."""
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
        self._unplaced: set[str] = set()
        """The roles without a channel that the log has named already."""
        self.presses: set[asyncio.Task[None]] = set()
        """The presses that are still being handled, perhaps after Slack has had its reply."""

    def hears(self, event: str, tenant: str) -> bool:
        return tenant == self.tenant and event.startswith(("approval.", "call."))

    async def send(self, rt: Runtime, delivery: Delivery) -> Sequence[Delivery]:
        body = json.loads(delivery.body)
        if await approvals.is_overtaken(rt, body, delivery):
            return ()
        if body["event"] == CARD_ERASED:
            await self._rewrite(body["channel"], body["ts"], blocks.DELETED)
        elif body["event"] == _CARD_MISSING:
            await self._post_late(rt, body, delivery)
        elif "ts" in body:
            await self._reply(rt, body)
        else:
            return await self._follow_call(rt, body, delivery)
        return ()

    async def _follow_call(self, rt: Runtime, body: Json, delivery: Delivery) -> Sequence[Delivery]:
        event, call_id = body["event"], delivery.topic
        cards = await rt.db.read(partial(slack_cards.of_call, call_id=call_id))
        gone = [not await self._update(rt, card) for card in cards]
        if event == "call.ended" or any(gone):
            await rt.db.write(partial(slack_cards.forget, call_id=call_id))
        elif event in (REQUESTED, REMINDER, ESCALATED):
            approval = await approvals.standing(rt, body["interrupt"])
            if approval and (approval.notice.open or event == REQUESTED):
                return await self._announce(rt, approval, cards, body, delivery)
        return ()

    async def _announce(
        self, rt: Runtime, approval: Standing, cards: list[Card], body: Json, delivery: Delivery
    ) -> list[Delivery]:
        """Post the card in each of its channels that lacks it.

        A reply, and a card for a channel that refuses the app, become deliveries of their own. Their failures then
        hold up and repeat nothing in any other channel.
        """
        posted = {card.channel: card for card in cards if card.interrupt_id == approval.asked.id}
        nudges = body["event"] == REMINDER or (body["event"] == ESCALATED and approval.escalated)
        later: dict[str, Json] = {}
        self._warn_of_unplaced(approval.roles)
        for channel in self.settings.channels_for(approval.roles):
            if (card := posted.get(channel)) is None:
                try:
                    await self._post_card(rt, approval, channel)
                except Undelivered as failure:
                    if failure.cause not in _CHANNEL_REFUSES:
                        raise
                    later[channel] = {"event": _CARD_MISSING, "channel": channel}
            elif nudges:
                later[channel] = {"channel": card.channel_id, "ts": card.ts}
        return [delivery.part(channel, body | each) for channel, each in later.items()]

    def _warn_of_unplaced(self, roles: Sequence[str]) -> None:
        for role in roles:
            if role not in self._unplaced and not self.settings.channels_for([role]):
                self._unplaced.add(role)
                log.warning(
                    "%s has no channel for the role %r, so its approvals are not posted for it. "
                    "Add the role to `channels`, or set `channel`.",
                    self.name,
                    role,
                )

    async def _post_late(self, rt: Runtime, body: Json, delivery: Delivery) -> None:
        """Try a channel that refused the app, for as long as people there could still answer."""
        approval, channel = await approvals.standing(rt, body["interrupt"]), body["channel"]
        if not (approval and approval.notice.open and channel in self.settings.channels_for(approval.roles)):
            return
        if await rt.db.read(lambda tx: outbox.waits_behind(tx, delivery, delivery.body)):
            return
        cards = await rt.db.read(partial(slack_cards.of_call, call_id=approval.asked.call_id))
        card = next(
            (each for each in cards if (each.interrupt_id, each.channel) == (approval.asked.id, channel)),
            None,
        )
        # Another process may have updated the call's other cards while this one was being posted.
        await self._update(rt, card or await self._post_card(rt, approval, channel))

    async def _reply(self, rt: Runtime, body: Json) -> None:
        """Say under a card, and to its whole channel, that it still waits."""
        approval, nudge = await approvals.standing(rt, body["interrupt"]), _NUDGES[body["event"]]
        if approval and approval.notice.open:
            reply = blocks.note(
                f"{nudge}. {approval.notice.status}", f"{nudge}: an approval is still waiting."
            )
            await self._post(body["channel"], reply | {"thread_ts": body["ts"], "reply_broadcast": True})

    async def _post_card(self, rt: Runtime, approval: Standing, channel: str) -> Card:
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
        await rt.db.write(partial(_remember, card))
        return card

    async def _post(self, channel: str, message: Json) -> AsyncSlackResponse:
        inert: Json = {"mrkdwn": False, "unfurl_links": False, "unfurl_media": False, **_AS_WRITTEN}
        return await _answer_of(self._client.chat_postMessage(channel=channel, **message, **inert))

    async def _update(self, rt: Runtime, card: Card) -> bool:
        """Make a card show how its approval stands. False if the approval has been deleted."""
        approval = await approvals.standing(rt, card.interrupt_id)
        message = blocks.card(approval) if approval else blocks.DELETED
        if (shown := digest(message)) != card.shown:
            await self._rewrite(card.channel_id, card.ts, message)
            if approval:
                await rt.db.write(partial(_remember, replace(card, shown=shown)))
        return approval is not None

    async def _rewrite(self, channel_id: str, ts: str, message: Json) -> None:
        try:
            await _answer_of(self._client.chat_update(channel=channel_id, ts=ts, **message, **_AS_WRITTEN))
        except Undelivered as failure:
            if failure.cause not in _BEYOND_UPDATING:
                raise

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


def _remember(card: Card, tx: Tx) -> None:
    """Store a card that was just posted. If its thread has been erased meanwhile, have the card emptied instead."""
    if interrupts.get(tx, card.interrupt_id):
        slack_cards.put(tx, card)
    else:
        outbox.add(tx, card.emptying())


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
