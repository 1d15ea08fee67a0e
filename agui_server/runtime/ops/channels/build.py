"""Makes the channels that a server is configured with. Each kind's libraries are imported only if it is used."""

from collections.abc import Sequence

from agui_server.core.ops.email import Email
from agui_server.core.ops.slack import Slack
from agui_server.core.ops.webhooks import Webhook
from agui_server.runtime.base.channels import Channel
from agui_server.runtime.base.runtime import Runtime


def build_channels(
    webhooks: Sequence[Webhook], slack: Sequence[Slack], email: Email | None
) -> list[Channel[Runtime]]:
    channels: list[Channel[Runtime]] = []
    if webhooks:
        from agui_server.runtime.ops.channels.webhooks import WebhookChannel

        channels += map(WebhookChannel, webhooks)
    if slack:
        from agui_server.runtime.ops.channels.slack.channel import SlackChannel

        channels += map(SlackChannel, slack)
    if email:
        from agui_server.runtime.ops.channels.email.channel import EmailChannel

        channels.append(EmailChannel(email))
    return channels
