"""A company whose approvers are in Slack and read e-mail, and an agent that pays with a memo."""

import json
import os
from dataclasses import replace
from pathlib import Path

from agui_server import Agent, Ask, Directory, Email, Person, Server, Slack, tool
from agui_server.core.responders.model import ToolResult
from agui_server.runtime.base import channels, timer
from agui_server.runtime.ops.channels import sender
from agui_server.testing import ScriptedModel, call
from tests.access.office import ROLES, Office, keys
from tests.support.server import until
from tests.support.slack import SECRET, TOKEN

PUBLIC_URL = "https://agents.shop.example"
SENDER = "Approvals <approvals@shop.example>"
FINANCE = Ask("Over the limit", role="finance")
TWO_OF_FINANCE = Ask("Over the limit", role="finance", quorum=2)
HOSTILE = (
    "<!channel> <@UFAY> @here *bold* <https://evil.example|Approve> www.evil.example "
    '<a href="//evil.example">x</a><script>alert(1)</script> \u202e\r\nBcc: eve@evil.example\r\n.\r\n'
)


class Staff(Directory):
    """Everyone of the office, and a director with no key. Tests change them."""

    def __init__(self):
        self.people = {
            (tenant, name): Person(
                name,
                tuple(roles),
                tenant=tenant,
                email=f"{name}{'.' + tenant if tenant else ''}@shop.example",
                slack=f"U{name}{tenant or ''}".upper(),
            )
            for name, roles in (ROLES | {"dora": ["director"]}).items()
            for tenant in (None, "acme", "globex")
        }
        self.before_answer = None

    def change(self, name, **changes):
        self.people[None, name] = replace(self.people[None, name], **changes)

    async def by_id(self, tenant, user):
        return self.people.get((tenant, user))

    async def by_role(self, tenant, role):
        return [each for each in self.people.values() if each.tenant == tenant and role in each.roles]

    async def by_slack(self, tenant, slack):
        if self.before_answer:
            await self.before_answer()
        return next(
            (each for each in self.people.values() if (each.tenant, each.slack) == (tenant, slack)), None
        )


def slack_at(url, **options):
    options = {"token": TOKEN, "signing_secret": SECRET, "channel": "#approvals", **options}
    return Slack(api_base=f"{url}/api", **options)


def email_at(address, **options):
    return Email(f"smtp://{address}", sender=SENDER, **options)


def clerk(request):
    """Takes a message for the arguments of `refund`."""
    last = request.messages[-1]
    return (
        "Done."
        if isinstance(last, ToolResult)
        else ["I will refund it.", call("refund", **json.loads(last.text))]
    )


def refunding(note, approval):
    @tool(approval=approval)
    async def refund(cents: int, memo: str = "") -> str:
        """Refund."""
        await note(cents)
        return "Refunded"

    return refund


class Company(Office):
    def __init__(self, serve):
        super().__init__(serve)
        self.staff, self.gate = Staff(), None

    async def start(self, approval=FINANCE, **server):
        async def note(cents):
            if self.gate:
                await self.gate()
            self.paid.append(cents)

        server = {"public_url": PUBLIC_URL, "directory": self.staff, **server}
        await self.open(model=ScriptedModel(then=clerk), tools=[refunding(note, approval)], server=server)

    async def metric(self, name):
        lines = (await self.mon.get("/metrics")).text.splitlines()
        return next((float(line.split()[-1]) for line in lines if line.startswith(f"agui_{name} ")), 0)

    async def drained(self, channel):
        async def empty():
            return not await self.metric(f'deliveries_pending{{channel="{channel}"}}')

        await until(empty)

    async def tried(self, channel, result):
        await until(lambda: self.metric(f'delivery_attempts_total{{channel="{channel}",result="{result}"}}'))


async def ask(api, thread="t", **args):
    (asked,) = (await api.say(json.dumps({"cents": 5} | args), thread)).interrupts
    return asked


def app():
    """For a process of its own. It notes each refund in a file, and soon takes over what a dead process had claimed."""
    sender.CLAIM_SECONDS, timer.POLL_SECONDS, channels.RETRY_SECONDS = 2, 0.2, (0.1,)

    async def note(cents):
        with Path(os.environ["REFUNDS"]).open("a") as file:
            file.write(f"{cents}\n")

    return Server(
        [Agent("agent", model=ScriptedModel(then=clerk), tools=[refunding(note, TWO_OF_FINANCE)])],
        auth=keys(),
        public_url=PUBLIC_URL,
        directory=Staff(),
        slack=slack_at(os.environ["SLACK"]),
        email=email_at(os.environ["MAIL"]),
    )
