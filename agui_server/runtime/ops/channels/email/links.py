"""A mailed link: how one is made, and whom it stands for when it is used."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from agui_server.core.base import tenants
from agui_server.core.base.call_records import Interrupt
from agui_server.core.base.errors import Forbidden, NotFound
from agui_server.core.base.ids import in_ms, now
from agui_server.core.base.people import Person
from agui_server.core.base.text import secret_hash
from agui_server.core.base.user import User
from agui_server.core.ops.email import AnswerLink
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.ops.channels import approvals
from agui_server.runtime.ops.channels.approvals import Standing
from agui_server.store import answer_links


@dataclass(frozen=True, slots=True)
class Visit:
    user: User
    approval: Standing


async def issue(rt: Runtime, person: Person, asked: Interrupt, lasts: timedelta) -> tuple[str, int]:
    """A new link's address, and when it expires. It is stored first, so that no mail holds a link that is unknown."""
    token = secrets.token_urlsafe(32)
    link = AnswerLink(
        token_hash=secret_hash(token),
        interrupt_id=asked.id,
        owner=person.as_user().key,
        address_hash=_address_hash(token, person),
        expires=now() + in_ms(lasts),
    )
    await rt.db.write(lambda tx: answer_links.rows.insert(tx, link))
    return f"{rt.public_url}/answer/{token}", link.expires


async def follow(rt: Runtime, token: str) -> Visit:
    """The link's person, with the rights that they have now. It changes nothing."""
    link = await rt.db.read(partial(answer_links.get, token_hash=secret_hash(token)))
    if link is None or link.expires <= now():
        raise NotFound("This link has expired, or is not complete. Use a newer e-mail, or the console.")
    if (approval := await approvals.standing(rt, link.interrupt_id)) is None:
        raise NotFound("This request no longer exists.")
    person = await rt.directory.by_id(link.tenant, tenants.bare(link.owner))
    if person is None or _address_hash(token, person) != link.address_hash:
        raise Forbidden("This link was sent to an address that may no longer answer.")
    return Visit(approvals.answerer(rt, person, approval), approval)


def _address_hash(token: str, person: Person) -> str:
    """A hash of the person's address. The token is part of it, so that nobody can find the address by guessing."""
    return secret_hash(f"{token} {(person.email or '').lower()}")
