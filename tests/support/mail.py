"""A real SMTP server on loopback, which keeps what it is sent."""

import asyncio
import re
from contextlib import asynccontextmanager
from email import message_from_bytes, policy

from aiosmtpd.smtp import SMTP, AuthResult

from tests.support.server import until


class Mail:
    def __init__(self, envelope, encrypted):
        self.to, self.encrypted = envelope.rcpt_tos, encrypted
        self.message = message_from_bytes(envelope.content, policy=policy.default)
        self.subject = self.message["Subject"]
        self.text, self.html = (self.message.get_body([kind]).get_content() for kind in ("plain", "html"))
        (self.url,) = re.findall(r"https?://\S+", self.text)
        self.path = self.url[self.url.index("/answer/") :]


class Mailboxes:
    def __init__(self):
        self.mails, self.logins = [], []
        self.refusals = {}
        """The reply for each address that is refused."""
        self.down = False
        self.before_reply = None

    def of(self, name):
        return [mail for mail in self.mails if mail.to[0].startswith(f"{name}@")]

    async def mail(self, name, number=0):
        await until(lambda: len(self.of(name)) > number)
        return self.of(name)[number]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if refusal := "421 4.3.2 Closing" if self.down else self.refusals.get(address):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(Mail(envelope, server.transport.get_extra_info("ssl_object") is not None))
        if self.before_reply:
            await self.before_reply()
        return "250 OK"

    def _log_in(self, server, session, envelope, mechanism, given):
        self.logins.append((given.login.decode(), given.password.decode()))
        return AuthResult(success=True)


@asynccontextmanager
async def mail_server(*, tls=None, starttls=None):
    """Each option is the SSL context for that way of encrypting. It takes a password even in the clear."""
    boxes = Mailboxes()
    options = {"tls_context": starttls, "authenticator": boxes._log_in, "auth_require_tls": False}
    server = await asyncio.get_running_loop().create_server(
        lambda: SMTP(boxes, hostname="localhost", **options), "127.0.0.1", 0, ssl=tls
    )
    boxes.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    try:
        yield boxes
    finally:
        server.close()
