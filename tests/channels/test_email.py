import asyncio
import logging
import re
import ssl
from datetime import timedelta

import pytest
import trustme

from agui_server import Ask, Email
from agui_server.core.base import ids
from agui_server.runtime.ops.channels.email import links
from tests.access.dumps import holding
from tests.access.office import decide
from tests.channels.company import HOSTILE, PUBLIC_URL, SENDER, ask, email_at
from tests.support.mail import mail_server

both = pytest.mark.databases("sqlite", "postgres")
APPROVE, DECLINE = {"decision": "approve"}, {"decision": "decline", "reason": "Too\r\nmuch"}


def recipients(boxes):
    return sorted(address for mail in boxes.mails for address in mail.to)


@both
async def test_each_approver_gets_a_link_that_only_a_post_uses(company, boxes, database, caplog):
    caplog.set_level(logging.INFO, "uvicorn.access")
    caplog.set_level(logging.DEBUG, "agui_server")
    company.staff.change("ana", roles=("finance",))
    rule = Ask("Over the limit", role="finance", quorum=2, allow_requester=False)
    await company.start(rule, email=email_at(boxes.address))
    await ask(company.ana, memo="Broken lamp")
    await company.drained("email")
    # Ana asked for it, and Lim's key is for another agent.
    assert recipients(boxes) == ["fay@shop.example", "fred@shop.example"]
    fay, fred, api = await boxes.mail("fay"), await boxes.mail("fred"), company.stranger
    assert (fay.subject, fay.message["From"]) == ("Approval needed: Refund", SENDER)
    assert (fay.url != fred.url, fay.url.startswith(f"{PUBLIC_URL}/answer/")) == (True, True)

    for method in ("GET", "HEAD", "GET"):
        page = (await api.request(method, fay.path, params=APPROVE)).raise_for_status()
    assert all(
        part in text for part in ("Over the limit", "Broken lamp") for text in (page.text, fay.text, fay.html)
    )
    assert (page.headers["cache-control"], "I will refund it." in page.text) == ("no-store", True)
    assert (await api.post(fay.path)).status_code == 400
    for forged in (fay.path[:-1], fay.path + "A", "/answer/é"):
        refused = await api.post(forged, data=APPROVE)
        assert (refused.status_code, "Broken lamp" in refused.text) == (404, False)
    assert await company.audit(action="decision") == []

    for mail, outcome in ((fay, "Your approval is counted."), (fred, "Approved by fay, fred.")):
        assert company.paid == []
        posts = (api.post(mail.path, data=APPROVE, follow_redirects=True) for _ in range(3))
        assert all(outcome in page.text for page in await asyncio.gather(*posts))
    await company.ana.settled()
    late = await api.post(fay.path, data=DECLINE)
    assert (late.status_code, "<form" in late.text, "<strong>Done" in late.text) == (409, False, True)
    assert company.paid == [5]

    token = fay.path.removeprefix("/answer/")
    assert await holding(database, token.strip("-").lower()) == set()
    ours = "\n".join(
        each.getMessage() for each in caplog.records if each.name.startswith(("agui", "uvicorn"))
    )
    assert ("/answer/" in ours, token in ours + (await company.mon.get("/metrics")).text) == (True, False)


@both
async def test_a_link_stops_with_its_time_its_persons_rights_and_address_and_its_thread(
    company, boxes, monkeypatch
):
    async def status():
        answers = [await api.get(mail.path), await api.post(mail.path, data=APPROVE)]
        assert not any("Broken lamp" in answer.text for answer in answers)
        return {answer.status_code for answer in answers}

    await company.start(Ask(role="director"), email=email_at(boxes.address, link_expires=timedelta(hours=1)))
    await ask(company.ana, memo="Broken lamp")
    mail, api, dora = await boxes.mail("dora"), company.stranger, company.staff.people[None, "dora"]
    with monkeypatch.context() as later:
        later.setattr(links, "now", lambda: ids.now() + 3_600_000)
        assert await status() == {404}
    for changes in ({"roles": ()}, {"email": "successor@shop.example"}):
        company.staff.change("dora", **changes)
        assert await status() == {403}
        company.staff.people[None, "dora"] = dora
    del company.staff.people[None, "dora"]
    assert await status() == {403}

    company.staff.people[None, "dora"] = dora
    assert "Declined by dora." in (await api.post(mail.path, data=DECLINE, follow_redirects=True)).text
    await company.ana.settled()
    assert "Too\nmuch" in company.model.requests[-1].messages[-1].text
    await company.ana.delete("/threads/t")
    assert (await status(), company.paid) == ({404}, [])


