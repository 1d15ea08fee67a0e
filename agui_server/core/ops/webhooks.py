"""The settings of a webhook."""

import base64
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Literal, get_args
from urllib.parse import urlsplit

from agui_server.core.base import tenants
from agui_server.core.base.errors import ConfigError, suggest
from agui_server.core.base.text import as_tuple, digest

EventType = Literal[
    "approval.requested",
    "approval.voted",
    "approval.reminder",
    "approval.escalated",
    "approval.settled",
    "run.ended",
]
EVENT_TYPES: tuple[EventType, ...] = get_args(EventType)
USUAL_EVENTS: tuple[EventType, ...] = ("approval.requested", "approval.settled", "run.ended")
"""What an address gets if it lists none."""


@dataclass(frozen=True)
class Webhook:
    """An address that gets signed events, as Standard Webhooks describes."""

    url: str = field(repr=False)
    _: KW_ONLY
    secret: str = field(repr=False)
    """Base64 of at least 24 bytes, with or without the prefix `whsec_`."""
    events: Sequence[EventType] = USUAL_EVENTS
    tenant: str | None = None
    """Whose events it gets. None is the default tenant, and "*" is every tenant."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "tenant", tenants.configured(self.tenant))
        object.__setattr__(self, "events", as_tuple(self.events))
        for event in self.events:
            if event not in EVENT_TYPES:
                raise ConfigError(f"There is no webhook event {event!r}. {suggest(event, EVENT_TYPES)}")
        if not self.url.startswith(("http://", "https://")) or not self.host:
            raise ConfigError("A webhook's `url` must look like https://shop.example/hooks.")
        if len(self.key) < 24:
            raise ConfigError(
                f"The secret of the webhook to {self.host} must be at least 24 bytes in base64. "
                "Make one with `openssl rand -base64 32`."
            )

    def hears(self, event: str, tenant: str) -> bool:
        return event in self.events and (self.tenant or tenants.DEFAULT) in (tenant, tenants.STAFF)

    @cached_property
    def key(self) -> bytes:
        text = self.secret.strip().removeprefix("whsec_").rstrip("=")
        try:
            return base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
        except ValueError:
            return b""

    @cached_property
    def host(self) -> str:
        """The only part of the address that is logged, since its path may be a secret."""
        try:
            return urlsplit(self.url).hostname or ""
        except ValueError:
            return ""

    @cached_property
    def target(self) -> str:
        """The webhook's name in the outbox. The address itself is never stored, so the database cannot redirect it."""
        return digest(self.url)
