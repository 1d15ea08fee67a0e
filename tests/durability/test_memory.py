import pytest

from agui_server import Limits, Window, tool
from agui_server.core.base.errors import ContextOverflow, ModelError
from agui_server.core.responders import memory
from agui_server.models import Finish
from agui_server.testing import ScriptedModel, call
from tests.durability.scene import contents, read
from tests.support.requests import check_request
from tests.support.server import Tab


class Small(ScriptedModel):
    """Refuses what a provider would, and whatever is longer than `context` characters."""

    def __init__(self, *answers, context=10**9, summaries=10**9):
        super().__init__(then=self._turn)
        self.answers, self.context, self.allowed, self.summarised = list(answers), context, summaries, []

    def _turn(self, request):
        check_request(request)
        if sum(len(message.text) for message in request.messages) > self.context:
            return ContextOverflow("Too long")
        if request.instructions != memory.SUMMARY_INSTRUCTIONS:
            return self.answers.pop(0) if self.answers else "Ok"
        if len(self.summarised) >= self.allowed:
            return ModelError("Down")
        self.summarised.append(request.messages[0].text)
        return f"summary-{len(self.summarised)}"


def turns(count, length=100):
    history = []
    for n in range(count):
        calls = [{"id": f"c{n}", "type": "function", "function": {"name": "look", "arguments": "{}"}}]
        history += [
            {"id": f"u{n}", "role": "user", "content": f"question-{n}."},
            {"id": f"a{n}", "role": "assistant", "content": "a" * length, "toolCalls": calls},
            {"id": f"t{n}", "role": "tool", "toolCallId": f"c{n}", "content": f"result-{n}." + "r" * length},
            {"id": f"b{n}", "role": "assistant", "content": f"answer-{n}."},
        ]
    return history


@pytest.mark.parametrize(
    ("kind", "seen"), [("stateless", 1), (Window(5), 5), (Window(40), 37), ("summary", 81)]
)
async def test_memory_bounds_what_the_model_reads_and_never_the_history(serve, kind, seen):
    api = await serve(model := Small(), memory=kind)
    await Tab(api, messages=turns(20)).say("now")
    assert (len(read(model)), len(await api.messages())) == (seen, 82)


async def test_summary_is_stored_and_belongs_to_its_branch(serve, monkeypatch):
    monkeypatch.setattr(memory, "SUMMARISE_ABOVE", 2000)
    tab = Tab(await serve(model := Small()), messages=turns(20))
    await tab.say("now")
    everything = " ".join([*model.summarised, *read(model)])
    assert [everything.count(f"result-{n}.") for n in range(20)] == [1] * 20
    latest = f"summary-{len(model.summarised)}"

    tab.api = await serve(model := Small())
    await tab.say("after a restart")
    assert (latest in model.requests[0].instructions, model.summarised) == (True, [])
    assert len(await tab.api.messages()) == 84
    tab.messages = [tab.messages[0] | {"content": "edited"}]
    await tab.run()
    assert (read(model), model.requests[-1].append_only().instructions) == (["edited"], "")


@pytest.mark.parametrize("length", [300, 380, 900])
async def test_summary_that_stops_half_way_loses_nothing_and_splits_no_pair(serve, monkeypatch, length):
    monkeypatch.setattr(memory, "SUMMARISE_ABOVE", 1200)
    tab = Tab(await serve(model := Small(summaries=1)), messages=turns(6, length))
    assert (await tab.say("now")).text == (await tab.say("again")).text == "Ok"
    everything = " ".join([*model.summarised, *read(model)])
    assert all(f"result-{n}." in everything for n in range(6))


@pytest.mark.parametrize("kind", ["summary", Window(1000)])
async def test_overflow_recovers_by_itself(serve, kind):
    tab = Tab(await serve(model := Small(context=3000), memory=kind), messages=turns(40))
    assert (await tab.say("now")).text == "Ok"
    assert (read(model)[-1], bool(model.summarised)) == ("now", kind == "summary")


async def test_short_history_is_summarised_too_if_the_provider_says_that_it_overflows(serve):
    api = await serve(model := Small("Hi", ContextOverflow("Too long")))
    await api.say("one")
    assert ((await api.say("two")).text, read(model)) == ("Ok", ["two"])
    assert "summary-1" in model.requests[-1].instructions


async def test_result_that_overflows_alone_is_shortened_only_for_the_model(serve):
    @tool
    def dump() -> str:
        """Dump."""
        return "x" * 50_000

    api = await serve(model := Small(call("dump"), context=5000), [dump])
    assert (await api.say("dump")).text == "Ok"
    assert "characters left out" in read(model)[-1]
    assert len(contents(await api.messages())[2]) == 50_000


async def test_message_that_overflows_alone_fails_and_the_thread_goes_on(serve):
    api = await serve(Small(context=3000))
    assert (await api.say("x" * 50_000)).events[-1]["code"] == "context_overflow"
    assert (await api.say("Sorry")).text == "Ok"


async def test_summary_that_is_cut_off_is_asked_for_again_in_fewer_words(serve):
    cut = ["facts " * 300, Finish("length")]
    model = ScriptedModel("Hi", ContextOverflow("Too long"), cut, "All the facts.", "Ok", "Ok")
    api = await serve(model)
    for text in ("one", "two", "three"):
        assert (await api.say(text)).outcome == "success"
    assert model.requests[3].instructions.endswith("Use at most 149 words.")
    assert "All the facts." in model.requests[-1].instructions
    assert "facts facts" not in model.requests[-1].instructions


@pytest.mark.parametrize(("reason", "told"), [("length", "max_tokens"), ("filtered", "no summary")])
async def test_summary_that_cannot_be_whole_is_not_stored(serve, reason, told):
    model = ScriptedModel("Hi", ContextOverflow("Too long"), ["Half of", Finish(reason)], "Ok")
    api = await serve(model)
    await api.say("one")
    assert told in (await api.say("two")).events[-1]["message"]
    await api.say("three")
    assert read(model)[:2] == ["one", "Hi"]
    assert "Half of" not in model.requests[-1].instructions


async def test_summaries_count_against_the_runs_budget(serve, monkeypatch):
    monkeypatch.setattr(memory, "SUMMARISE_ABOVE", 2000)
    tab = Tab(await serve(model := Small(), limits=Limits(tokens=10)), messages=turns(20))
    run = await tab.say("now")
    assert (run.outcome, run.events[-1]["metadata"], len(model.requests)) == (
        "cancelled",
        {"reason": "token_limit"},
        1,
    )
    assert run.events[-1]["usage"]
