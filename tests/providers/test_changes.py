"""A thread goes on when its prompt changes under an open approval, and keeps the reasoning that it can."""

import json

import pytest

from agui_server import Window
from tests.providers.dialects import DIALECTS, FORMATS, signed_call, signed_in
from tests.providers.shop import tools
from tests.support.server import Tab

PAINT = {"name": "paint_it_mauve", "description": "Paints the page", "parameters": {"type": "object"}}
AFTERWARDS = [signed_call("check", "balance"), "Paid.", signed_call("again", "balance"), "Still 100."]
TAGS = ["look", "pay", "check", "again"]


class Thread:
    def __init__(self, serve, paid):
        self.serve, self.paid, self.tab = serve, paid, Tab(None)

    async def start(self, dialect, provider, **options):
        """Start the server, or start it again with other settings."""
        self.provider = provider
        settings = {"instructions": "Be brief.", **dialect.reach(provider.url), **options}
        self.tab.api = await self.serve(tools=tools(self.paid.append), **settings)

    async def ask_to_pay(self):
        self.provider.play(
            [signed_call("look", "balance"), "It holds 100.", signed_call("pay", "pay", cents=5)]
        )
        assert (await self.tab.say("What is the balance? " * 200)).outcome == "success"
        (self.interrupt,) = (await self.tab.say("Pay 5")).interrupts

    async def finish(self, *first_turns):
        """Approve, and talk on. Gives the turns whose signatures the last request held."""
        self.provider.play([*first_turns, *AFTERWARDS])
        run = await self.tab.resume(self.interrupt, approved=True)
        assert (run.text, self.paid) == ("Paid.", [("agent", 5)]), run.events[-1]
        assert (await self.tab.say("And now?")).text == "Still 100."
        assert self.provider.unsupported == []
        self.sent = json.dumps(last := self.provider.requests[-1])
        if hasattr(self.provider, "dropped"):
            for place in reversed(self.provider.dropped(last)):
                _, message, _, block = place.split(".")
                del last["messages"][int(message)]["content"][int(block)]
        return signed_in(last, *TAGS)


@pytest.fixture
async def thread(serve, paid, dialect, provider):
    await (thread := Thread(serve, paid)).start(dialect, provider)
    return thread


@pytest.mark.parametrize("change", ["state", "context", "state by a tool"])
async def test_new_state_or_context_keeps_all_signed_reasoning(thread, change):
    thread.tab.state = {"colour": "red"}
    thread.tab.always["context"] = [{"description": "The page", "value": "Home"}]
    await thread.ask_to_pay()
    turns = []
    if change == "state":
        thread.tab.state = {"colour": "mauve"}
    elif change == "context":
        thread.tab.always["context"] = [{"description": "The page", "value": "mauve"}]
    else:
        turns = [signed_call("choose", "choose", colour="mauve")]
    assert await thread.finish(*turns) == TAGS
    assert thread.sent.count("mauve") == 1 + len(turns)


@pytest.mark.parametrize("change", ["tools", "instructions"])
async def test_new_tools_or_instructions_cost_only_the_thinking_that_was_bound_to_the_old(
    thread, dialect, provider, change
):
    await thread.ask_to_pay()
    if change == "tools":
        thread.tab.always["tools"] = [PAINT]
    else:
        await thread.start(dialect, provider, instructions=lambda _: "Praise mauve.")
    assert await thread.finish() == (TAGS[2:] if dialect.name == "anthropic" else TAGS)
    assert "mauve" in thread.sent


async def test_a_summarised_thread_goes_on_with_its_later_reasoning(thread, dialect, provider):
    await thread.ask_to_pay()
    kept = await thread.finish(provider.overflow, "They talked of mauve.")
    assert kept == (TAGS[2:] if dialect.name == "anthropic" else TAGS[1:])
    assert "They talked of mauve." in thread.sent
    assert "What is the balance?" not in thread.sent


async def test_a_window_that_moves_does_not_stop_the_thread(thread, dialect, provider):
    await thread.start(dialect, provider, memory=Window(8))
    await thread.ask_to_pay()
    # The window moves during the last turn, which unbinds all of Claude's thinking.
    assert await thread.finish() == ([] if dialect.name == "anthropic" else ["again"])
    assert "What is the balance?" not in thread.sent


@pytest.mark.parametrize("successor", FORMATS)
async def test_another_provider_takes_over_and_gets_none_of_the_first_ones_signatures(thread, successor):
    await thread.ask_to_pay()
    with DIALECTS[successor].stand_in() as second:
        await thread.start(DIALECTS[successor], second)
        assert await thread.finish() == TAGS[2:]


async def test_another_model_of_the_same_provider_takes_over(thread, dialect, provider):
    other = {
        "chat": "openai/gpt-5.5",
        "responses": "openai/gpt-5.5",
        "anthropic": "anthropic/claude-opus-5-5",
        "gemini": "gemini/gemini-3.7-flash",
    }
    await thread.ask_to_pay()
    await thread.start(dialect, provider, model=other[dialect.name])
    assert (await thread.finish())[-2:] == TAGS[2:]


@pytest.mark.parametrize("via_litellm", [(False, True), (True, False)], ids=["to litellm", "from litellm"])
async def test_a_thread_moves_between_the_direct_path_and_litellm(thread, dialect, provider, via_litellm):
    await thread.start(dialect, provider, via_litellm=via_litellm[0])
    await thread.ask_to_pay()
    await thread.start(dialect, provider, via_litellm=via_litellm[1])
    assert (await thread.finish())[-2:] == TAGS[2:]
