"""`agui-server chat`, as a process in a pseudo-terminal."""

import asyncio
import os
import re
import sys
from typing import Annotated

import pexpect
import pytest
from ag_ui import core as agui
from pydantic import TypeAdapter

from agui_server import Ask, Media, Money, User, ask_user, tool
from agui_server.cli.terminal.screen import Screen
from agui_server.models import Citation, ModelError
from agui_server.testing import ScriptedModel, call
from tests.support.pdfs import png
from tests.support.server import PATIENCE, Tab, until

COMMAND = [sys.executable, "-m", "agui_server", "chat"]
ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
HOSTILE = "\x1b]0;pwn\x07 \x1b[41m \x9b41m &#13;&#x202e; <http://a.example/%1B%5B41m> [red]x[/red] List<T>"


class Terminal:
    def __init__(self, *arguments):
        env = {**os.environ, "TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1", "AGUI_API_KEY": "secret"}
        self.child = pexpect.spawn(COMMAND[0], [*COMMAND[1:], *arguments], env=env, dimensions=(30, 120))
        self.child.delaybeforesend = None
        self.bytes = b""
        self.position = 0

    @property
    def raw(self):
        try:
            while True:
                self.bytes += self.child.read_nonblocking(65536, timeout=0)
        except (pexpect.TIMEOUT, pexpect.EOF):
            return self.bytes.decode(errors="replace")

    async def see(self, *texts):
        """Wait for each text in turn, after whatever was seen last."""
        for text in texts:
            try:
                found = await until(lambda: ESCAPE.sub("", self.raw).find(text, self.position) + 1)  # noqa: B023
            except TimeoutError:
                pytest.fail(f"{text!r} never came:\n{ESCAPE.sub('', self.raw)[-2000:]}")
            self.position = found - 1 + len(text)

    async def reply(self, prompt, text):
        await self.see(prompt)
        self.child.send(f"{text}\r")

    async def leave(self):
        await self.reply("\n>", "/quit")
        await until(lambda: self.raw and not self.child.isalive())
        assert self.child.exitstatus == 0


@pytest.fixture
def terminal():
    opened = []

    def start(*arguments):
        opened.append(Terminal(*arguments))
        return opened[-1]

    yield start
    for each in opened:
        each.child.close(force=True)


@pytest.fixture
def pay(paid):
    @tool(approval=True)
    def pay(to: str, cents: int) -> str:
        """Pay."""
        paid.append((to, cents))
        return f"Paid {to}"

    return pay


async def test_approve_decline_edit_and_answer(serve, terminal, pay, paid):
    gate = asyncio.Event()
    model = ScriptedModel(
        ["Some **bold** words", lambda _: _opened(gate), call("pay", to="Ana", cents=1)],
        call("pay", to="Bo", cents=2),
        call("pay", to="Cy", cents=3),
        call("ask_user", question="Receipt?", options=["By mail", "None"]),
        "All done.",
    )
    await serve(model, [pay, ask_user], server={"auth": _signed_in})
    chat = terminal(serve.url)
    # One early "y" is read along with the message, and another waits in the terminal.
    await chat.reply("\n>", "pay them\ry")
    await chat.see("Some bold words")
    chat.child.send("y\r")
    await chat.see("y\r\n")
    gate.set()
    await chat.see("Approval: pay", "Ana")
    # Had an early "y" counted, this would decline the second call.
    await chat.reply("Approve?", "n")
    await chat.reply("why", "not Ana")
    await chat.see("Pay declined: Reason: not Ana")
    await chat.reply("Approve?", "y")
    await chat.see("Pay done: Paid Bo")
    await chat.reply("Approve?", "e")
    await chat.reply("to: Cy", "d")
    await chat.reply("cents (JSON): 3", "\x7f-")
    await chat.see("must be JSON")
    chat.child.send('\x7f"many"\r')
    await chat.see("Error:", "Cents must be a whole number.")
    await chat.reply("Approve?", "e")
    await chat.reply("to: Cy", "d")
    await chat.reply("cents (JSON): 3", "\x7f.3e2")
    await chat.see("As edited", "Allow pay?")
    await chat.reply("as edited?", "y")
    await chat.see("Receipt?", "1. By mail")
    await chat.reply("Answer:", "1")
    await chat.see("All done.")
    await chat.leave()
    assert paid == [("Bo", 2), ("Cyd", 30)]
    assert "not Ana" in model.requests[1].messages[-1].text
    assert "By mail" in model.requests[4].messages[-1].text


