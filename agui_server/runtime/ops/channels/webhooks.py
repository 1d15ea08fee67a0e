"""The channel of one webhook. Imported only where one is configured."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

import httpx
import standardwebhooks

from agui_server.core.base.text import Json
from agui_server.core.ops.deliveries import Delivery, Undelivered
from agui_server.core.ops.webhooks import Webhook
from agui_server.runtime.base.channels import Channel
from agui_server.runtime.base.runtime import Runtime

TIMEOUT_SECONDS = 15
RETRY_SECONDS = (5, 30, 300, 1_800, 7_200, 18_000, 36_000, 50_400, 72_000, 86_400)


class WebhookChannel(Channel[Runtime]):
    at_once = 20

    def __init__(self, webhook: Webhook) -> None:
        super().__init__(webhook.target, f"the webhook at {webhook.host}")
        self._webhook = webhook
        # A redirect would lead to an address that the configuration does not name.
        self._client = httpx.AsyncClient(follow_redirects=False, timeout=None)

    def hears(self, event: str, tenant: str) -> bool:
        return self._webhook.hears(event, tenant)

    def body(self, event: str, interrupt_id: str | None, whole: Callable[[], Json]) -> Json:
        return whole()

    async def send(self, rt: Runtime, delivery: Delivery) -> Sequence[Delivery]:
        moment, signer = datetime.now(UTC), standardwebhooks.Webhook(self._webhook.key)
        headers = {
            "content-type": "application/json",
            "webhook-id": delivery.id,
            "webhook-timestamp": str(int(moment.timestamp())),
            "webhook-signature": signer.sign(delivery.id, moment, delivery.body),
        }
        request = self._client.stream("POST", self._webhook.url, content=delivery.body, headers=headers)
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS), request as response:
                if not response.is_success:
                    raise Undelivered(f"status {response.status_code}")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Undelivered(type(error).__name__) from None
        return ()

    def wait_after(self, attempts: int) -> float | None:
        return RETRY_SECONDS[attempts] if attempts < len(RETRY_SECONDS) else None

    async def aclose(self) -> None:
        await self._client.aclose()
