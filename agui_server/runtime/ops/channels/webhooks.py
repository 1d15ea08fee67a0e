"""Delivers one webhook's events from the outbox, each at least once. Imported only where one is configured."""

import asyncio
import logging
from datetime import UTC, datetime
from functools import partial

import httpx
import standardwebhooks

from agui_server.core.base.ids import now
from agui_server.core.ops.webhooks import Delivery, Webhook
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import outbox
from agui_server.store.database import Tx

log = logging.getLogger(__name__)

AT_ONCE = 20
TIMEOUT_SECONDS = 15
CLAIM_SECONDS = 60
RETRY_SECONDS = (5, 30, 300, 1_800, 7_200, 18_000, 36_000, 50_400, 72_000, 86_400)


async def deliver_forever(rt: Runtime, webhook: Webhook) -> None:
    # A redirect would lead to an address that the configuration does not name.
    async with httpx.AsyncClient(follow_redirects=False, timeout=None) as client:
        await rt.webhooks[webhook].repeat(partial(_deliver_due, rt, webhook, client))


async def _deliver_due(rt: Runtime, webhook: Webhook, client: httpx.AsyncClient) -> int | None:
    due = await rt.db.read(partial(outbox.next_due, target=webhook.target))
    if due is None or due > now():
        return due
    until = now() + CLAIM_SECONDS * 1000
    claimed = await rt.db.write(
        partial(outbox.claim, target=webhook.target, now=now(), until=until, limit=AT_ONCE)
    )
    if not claimed:
        # Another process is claiming them just now.
        return now() + 1000
    failures = await asyncio.gather(*(_post(webhook, client, delivery) for delivery in claimed))
    await rt.db.write(partial(_record, rt, webhook, list(zip(claimed, failures, strict=True))))
    return now()


async def _post(webhook: Webhook, client: httpx.AsyncClient, delivery: Delivery) -> str | None:
    """Send one delivery. Returns why it failed, or None if it did not."""
    moment = datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        "webhook-id": delivery.id,
        "webhook-timestamp": str(int(moment.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.key).sign(delivery.id, moment, delivery.body),
    }
    try:
        async with (
            asyncio.timeout(TIMEOUT_SECONDS),
            client.stream("POST", webhook.url, content=delivery.body, headers=headers) as response,
        ):
            return None if response.is_success else f"status {response.status_code}"
    except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
        return type(error).__name__


def _record(rt: Runtime, webhook: Webhook, results: list[tuple[Delivery, str | None]], tx: Tx) -> None:
    for delivery, failure in results:
        if failure is None:
            result = "delivered"
            outbox.remove(tx, delivery)
        elif delivery.attempts < len(RETRY_SECONDS):
            result, wait = "failed", RETRY_SECONDS[delivery.attempts]
            outbox.postpone(tx, delivery, now() + int(wait * 1000), failed=True)
            log.warning(
                "Webhook %s to %s failed (%s); next try in %s s", delivery.id, webhook.host, failure, wait
            )
        else:
            result = "dropped"
            outbox.remove(tx, delivery)
            log.error("Webhook %s to %s failed (%s) for the last time", delivery.id, webhook.host, failure)
        tx.after_commit(rt.metrics.webhooks.labels(result).inc)
