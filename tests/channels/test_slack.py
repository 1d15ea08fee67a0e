import asyncio
import json
import re
from datetime import timedelta
from urllib.parse import quote_plus, urlencode

import pytest
from slack_sdk.signature import SignatureVerifier

from agui_server import Ask
from agui_server.runtime.ops.channels.slack import presses
from tests.access.dumps import run
from tests.access.office import code, decide
from tests.channels.company import HOSTILE, PUBLIC_URL, TWO_OF_FINANCE, ask, slack_at
from tests.support.server import until
from tests.support.slack import SECRET, problem_with, signed
from tests.support.tools import Gate

both = pytest.mark.databases("sqlite", "postgres")
CONSOLE = "Open in the console"


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """So that a press has been handled when its reply comes, however busy the machine is."""
    monkeypatch.setattr(presses, "REPLY_SECONDS", 60)


def test_the_stand_in_signs_as_the_sdk_verifies_and_refuses_what_its_models_refuse():
    verifier = SignatureVerifier(SECRET)
    assert verifier.is_valid_request("payload=1", signed("payload=1"))
    assert not verifier.is_valid_request("payload=1", signed("payload=1", age=301))

    def header(text):
        return {"type": "header", "text": {"type": "plain_text", "text": text}}

    assert problem_with({"blocks": [header("x" * 150)] * 50}) is None
    for wrong in ([header("x" * 151)], [header("")], [header("x")] * 51, [{"type": "banner"}]):
        assert problem_with({"blocks": wrong}) == "invalid_blocks"


@both
async def test_a_card_takes_presses_under_the_rules_and_shows_votes_outcome_and_fate(
    company, slack, database
):
    company.gate = Gate()
    rule = Ask("Over the limit", role="finance", quorum=2, allow_requester=False, details={"balance": "$9"})
    company.staff.change("ana", roles=("finance",))
    await company.start(rule, slack=slack_at(slack.url, channels={"finance": "#finance"}))
    asked, api = await ask(company.ana, memo="Broken lamp"), company.stranger
    card = await slack.card()
    assert card.channel == "C2"
    for part in (
        "Refund",
        "Asked for by ana",
        "Over the limit",
        "Cents: 5",
        "Memo: Broken lamp",
        "Balance: $9",
    ):
        assert part in card.text
    assert card.buttons[CONSOLE]["url"] == f"{PUBLIC_URL}/console#inbox/{asked['id']}"

    refusals = {
        "UNOBODY": "UNOBODY",
        "UEVE": "role finance",
        "UANA": "other than the requester",
        "ULIM": "agent",
    }
    for member, why in refusals.items():
        for label in ("Approve", "Decline"):
            await slack.press(api, card, label, member)
            assert why in await slack.told(member)
    await slack.press(api, card, CONSOLE, "UEVE")
    assert (slack.forms, await company.audit(action="decision")) == ([], [])

    first, late = slack.press_of(card, "Approve", "UFAY"), slack.press_of(card, "Decline", "UFAY")
    await asyncio.gather(*(slack.send(api, first) for _ in range(3)))
    await card.shows("1 of 2 approvals: fay.")
    await slack.send(api, first)
    assert "approved this already" in await slack.told("UFAY")

    second = slack.press_of(card, "Approve", "UFRED")
    await asyncio.gather(*(slack.send(api, second) for _ in range(3)))
    await card.shows("Approved by fay, fred.The call: Running")
    assert list(card.buttons) == [CONSOLE]
    company.gate.open()
    await card.shows("The call: Done")
    slack.whispers.clear()
    await slack.send(api, late)
    assert "already approved" in await slack.told("UFAY")
    await company.drained("slack")
    assert (company.paid, len(slack.messages)) == ([5], 1)
    assert [entry["user"] for entry in await company.audit(action="decision")] == ["fay", "fred"]
    assert await run(database, "SELECT * FROM slack_cards") == []


