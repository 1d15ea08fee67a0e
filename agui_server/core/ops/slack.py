"""Slack's settings, and the record of a card that was posted there."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from agui_server.core.base import tenants
from agui_server.core.base.errors import ConfigError
from agui_server.core.base.hosts import is_this_machine
from agui_server.core.base.ids import new_id, now
from agui_server.core.base.records import OfOwner
from agui_server.core.base.text import dump_json
from agui_server.core.ops.deliveries import SLACK_PREFIX, Delivery

API_BASE = "https://slack.com/api/"
CARD_ERASED = "card.erased"


@dataclass(frozen=True, kw_only=True)
class Slack:
    """A Slack app, and the channels in which it posts one tenant's approvals."""

    token: str = field(repr=False)
    """The app's bot token."""
    signing_secret: str = field(repr=False)
    channel: str | None = None
    """The channel for every approval that `channels` does not place. Without it, those are not posted."""
    channels: Mapping[str, str] = field(default_factory=dict)
    """A channel for each role."""
    tenant: str | None = None
    """Whose approvals it gets. None is the default tenant."""
    api_base: str = API_BASE

    def __post_init__(self) -> None:
        object.__setattr__(self, "tenant", tenants.configured(self.tenant))
        if self.tenant == tenants.STAFF:
            raise ConfigError(
                'Slack\'s `tenant` cannot be "*": a channel serves one tenant. Give each its own.'
            )
        for name in ("token", "signing_secret"):
            if not (isinstance(value := getattr(self, name), str) and value.strip()):
                raise ConfigError(f"Slack's `{name}` is empty. Copy it from the app's settings.")
            object.__setattr__(self, name, value.strip())
        if not self.every_channel or not all(isinstance(each, str) and each for each in self.every_channel):
            raise ConfigError('Slack needs a `channel`, such as "C0123456789", or `channels` by role.')
        if not self.api_base.startswith("https://") and not (
            self.api_base.startswith("http://") and self.local
        ):
            raise ConfigError("Slack's `api_base` must begin with https://, since it is sent the token.")

    @property
    def local(self) -> bool:
        return is_this_machine(urlsplit(self.api_base).hostname or "")

    @property
    def every_channel(self) -> list[str]:
        return [*self.channels.values(), *([] if self.channel is None else [self.channel])]

    def channels_for(self, roles: Iterable[str]) -> list[str]:
        """Where an approval goes that waits for these roles."""
        found = [self.channels.get(role, self.channel) for role in roles]
        return [each for each in dict.fromkeys(found) if each]


def one_for_each_tenant(given: Slack | Iterable[Slack] | None) -> Sequence[Slack]:
    """Check the `slack` that a server is given."""
    listed = [given] if isinstance(given, Slack) else list(given or ())
    if not all(isinstance(each, Slack) for each in listed):
        raise ConfigError("`slack` takes a Slack(...), or a list with one for each tenant.")
    if len({each.tenant for each in listed}) < len(listed):
        raise ConfigError(
            "Two Slack settings have the same `tenant`. Make them one, with `channels` by role."
        )
    users: dict[tuple[str, str], Slack] = {}
    for each in listed:
        for channel in each.every_channel:
            if users.setdefault((each.token, channel.removeprefix("#")), each) is not each:
                raise ConfigError(f"Two tenants have the Slack channel {channel!r}. Give each its own.")
    return listed


@dataclass(frozen=True, slots=True, kw_only=True)
class Card(OfOwner):
    """A message in Slack that shows an interrupt. It is remembered until its call has ended."""

    call_id: str
    interrupt_id: str
    channel: str
    """The channel as the settings name it."""
    owner: str
    channel_id: str
    ts: str
    """With `channel_id`, Slack's name for the message."""
    shown: str
    """A fingerprint of what it shows, so that it is updated only when that changes."""

    def emptying(self) -> Delivery:
        """The delivery that empties it. That names no user, so it outlasts the erasure of the card's owner."""
        body = dump_json({"event": CARD_ERASED, "channel": self.channel_id, "ts": self.ts})
        target = SLACK_PREFIX + self.tenant
        return Delivery(id=new_id("evt"), target=target, owner="", created_at=now(), due=now(), body=body)
