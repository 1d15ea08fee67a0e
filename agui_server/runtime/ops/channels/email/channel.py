"""Mails each person who may answer an approval a link of their own.

An event first becomes one delivery for each of them, so that a mailbox which fails is tried again alone.
"""

import json
import logging
from collections.abc import Sequence
from email.message import EmailMessage

import aiosmtplib

from agui_server.core.base.text import digest
from agui_server.core.ops.deliveries import EMAIL_TARGET, Delivery, Undelivered
from agui_server.core.ops.email import Email, is_address
from agui_server.runtime.base.channels import Channel
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.ops.channels import approvals
from agui_server.runtime.ops.channels.approvals import ESCALATED, REMINDER, REQUESTED, Standing
from agui_server.runtime.ops.channels.email import links, writing
from agui_server.store import answer_links

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 20
_SUBJECTS = {
    REQUESTED: "Approval needed",
    REMINDER: "Reminder, approval needed",
    ESCALATED: "Escalated, approval needed",
}


class EmailChannel(Channel[Runtime]):
    at_once = 4

    def __init__(self, email: Email) -> None:
        super().__init__(EMAIL_TARGET, f"the mail server {email.server.host}")
        self._email = email

    def hears(self, event: str, tenant: str) -> bool:
        return event in _SUBJECTS

    async def send(self, rt: Runtime, delivery: Delivery) -> Sequence[Delivery]:
        body = json.loads(delivery.body)
        if await approvals.is_overtaken(rt, body, delivery):
            return ()
        approval = await approvals.standing(rt, body["interrupt"])
        if approval is None or not approval.notice.open:
            return ()
        if "to" not in body:
            return await _one_for_each_person(rt, approval, delivery)
        person = await rt.directory.by_id(approval.asked.tenant, body["to"])
        if person and person.email and approvals.is_awaited(rt, person, approval):
            if not is_address(person.email):
                raise Undelivered(f"the directory's address for {person.user!r} is not valid", final=True)
            url, expires = await links.issue(rt, person, approval.asked, self._email.link_expires)
            subject = _SUBJECTS[body["event"]]
            await self._submit(
                writing.mail(self._email, person.email, subject, approval.notice, url, expires)
            )
        return ()

    async def _submit(self, message: EmailMessage) -> None:
        server = self._email.server
        try:
            await aiosmtplib.send(
                message,
                hostname=server.host,
                port=server.port,
                username=server.username,
                password=server.password,
                use_tls=server.tls,
                start_tls=server.starttls,
                timeout=TIMEOUT_SECONDS,
            )
        except aiosmtplib.SMTPRecipientsRefused as error:
            (refusal,) = error.recipients
            # 530 and 5.7.x blame this server's sign-in or its right to relay, which an operator can mend.
            ours = refusal.code == 530 or refusal.message.startswith("5.7.")
            cause = f"the recipient was refused with {refusal.code}"
            raise Undelivered(cause, final=refusal.code >= 500 and not ours) from None
        except aiosmtplib.SMTPResponseException as error:
            # The server's own words are left out, since a spam filter may quote the link.
            raise Undelivered(f"{type(error).__name__} {error.code}") from None
        except (aiosmtplib.SMTPException, OSError) as error:
            raise Undelivered(f"{type(error).__name__}: {error}") from None


async def _one_for_each_person(rt: Runtime, approval: Standing, delivery: Delivery) -> list[Delivery]:
    body, asked = json.loads(delivery.body), approval.asked
    with_owner = body["event"] == REMINDER or not await approvals.is_before_its_owner(rt, asked)
    people = [each for each in await approvals.awaited(rt, approval, with_owner=with_owner) if each.email]
    if not people and (with_owner or approval.roles):
        log.warning("Nobody who is asked to answer %s has an e-mail address in the directory", asked.id)
    linked = await rt.db.read(
        lambda tx: {each.user for each in people if answer_links.exists_for(tx, each.as_user().key, asked.id)}
    )
    return [
        delivery.part(digest(person.user), body | {"event": event, "to": person.user})
        for person in people
        if (event := _news(body["event"], approval, has_link=person.user in linked))
    ]


def _news(event: str, approval: Standing, *, has_link: bool) -> str | None:
    """What an event means to one person. A change of roles is news only to those who were not asked before."""
    if has_link:
        return None if event == ESCALATED else event
    if approval.escalated and event != REQUESTED:
        return ESCALATED
    return REQUESTED if event == ESCALATED else event
