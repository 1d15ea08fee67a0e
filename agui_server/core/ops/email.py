"""E-mail's settings, and the record of a link that was mailed to someone."""

import re
from dataclasses import KW_ONLY, dataclass, field
from datetime import timedelta
from email.utils import parseaddr
from functools import cached_property
from urllib.parse import unquote, urlsplit

from agui_server.core.base.errors import ConfigError
from agui_server.core.base.hosts import is_this_machine
from agui_server.core.base.records import OfOwner

LINK_EXPIRES = timedelta(days=3)

_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+")
_STARTTLS = {"": None, "starttls=true": True, "starttls=false": False}


def is_address(text: str) -> bool:
    """Whether this is one bare address, which can add no header and no second recipient."""
    return len(text) <= 254 and "=?" not in text and _ADDRESS.fullmatch(text) is not None


@dataclass(frozen=True, slots=True, kw_only=True)
class MailServer:
    host: str
    port: int
    username: str | None
    password: str | None = field(repr=False)
    tls: bool
    """The connection is encrypted from its first byte."""
    starttls: bool
    """The connection must be encrypted with STARTTLS before anything is sent."""


@dataclass(frozen=True)
class Email:
    """A mail server, through which each person who may answer an approval is sent a link of their own."""

    url: str = field(repr=False)
    """`smtp://user:password@host:587` or `smtps://user:password@host:465`."""
    _: KW_ONLY
    sender: str
    """The From line, such as "Approvals <approvals@shop.example>"."""
    link_expires: timedelta = LINK_EXPIRES

    def __post_init__(self) -> None:
        server = self.server
        if server.username and not (server.tls or server.starttls or is_this_machine(server.host)):
            raise ConfigError("With `starttls=false` the mail server's password would travel in the clear.")
        if not self.sender.isprintable() or not is_address(self.sender_address):
            raise ConfigError('E-mail\'s `sender` must look like "Approvals <approvals@shop.example>".')
        if not (isinstance(self.link_expires, timedelta) and self.link_expires > timedelta(0)):
            raise ConfigError("E-mail's `link_expires` must be a timedelta above 0.")

    @property
    def sender_address(self) -> str:
        return parseaddr(self.sender)[1]

    @cached_property
    def server(self) -> MailServer:
        wrong = ConfigError(
            "The mail server's address must look like smtp://user:password@host:587, or begin with smtps://. "
            "Percent-encode any / ? # or @ in the password."
        )
        try:
            parts = urlsplit(self.url.strip())
            host, port, starttls = parts.hostname, parts.port, _STARTTLS[parts.query]
        except (ValueError, KeyError):
            raise wrong from None
        if parts.scheme not in ("smtp", "smtps") or not host or parts.path.strip("/") or parts.fragment:
            raise wrong
        tls = parts.scheme == "smtps"
        return MailServer(
            host=host,
            port=port or (465 if tls else 587),
            username=unquote(parts.username or "") or None,
            password=unquote(parts.password or "") or None,
            tls=tls,
            # A link is as good as a password, so even a server that asks for none is sent nothing in the clear.
            starttls=not tls and (not is_this_machine(host) if starttls is None else starttls),
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class AnswerLink(OfOwner):
    """Lets one person see and answer one interrupt."""

    token_hash: str
    """The token itself is only in the mail, so a copy of the database answers nothing."""
    interrupt_id: str
    owner: str
    """The person whom it was sent to."""
    address_hash: str
    """Stands for the address that it went to. The link stops working if the person's address changes."""
    expires: int