async def test_declining_asks_for_a_reason_which_the_model_and_the_card_get(company, slack):
    await company.start(slack=slack_at(slack.url))
    await ask(company.ana)
    card, api = await slack.card(), company.stranger
    for member in ("UFAY", "UFRED"):
        await slack.press(api, card, "Decline", member)
    assert (await company.ana.thread())["status"] == "interrupted"

    refused = await slack.submit(api, slack.forms[0], "UEVE", "Mine")
    assert "role finance" in refused.json()["errors"]["reason"]
    assert (await slack.submit(api, slack.forms[0], "UFAY", "Ask <!here> first")).content == b""
    await card.shows("Declined by fay.Ask <!here> first")
    late = await slack.submit(api, slack.forms[1], "UFRED", None)
    assert "already declined" in late.json()["errors"]["reason"]
    await company.ana.settled()
    assert "Ask <!here> first" in company.model.requests[-1].messages[-1].text
    assert (company.paid, card.live_parts) == ([], [])


async def test_cards_follow_an_edit_a_repeat_a_cancel_and_a_deletion_that_happen_elsewhere(company, slack):
    await company.start(TWO_OF_FINANCE, slack=slack_at(slack.url))
    asked = await ask(company.ana)
    first = await slack.card()
    await decide(company.fay, asked, approved=True, editedArgs={"cents": 4})
    second = await slack.card(1)
    await first.shows("Edited by fay, and asked about again.")
    assert "Changed by fayCents: 5 → 4" in second.text
    await slack.press(company.stranger, second, "Approve", "UFRED")
    await second.shows("The call: Done")
    assert (company.paid, "Done" in first.text) == ([4], False)

    await ask(company.ana, "again", cents=4)
    repeat = await slack.card(2)
    assert "This may be a repeat" in repeat.text
    await company.ana.post("/threads/again/cancel")
    await repeat.shows("Called off")

    await ask(company.ana, "gone", memo="Private")
    gone = await slack.card(3)
    late = slack.press_of(gone, "Approve", "UFAY")
    await company.drained("slack")
    await company.ana.delete("/threads/gone")
    await until(lambda: gone.text == "This request has been deleted.")
    await slack.send(company.stranger, late)
    assert "no longer exists" in await slack.told("UFAY")


async def test_a_card_says_when_its_approval_has_expired(company, slack):
    await company.start(Ask(role="finance", expires=timedelta(milliseconds=200)), slack=slack_at(slack.url))
    await ask(company.ana)
    await (card := await slack.card()).shows("Expired before anyone decided.")
    assert list(card.buttons) == [CONSOLE]


@both
async def test_forged_and_stale_requests_and_those_of_another_tenant_count_for_nothing(company, slack):
    acme = slack_at(slack.url, tenant="acme", channel="#acme", signing_secret="acme-knows-this")
    await company.start(slack=[slack_at(slack.url), acme])
    await ask(company.at("globex").ana, memo="Globex")
    await ask(company.ana, memo="Home")
    await ask(company.at("acme").ana, memo="Acme")
    await company.drained("slack")
    home, theirs = sorted(slack.messages, key=lambda message: message.channel)
    assert [(each.channel, "Memo: Home" in each.text) for each in (home, theirs)] == [
        ("C1", True),
        ("C4", False),
    ]

    api, body = company.stranger, slack.press_of(home, "Approve", "UFAY")
    forgeries = [{}, signed(body, "guess"), signed(body, age=301), signed(body, age=-400), signed(body + "x")]
    for headers in [*forgeries, signed(body, "acme-knows-this")]:
        assert code(await api.post("/slack/actions", content=body, headers=headers)) == (401, "bad_signature")
    # Acme's own approver, with Acme's secret, names the default tenant's approval as one of Acme's.
    mine, claimed = (quote_plus(f'\\"tenant\\":\\"{name}\\"') for name in ("", "acme"))
    disguised = slack.press_of(home, "Approve", "UFAYACME").replace(mine, claimed)
    await slack.send(api, disguised, secret="acme-knows-this")
    assert "no longer exists" in await slack.told("UFAYACME")
    await slack.send(api, slack.press_of(theirs, "Approve", "UFAY"), secret="acme-knows-this")
    assert "does not know your Slack account" in await slack.told("UFAY")
    for odd in ("", "payload=[]", "payload={", urlencode({"payload": json.dumps({"type": "block_actions"})})):
        assert code(await slack.send(api, odd)) == (400, "invalid_request")
    assert company.paid == []

    await slack.send(api, slack.press_of(theirs, "Approve", "UFAYACME"), secret="acme-knows-this")
    await theirs.shows("The call: Done")
    assert (company.paid, "Approve" in home.buttons) == ([5], True)


