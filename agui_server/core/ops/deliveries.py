"""Deliveries: what waits in the outbox for a webhook, for Slack or for a mail server."""

from dataclasses import dataclass, replace
from typing import Literal

from agui_server.core.base.ids import new_id, now
from agui_server.core.base.text import Json, dump_json

ChannelKind = Literal["webhook", "slack", "email"]

EMAIL_TARGET = "email"
SLACK_PREFIX = "slack:"
"""A Slack target is this prefix and its tenant. Any other target is the fingerprint of a webhook's address."""


def kind_of(target: str) -> ChannelKind:
    return "email" if target == EMAIL_TARGET else "slack" if target.startswith(SLACK_PREFIX) else "webhook"


@dataclass(frozen=True, slots=True, kw_only=True)
class Delivery:
    """A row of the outbox."""

    id: str
    target: str
    owner: str
    """The user whose thread it tells of. It is erased with them."""
    topic: str = ""
    """A target gets the deliveries of one topic, such as one call, in order of `position`. Empty means any order."""
    position: int = 0
    created_at: int
    due: int
    attempts: int = 0
    body: str

    def part(self, name: str, body: Json) -> "Delivery":
        """The share of this delivery that is for one recipient. It has its own topic, so it is tried again alone."""
        topic = f"{self.topic} {name}"
        return replace(self, id=new_id("evt"), topic=topic, due=now(), attempts=0, body=dump_json(body))


class Undelivered(Exception):
    """A delivery failed. `cause` is logged, so it must hold no secret, no address and nobody's words."""

    def __init__(self, cause: str, *, pause: float | None = None, final: bool = False) -> None:
        super().__init__(cause)
        self.cause = cause
        self.pause = pause
        """The seconds for which the service asked to be sent nothing."""
        self.final = final
        """Trying again cannot help."""