async def test_without_a_role_a_quorum_asks_the_owner_and_operators_of_that_tenant_alone(company, boxes):
    await company.start(Ask(quorum=2, background=True), email=email_at(boxes.address))
    await company.at("acme").ana.say('{"cents": 5}')
    await company.drained("email")
    assert recipients(boxes) == [f"{name}.acme@shop.example" for name in ("ana", "olga", "otto")]
    for name in ("ana.acme", "olga.acme"):
        await company.stranger.post((await boxes.mail(name)).path, data=APPROVE)
    await company.at("acme").ana.settled()
    assert company.paid == [5]


async def test_a_models_text_adds_no_header_markup_or_link(company, boxes):
    await company.start(lambda memo: Ask(memo, role="director"), email=email_at(boxes.address))
    await ask(company.ana, memo=HOSTILE + "x" * 5000 + "the end")
    mail = await boxes.mail("dora")
    assert (mail.to, mail.message["Bcc"], mail.subject) == (
        ["dora@shop.example"],
        None,
        "Approval needed: Refund",
    )
    assert re.findall(r'href="([^"]*)', mail.html) == [mail.url]
    assert "evil.example" not in mail.text + mail.html
    page = (await company.stranger.get(mail.path)).text
    for html in (mail.html, page):
        assert ("<script" in html, "&lt;script" in html, "\u202e" in html) == (False, True, False)
    assert "x" * 5000 + "the end" in page
    assert all(link.startswith(PUBLIC_URL) for link in re.findall(r'href="([^"]*)', page))


async def test_a_mailbox_that_fails_is_tried_again_alone_and_only_while_it_matters(company, boxes):
    company.staff.change("eve", roles=("finance",), email="eve@shop.example\r\nBcc: x@evil.example")
    for name in ("olga", "otto", "dora"):
        company.staff.change(name, roles=("finance",))
    boxes.refusals = {
        "fred@shop.example": "451 4.7.1 Greylisted",
        "otto@shop.example": "554 5.7.1 Relay access denied",
        "olga@shop.example": "550 5.1.1 No such user",
        "dora@shop.example": "452 4.2.2 Mailbox full",
    }
    await company.start(email=email_at(boxes.address))
    asked = await ask(company.ana)
    await company.tried("email", "failed")
    await boxes.mail("fay")
    for name in ("fred", "otto"):
        del boxes.refusals[f"{name}@shop.example"]
        await boxes.mail(name)
    await decide(company.fay, asked, approved=False)
    await company.drained("email")
    assert recipients(boxes) == [f"{name}@shop.example" for name in ("fay", "fred", "otto")]
    assert await company.metric('delivery_attempts_total{channel="email",result="dropped"}') == 2


@pytest.mark.parametrize("way", ["tls", "starttls"])
async def test_the_password_and_the_mail_go_only_over_verified_tls(company, way, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    trusted = tmp_path / "trusted.pem"
    trustme.CA().cert_pem.write_to_path(trusted)
    monkeypatch.setenv("SSL_CERT_FILE", str(trusted))
    async with mail_server(**{way: context}) as boxes:
        url = {"tls": "smtps://{}", "starttls": "smtp://{}?starttls=true"}[way].format(
            f"me:p%40ss@{boxes.address}"
        )
        await company.start(Ask(role="director"), email=Email(url, sender=SENDER))
        await ask(company.ana)
        await company.tried("email", "failed")
        assert (boxes.logins, boxes.mails) == ([], [])
        authority.cert_pem.write_to_path(trusted)
        assert (await boxes.mail("dora")).encrypted
        assert boxes.logins == [("me", "p@ss")]


async def test_a_server_that_offers_no_starttls_is_sent_nothing(company, boxes):
    await company.start(email=Email(f"smtp://me:secret@{boxes.address}?starttls=true", sender=SENDER))
    await ask(company.ana)
    await company.tried("email", "failed")
    assert (boxes.logins, boxes.mails) == ([], [])