async def test_stop_news_and_an_approval_from_elsewhere(serve, terminal, pay, paid):
    endless = ["A long story", lambda _: asyncio.Event().wait()]
    api = await serve(ScriptedModel(call("pay", to="Ana", cents=1), "Paid up.", endless, "Noted."), [pay])
    (interrupt,) = (await api.say("an earlier message")).interrupts
    chat = terminal(serve.url, "--thread", "t")
    await chat.see("an earlier message", "Approve?")
    await api.resume(interrupt, approved=True)
    await chat.see("Paid up.")
    await chat.reply("\n>", "tell a story")
    await chat.see("A long story")
    chat.child.sendintr()
    await chat.see("Stopped.", "\n>")
    await api.post("/threads/t/external", json={"messageType": "ci", "textContent": "Build passed"})
    await chat.see("ci: Build passed", "Noted.")
    await chat.reply("\n>", "/threads")
    await chat.see("an earlier message")
    await chat.leave()
    assert paid == [("Ana", 1)]


async def test_permissions_doubt_repeats_and_a_retry(serve, terminal, paid):
    @tool(approval=True)
    def pay(cents: int) -> str:
        """Pay."""
        paid.append(cents)
        raise TimeoutError

    model = ScriptedModel(call("pay", cents=1), ModelError("Down."), call("pay", cents=1), "Left.")
    await serve(model, [pay])
    chat = terminal(serve.url)
    await chat.reply("\n>", "pay")
    await chat.reply("[a]lways", "a")
    await chat.see("Pay may have run", "Down.")
    await chat.reply("\n>", "/grants")
    await chat.see("Allowed without asking: pay")
    await chat.reply("\n>", "/retry")
    await chat.see("This may repeat an earlier action", "pay (Cents: 1): may have run")
    await chat.reply("Approve? [y]es, [n]o, [e]dit, [l]ater", "n")
    await chat.reply("why", "")
    await chat.see("Left.")
    await chat.reply("\n>", "/withdraw pay")
    await chat.reply("\n>", "/grants")
    await chat.see("No tool has been allowed")
    await chat.leave()
    assert paid == [1]
    assert "may be a repeat" not in chat.raw


async def test_an_edit_is_previewed_and_reported_as_superseded(serve, terminal, paid):
    @tool(approval=lambda cents: Ask(f"Pay {cents} cents?", quorum=2 if cents > 9 else 1))
    def pay(cents: int) -> None:
        """Pay."""
        paid.append(cents)

    await serve(ScriptedModel(call("pay", cents=1)), [pay], server={"auth": _signed_in})
    chat = terminal(serve.url)
    await chat.reply("\n>", "pay")
    await chat.reply("Approve?", "e")
    await chat.reply("cents (JSON): 1", "0")
    await chat.see("As edited", "Pay 10 cents?")
    await chat.reply("as edited?", "y")
    await chat.see("That request was superseded", "ana changed Cents from 1 to 10")
    assert paid == []


def test_calls_left_on_another_branch_are_listed(capsys):
    effects = [{"callId": "c", "tool": "pay", "args": {"to": "A\nna"}, "status": "succeeded"}]
    content = {"message": "Any words.", "level": "warning", "displaced": True, "unlisted": 2}
    notice = {"activity_type": "notification", "content": content | {"effects": effects}}
    Screen().show(agui.ActivitySnapshotEvent(message_id="m", **notice))
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("! This message started a new branch.")
    assert lines[-2:] == ["  - pay (To: A na): done", "  - and 2 earlier calls"]


@pytest.mark.parametrize(
    ("facts", "warning"),
    [
        ({"kind": "unknown_outcome"}, "It may have taken effect."),
        ({"kind": "approval", "restoredAt": "2026-03-02T09:14:00Z"}, "restored on 2026-03-02 09:14 UTC"),
    ],
)
def test_a_card_keeps_the_whole_reason_beside_its_warning(capsys, facts, warning):
    reason = "This may be a repeat: pay with care"
    metadata = facts | {"tool": "pay", "reason": reason}
    Screen().card(agui.Interrupt(id="i", reason="tool_call", message="Any words.", metadata=metadata))
    shown = capsys.readouterr().out
    assert reason in shown
    assert warning in shown


