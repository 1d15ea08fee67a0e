import subprocess
import sys
from datetime import timedelta

import pytest
import yaml

from agui_server import Agent, ConfigError, Email, Server, Slack
from agui_server.api.app import ROUTES
from agui_server.core.ops.email import is_address
from agui_server.testing import ScriptedModel, call
from tests.access.office import bearer
from tests.channels.company import PUBLIC_URL, SENDER, slack_at
from tests.support.docs import Page
from tests.support.process import ROOT
from tests.support.slack import SECRET, TOKEN

GUIDE = Page("docs/guides/slack-and-email.md")
UNUSED = "http://127.0.0.1:1"
SHOP = '''
from agui_server import tool

@tool
def refund(cents: int) -> str:
    """Refund."""
    return "Refunded"
'''


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtps://me:pw@mail.example", (465, True, False)),
        ("smtp://me:pw@mail.example", (587, False, True)),
        ("smtp://mail.example:25", (25, False, True)),
        ("smtp://me:pw@localhost.example", (587, False, True)),
        ("smtp://relay:25?starttls=false", (25, False, False)),
        ("smtp://me:pw@[::1]:25", (25, False, False)),
    ],
)
def test_mail_to_another_machine_is_encrypted_unless_that_is_turned_off(url, expected):
    server = Email(url, sender=SENDER).server
    assert (server.port, server.tls, server.starttls) == expected


def test_an_address_is_one_mailbox_and_nothing_more():
    assert all(map(is_address, ["o'neil+x@shop.example", "zoë@bücher.example"]))
    wrong = [
        "a@b.example, c@d.example",
        "a@b.example\n",
        "A <a@b.example>",
        "=?utf-8?q?a=2C?=@b.example",
        "a",
    ]
    assert not any(map(is_address, wrong))


def server(**options):
    return Server(
        [Agent("agent", model=ScriptedModel())], **{"public_url": PUBLIC_URL, "directory": [], **options}
    )


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Email("smtp://me:hunter2@relay?starttls=false", sender=SENDER), "in the clear"),
        (lambda: Email("smtp://me:hunter2/x@relay", sender=SENDER), "Percent-encode"),
        (lambda: Email("https://me:hunter2@relay", sender=SENDER), "smtp://"),
        (lambda: Email("smtp://relay", sender="a@b.example\r\nBcc: c@d.example"), "`sender`"),
        (lambda: Email("smtp://relay", sender=SENDER, link_expires=timedelta(0)), "above 0"),
        (lambda: slack_at(UNUSED, tenant="*"), "one tenant"),
        (lambda: slack_at(UNUSED, channel=None), "needs a `channel`"),
        (lambda: slack_at(UNUSED, signing_secret=" "), "is empty"),
        (
            lambda: Slack(token="hunter2", signing_secret="x", channel="C", api_base="http://x.example"),
            "https://",
        ),
        (lambda: server(slack=[slack_at(UNUSED), slack_at(UNUSED, channel="C2")]), "same `tenant`"),
        (lambda: server(slack=[slack_at(UNUSED), slack_at(UNUSED, tenant="acme")]), "Two tenants"),
        (lambda: server(slack=slack_at(UNUSED), public_url=None), "`public_url`"),
        (lambda: server(email=Email("smtp://relay", sender=SENDER), directory=None), "who people are"),
    ],
)
def test_a_wrong_setting_is_named_without_its_secret(build, cause):
    with pytest.raises(ConfigError, match=cause) as raised:
        build()
    assert "hunter2" not in str(raised.value)


def test_a_server_without_channels_imports_none_of_their_libraries():
    check = (
        "import sys, agui_server.config; assert not {'slack_sdk', 'aiosmtplib', 'jinja2'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", check], check=True)


def test_the_manifest_names_the_route_that_takes_presses():
    manifest = yaml.safe_load((ROOT / "deploy/slack-manifest.yaml").read_text())
    path = manifest["settings"]["interactivity"]["request_url"].removeprefix(PUBLIC_URL)
    assert [(spec.method, spec.public) for spec in ROUTES if spec.path == path] == [("POST", True)]


async def test_the_guides_file_reaches_a_manager_both_ways(slack, boxes, serve, tmp_path, monkeypatch):
    def load(text):
        text = text.replace("slack]]\n", f'slack]]\napi_base = "{slack.url}/api"\n')
        text = text.replace("[slack]\n", f'[slack]\napi_base = "{slack.url}/api"\n')
        (file := tmp_path / "agents.toml").write_text(text.replace("shop:", "guided_shop:"))
        return Server.from_file(file)

    key = "a-long-test-key-of-ana"
    secrets = {"ANA_KEY": key, "SMTP_URL": f"smtp://{boxes.address}", "OPENAI_API_KEY": "unused"}
    for name in ("SLACK_BOT_TOKEN", "ACME_SLACK_TOKEN", "GLOBEX_SLACK_TOKEN"):
        secrets[name] = TOKEN
    for name in ("SLACK_SIGNING_SECRET", "ACME_SLACK_SECRET", "GLOBEX_SLACK_SECRET"):
        secrets[name] = SECRET
    for name, value in secrets.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "guided_shop.py").write_text(SHOP)
    first, tenants = GUIDE.examples("toml")
    assert [each.tenant for each in load(first.partition("[slack]")[0] + tenants).slack] == ["acme", "globex"]

    read, slack.channels["#managers"] = load(first), "C0123456789"
    agent = read.agents["support"]
    model = ScriptedModel(call("refund", cents=5), "Done.")
    options = {name: getattr(read, name) for name in ("public_url", "directory", "slack", "email")}
    api = await serve(
        model, agent.tools, middleware=agent.middleware, server={"auth": read.auth.methods, **options}
    )
    await serve.client(headers=bearer(key)).say("Refund")
    card, mail = await slack.card(), await boxes.mail("max")
    await slack.press(api, card, "Approve", "U024BE7LH")
    await card.shows("The call: Done")
    assert "Approved by max." in (await api.get(mail.path)).text