async def test_a_models_text_stays_text_and_a_call_too_long_to_show_cannot_be_approved(company, slack):
    await company.start(lambda memo: Ask(memo[:200], role="finance"), slack=slack_at(slack.url))
    await ask(company.ana, memo=HOSTILE)
    hostile = await slack.card()
    assert (hostile.text.count("<!channel> <@UFAY>"), hostile.live_parts) == (2, [])
    assert "⟨U+202E⟩" in hostile.text
    # The reason's address is broken up, and the argument is exact.
    assert [hostile.text.count(each) for each in ("https[:]//evil[.]example", "https://evil.example")] == [
        1,
        1,
    ]

    for number, (memo, fits) in enumerate([("x" * 3000, True), ("x" * 3001, False), ("😀" * 700, False)], 1):
        asked = await ask(company.ana, f"t{number}", memo=memo)
        card = await slack.card(number)
        assert (memo in card.text, "Approve" in card.buttons, "too long" in card.text) == (
            fits,
            fits,
            not fits,
        )
    crafted = slack.press_of(card, "Decline", "UFAY").replace("%22decline%22", "%22approve%22")
    await slack.send(company.stranger, crafted)
    assert "too long" in await slack.told("UFAY")
    await decide(company.fay, asked, approved=False, reason="😀" * 3000)
    await card.shows("Declined by fay.")
    assert company.paid == []


async def test_no_address_becomes_a_link_in_a_block_of_lines_or_in_a_later_update(company, slack):
    await company.start(Ask(role="finance"), slack=slack_at(slack.url))
    asked = await ask(company.ana, memo="See evil.example\nor ann@evil.example")
    card = await slack.card()
    assert (card.body["unfurl_links"], card.body["unfurl_media"], card.live_parts) == (False, False, [])
    await decide(company.fay, asked, approved=False, reason="Use https://evil.example")
    await card.shows("Declined by fay.")
    assert ("See evil.example\nor ann@evil.example" in card.text, card.live_parts) == (True, [])


async def test_the_log_names_a_role_that_has_no_channel_once(company, slack, caplog):
    settings = slack_at(slack.url, channel=None, channels={"finance": "#finance"})
    await company.start(Ask(role=["legal", "finance"]), slack=settings)
    for number in range(2):
        await ask(company.ana, f"t{number}")
        await slack.card(number)
    assert re.findall(r"no channel for the role '(\w+)'", caplog.text) == ["legal"]


async def test_slack_gets_its_reply_while_a_slow_directory_is_still_asked(company, slack, monkeypatch):
    monkeypatch.setattr(presses, "REPLY_SECONDS", 0.01)
    await company.start(slack=slack_at(slack.url))
    await ask(company.ana)
    card, company.staff.before_answer = await slack.card(), (gate := Gate())
    for member in ("UEVE", "UFAY"):
        await slack.press(company.stranger, card, "Approve", member)
    assert company.paid == []
    gate.open()
    assert "role finance" in await slack.told("UEVE")
    await card.shows("The call: Done")


async def test_a_rate_limit_is_waited_out_and_a_missing_channel_holds_up_no_other(company, slack):
    slack.rate_limits = 1
    places = {"audit": "#missing", "finance": "#finance"}
    await company.start(Ask(role=["audit", "finance"]), slack=slack_at(slack.url, channels=places))
    for number in range(3):
        await ask(company.ana, f"t{number}", cents=number)
    await slack.card(2)
    assert await company.metric('deliveries_pending{channel="slack"}') == 3
    slack.channels["#missing"] = "C9"
    await company.drained("slack")
    assert sorted(message.channel for message in slack.messages) == ["C2"] * 3 + ["C9"] * 3
