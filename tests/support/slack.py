"""A stand-in for Slack: the Web API methods that the server calls, and the requests that Slack makes for a press.

It refuses what Slack's documentation says that Slack refuses, and what the SDK's own models find invalid.
"""

import hmac
import json
import re
import time
from dataclasses import dataclass, field
from itertools import count
from urllib.parse import urlencode

from slack_sdk.errors import SlackObjectFormationError
from slack_sdk.models.blocks import Block, RichTextElementParts
from slack_sdk.models.views import View
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, Router

from tests.support.server import until

TOKEN, SECRET = "xoxb-for-tests", "a-signing-secret"
MESSAGE_BLOCKS, BLOCKS_LENGTH, TEXT_LENGTH = 50, 13_000, 4_000


def nodes(value):
    """Every object in some JSON."""
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from nodes(each)


def signed(body, secret=SECRET, age=0):
    timestamp = str(int(time.time() - age))
    signature = hmac.digest(secret.encode(), f"v0:{timestamp}:{body}".encode(), "sha256").hex()
    return {
        "Content-Type": "application/x-www-form-urlencoded",
        "X-Slack-Request-Timestamp": timestamp,
        "X-Slack-Signature": f"v0={signature}",
    }


@dataclass
class Message:
    channel: str
    ts: str
    body: dict
    thread_ts: str | None = None
    earlier: list = field(default_factory=list)

    @property
    def text(self):
        """What a reader sees."""
        return "".join(
            node["text"] for node in nodes(self.body["blocks"]) if isinstance(node.get("text"), str)
        )

    @property
    def buttons(self):
        return {node["text"]["text"]: node for node in nodes(self.body["blocks"]) if "action_id" in node}

    @property
    def live_parts(self):
        """Whatever Slack would turn into a mention or a link, besides buttons."""
        found = list(nodes(self.body["blocks"]))
        parsed = [self.body["text"], *(node["text"] for node in found if node.get("type") == "mrkdwn")]
        kinds = ("user", "usergroup", "broadcast", "channel", "link", "markdown", "image")
        bare = [
            node["text"]
            for node in found
            if node.get("type") in ("text", "plain_text") and not node.get("style", {}).get("unlink")
        ]
        return [
            *(node for node in found if node.get("type") in kinds),
            *re.findall(r"<[^>]*>|@\w+", " ".join(parsed)),
            *re.findall(r"\w+://|\w\.[a-z]{2}", " ".join([*parsed, *bare])),
        ]

    async def shows(self, text):
        await until(lambda: text in self.text)


class SlackStandIn:
    def __init__(self):
        self.channels = {"#approvals": "C1", "#finance": "C2", "#board": "C3", "#acme": "C4"}
        self.messages, self.whispers, self.forms = [], [], []
        self.invalid = []
        """The requests that Slack would have refused as the app's own fault."""
        self.down = False
        self.rate_limits = 0
        """How many of the next requests get a 429."""
        self.before_reply = None
        self._quiet_until, self._triggers, self._numbers = 0, {}, count(1)
        self.app = Router([Route("/api/{method}", self._call, methods=["POST"])])

    async def card(self, number=0):
        await until(lambda: len(self.messages) > number)
        return self.messages[number]

    async def told(self, member):
        """The next message that only this member sees."""
        found = await until(lambda: [each for each in self.whispers if each[0] == member])
        self.whispers.remove(found[0])
        return found[0][1].text

    def press_of(self, message, label, member):
        """The body that Slack posts for a press, which a test may keep and send later."""
        button, trigger = message.buttons[label], f"{next(self._numbers)}.trigger"
        self._triggers[trigger] = time.monotonic()
        action = {key: button[key] for key in ("type", "action_id", "value", "text") if key in button}
        return self._form(
            member,
            type="block_actions",
            trigger_id=trigger,
            channel={"id": message.channel},
            container={"type": "message", "channel_id": message.channel, "message_ts": message.ts},
            message={"ts": message.ts, **message.body},
            actions=[action],
        )

    async def press(self, api, message, label, member):
        return (await self.send(api, self.press_of(message, label, member))).raise_for_status()

    async def submit(self, api, form, member, text):
        (block,) = [each for each in form["blocks"] if each["type"] == "input"]
        typed = {block["element"]["action_id"]: {"type": "plain_text_input", "value": text}}
        view = form | {"state": {"values": {block["block_id"]: typed}}}
        return (
            await self.send(api, self._form(member, type="view_submission", view=view))
        ).raise_for_status()

    async def send(self, api, body, **signing):
        return await api.post("/slack/actions", content=body, headers=signed(body, **signing))

    def _form(self, member, **payload):
        return urlencode({"payload": json.dumps({"user": {"id": member}, "team": {"id": "T1"}, **payload})})

    async def _call(self, request):
        method, body = request.path_params["method"], await request.json()
        if self.down:
            return Response("upstream unavailable", 503)
        if time.monotonic() < self._quiet_until:
            self.invalid.append((method, "sent before Retry-After had passed"))
        if self.rate_limits:
            self.rate_limits, self._quiet_until = self.rate_limits - 1, time.monotonic() + 1
            return JSONResponse({"ok": False, "error": "ratelimited"}, 429, {"Retry-After": "1"})
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            answer = "invalid_auth"
        elif answer := problem_with(body):
            self.invalid.append((method, answer))
        else:
            answer = getattr(self, "_" + method.replace(".", "_"))(body)
        if self.before_reply:
            await self.before_reply()
        return JSONResponse(
            {"ok": False, "error": answer} if isinstance(answer, str) else {"ok": True, **answer}
        )

    def _chat_postMessage(self, body):
        channel = self.channels.get(body["channel"], body["channel"])
        if channel not in self.channels.values():
            return "channel_not_found"
        self.messages.append(
            Message(channel, f"1700000000.{next(self._numbers):06}", body, body.get("thread_ts"))
        )
        return {"channel": channel, "ts": self.messages[-1].ts}

    def _chat_update(self, body):
        """Unlike posting, this takes only a channel's id."""
        for message in self.messages:
            if (message.channel, message.ts) == (body["channel"], body["ts"]):
                message.earlier.append(message.text)
                message.body = body
                return {"channel": message.channel, "ts": message.ts}
        return "message_not_found" if body["channel"] in self.channels.values() else "channel_not_found"

    def _chat_postEphemeral(self, body):
        self.whispers.append((body["user"], Message(body["channel"], "", body)))
        return {"message_ts": "1700000000.000000"}

    def _views_open(self, body):
        """A trigger works once, and for three seconds."""
        if time.monotonic() - self._triggers.pop(body["trigger_id"], -1e9) > 3:
            return "expired_trigger_id"
        self.forms.append(body["view"])
        return {"view": {"id": "V1"}}


def problem_with(body):
    """Slack's error for a message or a form that breaks its limits."""
    blocks = body.get("view", body)["blocks"]
    if len(body.get("text", "")) > TEXT_LENGTH:
        return "msg_too_long"
    if len(json.dumps(blocks)) > BLOCKS_LENGTH:
        return "msg_blocks_too_long"
    if len(blocks) > MESSAGE_BLOCKS or any(node.get("text") == "" for node in nodes(blocks)):
        return "invalid_blocks"
    try:
        for block in blocks:
            Block.parse(block).to_dict()
        for node in nodes(blocks):
            if node.get("type") == "text":
                RichTextElementParts.TextStyle(**node.get("style", {}))
        if "view" in body:
            View(**body["view"]).to_dict()
    except (SlackObjectFormationError, AttributeError, TypeError):
        return "invalid_blocks"
    return None
