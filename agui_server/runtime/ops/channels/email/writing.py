"""Writes the e-mail and the answer page from their templates, which escape every value."""

import re
from base64 import b64encode
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from hashlib import sha256

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from agui_server.core.base.ids import to_the_minute
from agui_server.core.ops.email import Email
from agui_server.core.ops.notices import Notice, unlinked
from agui_server.runtime.ops.channels.email.links import Visit

LINES_IN_MAIL = 12
_TEXT_IN_MAIL = 400


def _quoted(text: str) -> str:
    """Someone else's text, fit for a mail: one short line in which no mail program finds an address to link."""
    line = " ".join(text.split())
    return unlinked(line[:_TEXT_IN_MAIL]) + ("…" if len(line) > _TEXT_IN_MAIL else "")


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters["quoted"] = _quoted
_STYLE = _TEMPLATES.get_template("page.css").render()

PAGE_HEADERS = {
    # No framing: another site could lay its own page over the Approve button.
    "Content-Security-Policy": (
        f"default-src 'none'; style-src 'sha256-{b64encode(sha256(_STYLE.encode()).digest()).decode()}'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # This keeps the token out of Referer. With `no-referrer`, a browser would post the form with `Origin: null`.
    "Referrer-Policy": "strict-origin",
    "X-Robots-Tag": "noindex",
}


def mail(email: Email, to: str, subject: str, notice: Notice, url: str, expires: int) -> EmailMessage:
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    message["From"], message["To"] = email.sender, to
    # The caller of a direct call may choose its tool's name, and a header would decode `=?…?=` in it.
    name = re.sub(r"[^\w -]", " ", notice.title)[:100]
    message["Subject"] = f"{subject}: {name}"
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = make_msgid(domain=email.sender_address.partition("@")[2])
    # An out-of-office reply would quote the link to whoever reads the sender's mailbox.
    message["Auto-Submitted"], message["X-Auto-Response-Suppress"] = "auto-generated", "All"
    lines = [line for section in notice.sections if not section.heading for line in section.lines]
    values = {
        "subject": subject,
        "notice": notice,
        "lines": lines[:LINES_IN_MAIL],
        "more": max(len(lines) - LINES_IN_MAIL, 0),
        "url": url,
        "expires": to_the_minute(expires),
    }
    message.set_content(_TEMPLATES.get_template("mail.txt").render(values))
    message.add_alternative(_TEMPLATES.get_template("mail.html").render(values), subtype="html")
    return message


def page(visit: Visit | None, problem: str = "", reason: str = "") -> str:
    """The answer page. Without a visit it shows only the problem. `reason` is what its form held."""
    voted = visit and visit.approval.asked.has_vote_of(visit.user)
    return _TEMPLATES.get_template("page.html").render(
        style=_STYLE, visit=visit, voted=voted, problem=problem, reason=reason
    )