async def test_outside_text_cannot_act_on_the_terminal(serve, terminal, pay):
    fenced = f"{HOSTILE}\n\n```{HOSTILE}\n{HOSTILE}\n```\n\n[click](http://b.example/hidden)"
    asking = [fenced, call("pay", to=f"A\u200bna{HOSTILE}", cents=1)]
    api = await serve(ScriptedModel(ModelError(f"No luck {HOSTILE}"), asking, "Done."), [pay])
    await api.say("hi")
    chat = terminal(serve.url, "--thread", "t")
    await chat.see("The last run failed.", "No luck")
    await chat.reply("\n>", "go")
    await chat.see("[red]x[/red] List<T>", "b.example/hidden", "Approval: pay", "A⟨U+200B⟩na⟨U+001B⟩]0;pwn")
    await chat.reply("Approve?", "y")
    await chat.see("Done.")
    await chat.leave()
    for active in ("\x1b]", "\x07", "\x1b[41m", "\x9b", "\u202e"):
        assert active not in chat.raw


async def test_a_pipe_sends_one_message_and_approves_nothing(serve, pay, paid):
    await serve(ScriptedModel(["**Sure**\x1b[2J", call("pay", to="Ana", cents=1)]), [pay])
    status, output, _ = await _piped(b"pay\ny\ny\n", serve.url)
    assert (status, paid) == (3, [])
    assert output.startswith("**Sure**\\x1b[2J\n")
    assert "--thread thread_" in output


async def test_a_missing_key_is_one_clear_line(serve):
    await serve(ScriptedModel(), server={"auth": _signed_in})
    status, _, error = await _piped(b"hi", serve.url)
    assert (status, error) == (1, "Error: This server needs a key or token. Put yours in AGUI_API_KEY.\n")


async def _opened(gate):
    await gate.wait()


def _signed_in(connection):
    return User("ana") if connection.headers.get("authorization") == "Bearer secret" else None


async def _piped(text, *arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    env = {name: value for name, value in os.environ.items() if name != "AGUI_API_KEY"}
    process = await asyncio.create_subprocess_exec(*COMMAND, *arguments, env=env, **pipes)
    output, error = await asyncio.wait_for(process.communicate(text), PATIENCE)
    return process.returncode, output.decode(), error.decode()


async def test_a_calls_line_reads_like_its_approval_card(serve, capsys):
    @tool(read_only=True)
    def get_quote(cents: Annotated[int, Money("EUR", minor_units=True)], by_air: bool) -> dict:
        """Quote."""
        return {"days_needed": 2}

    api = await serve(ScriptedModel(call("get_quote", cents=7500, by_air=True), "Two days."), [get_quote])
    run = await (tab := Tab(api)).say("Quote")
    assert tab.messages == await api.messages()
    for events in (run.events, [{"type": "MESSAGES_SNAPSHOT", "messages": tab.messages}]):
        screen = Screen()
        for event in events:
            screen.show(TypeAdapter(agui.Event).validate_python(event))
        lines = "• Get quote  Cents: €75.00; By air: Yes\n  ↳ Get quote done: Days needed: 2\n"
        assert lines in capsys.readouterr().out


def test_results_that_come_out_of_order_name_their_tools(capsys):
    screen = Screen()
    for name in ("first", "second"):
        screen.show(agui.ToolCallStartEvent(tool_call_id=name, tool_call_name=name))
        screen.show(agui.ToolCallEndEvent(tool_call_id=name))
    for name, content in [("second", "2"), ("first", "1")]:
        screen.show(agui.ToolCallResultEvent(message_id=content, tool_call_id=name, content=content))
    assert capsys.readouterr().out.splitlines()[2:] == ["  ↳ Second done: 2", "  ↳ First done: 1"]


async def test_files_and_sources_are_named_and_the_time_zone_is_sent(serve, terminal, monkeypatch):
    monkeypatch.setenv("TZ", "Pacific/Auckland")
    draw = tool(lambda: ["Sales", Media("image/png", png(), "sales.png")], name="draw")
    model = ScriptedModel(call("draw"), ["Up.", Citation("https://shop.example/sales", HOSTILE)])
    await serve(model, [draw])
    lines = [
        "Draw done: Sales",
        "[image: sales.png] /attachments/att_",
        "Up.",
        "[1] ",
        "https://shop.example/sales",
    ]

    chat = terminal(serve.url, "--thread", "t")
    await chat.reply("\n>", "Chart today")
    await chat.see(*lines)
    await terminal(serve.url, "--thread", "t").see(*lines)

    assert "\x1b]0;" not in chat.raw
    assert "Pacific/Auckland" in repr(model.requests[0])
