"""`GET /threads/{id}/runs` tells what each run did, however it ended."""

import re
import sys
from datetime import datetime

import pytest
from sqlalchemy import func, select

from agui_server import Agent, Ask, Endpoint, Limits, ToolError, ask_user, tool
from agui_server.core.base.errors import ModelError
from agui_server.core.base.user import LOCAL
from agui_server.core.responders import memory
from agui_server.models import provider as providers
from agui_server.runtime.base import journal
from agui_server.store import tables, timelines
from agui_server.store.database import Query
from agui_server.testing import ScriptedModel, call
from tests.access.office import Office, decide, inbox
from tests.inspector.reading import runs, steps, story, told
from tests.remote.stand_in import ASKS_TO_PAY, FINISHED, PAYS, STARTED, calls, result, says
from tests.support.docs import Page, run_program
from tests.support.providers import OpenAIMock, Refuse, Usage
from tests.support.server import until
from tests.support.tools import PAINT, Gate, paying
from tests.timers.test_pending import Farm

both = pytest.mark.databases("sqlite", "postgres")


def ms(time):
    return round(datetime.fromisoformat(time).timestamp() * 1000)


@pytest.fixture(autouse=True)
def _one_clock(monkeypatch):
    """With a margin, every read here would cover its whole thread, and none would need a wait's later end."""
    monkeypatch.setattr(timelines, "CLOCK_SKEW_MS", 0)


@both
async def test_an_approval_is_a_wait_in_one_run_and_a_tool_in_the_next(serve):
    office = await Office(serve).open(Ask(role="finance", quorum=2))
    asked = await office.ask(5)
    assert await story(office.ana) == [["model stop", "wait person pay live"]]
    await decide(office.fay, asked, approved=True)
    await decide(office.fred, asked, approved=True)
    thread = await office.ana.settled()

    first, last = (found := await runs(office.ana))[0], found[-1]
    waited = ["model stop", "wait person pay voted by fay approved by fred"]
    assert [list(map(told, run["steps"])) for run in (first, last)] == [
        waited,
        ["tool pay done", "model stop"],
    ]
    assert await story(office.ana, runId=first["id"]) == [waited]
    (answer, wait), (paid, _) = first["steps"], last["steps"]
    assert ms(wait["startedAt"]) + wait["durationMs"] == ms(wait["answers"][1]["at"]) > ms(first["endedAt"])
    assert (paid["args"], paid["result"], paid["approvedBy"]) == ({"cents": 5}, "Paid 5", ["fay", "fred"])
    assert (answer["model"], answer["outputTokens"]) == ("scripted", first["usage"][0]["outputTokens"])
    assert 0 <= answer["firstTokenMs"] <= answer["durationMs"]
    assert (first["outcome"], first["user"], last["outcome"]) == ("interrupt", "ana", "success")
    assert thread["lastRun"] == {
        key: last[key] for key in ("id", "status", "outcome", "createdAt", "endedAt")
    }

    history = await office.ana.messages()
    assert answer["messageId"] == history[1]["id"]
    writers = [[run["id"] for run in await runs(office.ana, messageId=each["id"])] for each in history]
    assert writers == [[first["id"]]] * 2 + [[last["id"]]] * 2
    assert await runs(office.ana, messageId="none") == await runs(office.ana, runId="none") == []

    assert "edited" not in paid

    await office.ana.delete("/threads/t")
    await office.ana.say("Hello", runId=first["id"])
    assert await story(office.ana) == [["model stop"]]


@both
async def test_a_failed_run_stays_its_threads_last_until_the_agent_works_again(serve):
    api = await serve(ScriptedModel(["Half", ModelError("No luck.", code="unlucky")], KeyError("hush"), "Hi"))
    await api.say("One")
    await api.put("/threads/t/state", json={"state": {"a": 1}, "stateVersion": 0})
    await api.post("/threads", json={"id": "empty"})
    listed = {each["id"]: each.get("lastRun") for each in (await api.get("/threads")).json()["items"]}
    assert listed == {"t": (await api.thread())["lastRun"], "empty": None}
    problem = {"code": "unlucky", "message": "No luck."}
    assert (listed["t"]["outcome"], listed["t"]["error"]) == ("error", problem)
    failed, saved = await runs(api)
    assert (failed["steps"][0]["error"], saved["via"], saved["steps"]) == (problem, "server", [])

    await api.say("Two")
    assert (await steps(api))[0]["error"] == {"code": "internal_error"}
    await api.say("Three", runId="third")
    async with serve.server.client(LOCAL) as client:
        assert (await client.thread("t")).last_run.outcome == "success"
        records = [run async for run in client.runs("t")]
    assert (records[0].id, records[1].steps[0].error.code, len(records)) == ("third", "internal_error", 4)


async def test_each_retry_and_fallback_is_a_step_whose_words_only_operators_get(serve, monkeypatch):
    monkeypatch.setattr(providers, "BACKOFF_SECONDS", 0)
    usage = Usage(input=100, output=20, cached=60, reasoning=5)
    with OpenAIMock([Refuse(503, "Rack 9 is on fire")] * 3) as down, OpenAIMock([["Hi", usage]]) as up:
        spare = Endpoint("openai/spare", api_base=up.url, api_key="", input_price=1, output_price=10)
        office = await Office(serve).open(
            model=Endpoint("openai/main", api_base=down.url, api_key=""), fallbacks=[spare]
        )
        await office.ana.say("Hello")
    (run,), seen = await runs(office.olga), await steps(office.ana)
    *failed, answered = run["steps"]
    assert [(each["model"], each.get("attempt"), each["error"]["code"]) for each in failed] == [
        ("openai/main", attempt, "model_unavailable") for attempt in (None, 2, 3)
    ]
    assert "Rack 9" in failed[0]["error"]["message"]
    counts = {"inputTokens": 100, "outputTokens": 20, "cachedInputTokens": 60, "reasoningTokens": 5}
    assert answered.items() >= (counts | {"model": "openai/spare", "fallback": True, "attempt": 4}).items()
    assert answered["cost"] == run["cost"] == pytest.approx(300e-6)
    assert seen[-1] == answered
    assert [(each.get("model"), each["error"]) for each in seen[:-1]] == [
        (None, {"code": "model_unavailable"})
    ] * 3


async def test_summaries_and_empty_answers_are_told_apart(serve, monkeypatch):
    monkeypatch.setattr(memory, "SUMMARISE_ABOVE", 2_000)
    api = await serve(ScriptedModel("a " * 1_100, "In short", None, "Hi"))
    await api.say("One")
    await api.say("Two")
    found = [(each.get("summary"), each["finish"], "messageId" in each) for each in await steps(api)]
    assert found == [(True, "stop", False), (None, "empty", False), (None, "stop", True)]


async def test_tools_show_what_clients_were_told_and_no_more(serve):
    @tool
    def refuse() -> str:
        """Refuses."""
        raise ToolError("No such order.")

    @tool
    def crash() -> str:
        """Breaks."""
        raise KeyError("hush")

    @tool(private=True)
    def peek() -> str:
        """Reads."""
        return "hush"

    turn = [call("refuse"), call("crash"), call("peek"), call("nothing"), call("ask_user", question="Why?")]
    api = await serve(ScriptedModel(turn, call("paint"), "Done"), [refuse, crash, peek, ask_user])
    (asked,) = (await api.say("Go", tools=[PAINT])).interrupts
    found = {each["tool"]: each for each in (await steps(api))[1:]}
    fates = {name: each.get("fate") for name, each in found.items()}
    assert fates == {
        "refuse": "failed",
        "crash": "may_have_run",
        "peek": "done",
        "nothing": "failed",
        "ask_user": None,
    }
    assert "No such order." in found["refuse"]["error"]["message"]
    assert (found["peek"]["result"], "durationMs" in found["nothing"]) == (
        "[private result: succeeded]",
        False,
    )

    await api.resume(asked, answer="Because", tools=[PAINT])
    painting = (await steps(api))[-1]
    assert told(painting) == "wait front_end paint live"
    await api.run(
        "/threads/t/resume", {"toolResults": [{"toolCallId": painting["callId"], "content": "Red"}]}
    )
    whole = await story(api)
    assert whole[1:] == [
        ["tool ask_user done", "model stop", "wait front_end paint"],
        ["tool paint done", "model stop"],
    ]
    assert [(await story(api, runId=run["id"]))[0] for run in await runs(api)] == whole
    assert "hush" not in (await api.get("/threads/t/runs")).text


@both
async def test_live_queued_stopped_and_taken_over_runs(serve, paid):
    thinking, working = Gate(), Gate()
    model = ScriptedModel(["So", thinking], call("pay", cents=5), thinking, "Done")
    setup = {"tools": [paying(paid, working, idempotent=True)], "server": {"record_prompts": True}}
    api = await serve(model, **setup)
    await api.post("/threads/t/messages?stream=false", json={"content": "One", "runId": "one"})
    await thinking.reached()
    await api.post("/threads/t/messages?stream=false", json={"content": "Two", "runId": "two"})
    assert await story(api) == [["model live"], ["wait queue live"]]
    assert "promptId" in (await runs(api))[0]["steps"][0]
    assert [run["status"] for run in await runs(api)] == ["running", "queued"]
    assert (await api.thread())["lastRun"]["status"] == "running"

    await api.post("/threads/t/cancel")
    await working.reached()
    assert await story(api) == [["model cancelled"], ["wait queue", "model stop", "tool pay running live"]]
    stopped = (await runs(api))[0]
    assert (stopped["outcome"], stopped["reason"]) == ("cancelled", "stopped")
    assert [run["id"] for run in await runs(api, messageId=stopped["steps"][0]["messageId"])] == ["one"]

    working.open()
    await thinking.reached()
    api = await serve(model, **setup)
    await api.settled()
    assert (await story(api))[1][2:] == ["tool pay done", "model cut", "takeover", "model stop"]
    assert "durationMs" not in (await steps(api))[3]


async def test_a_call_says_that_its_arguments_were_edited(serve, paid):
    api = await serve(ScriptedModel(call("pay", cents=5), "Done"), [paying(paid, approval=True)])
    await api.resume((await api.say("Pay")).interrupts[0], approved=True, editedArgs={"cents": 4})
    (_, asked), (done, _) = (run["steps"] for run in await runs(api))
    assert (asked["args"], done["args"], done["edited"]) == ({"cents": 5}, {"cents": 4}, True)


async def test_a_tool_that_a_crash_cut_off_has_no_duration(serve, paid):
    model, tools = ScriptedModel(call("pay", cents=5)), [paying(paid, gate := Gate())]
    api = await serve(model, tools)
    await api.post("/threads/t/messages?stream=false", json={"content": "Pay"})
    await gate.reached()
    api = await serve(model, tools)
    await api.settled()
    found = {told(each): each for each in await steps(api)}
    assert list(found) == ["model stop", "tool pay may_have_run", "takeover", "wait person pay live"]
    assert "durationMs" not in found["tool pay may_have_run"]


async def test_a_pending_tool_waits_for_its_callback(serve):
    await (farm := Farm(serve)).open()
    await farm.start()
    await farm.handed_on()
    assert await story(farm.api) == [["model stop", "tool render waiting", "wait callback render live"]]
    await farm.report(result="A film")
    await farm.api.settled()
    assert (await story(farm.api))[0][2:] == ["wait callback render", "tool render done", "model stop"]


@both
async def test_a_supervisor_waits_for_tasks_that_have_runs_of_their_own(serve, paid):
    pay = paying(paid, gate := Gate(), approval=True)
    helper = Agent("helper", model=ScriptedModel(call("pay", cents=5), "Paid"), tools=[pay])
    plan = call("delegate", tasks=[{"id": "a", "agent": "helper", "goal": "Pay"}])
    api = await serve(ScriptedModel(plan, "Done"), subagents=[helper])
    await api.say("Go")
    await decide(api, (await inbox(api))[0], approved=True)
    await gate.reached()
    assert (await story(api))[-1] == ["wait tasks delegate live"]
    gate.open()

    async def ended():
        return (await api.thread())["lastRun"].get("outcome") == "success"

    await until(ended)
    waited = "wait tasks delegate"
    assert await story(api) == [["model stop", waited], [waited, "tool delegate done", "model stop"]]
    (task,) = (await steps(api))[0]["tasks"]
    assert (task["name"], task["status"]) == ("a", "succeeded")
    assert await story(api, task["id"]) == [
        ["model stop", "wait person pay approved by local"],
        ["tool pay done", "model stop"],
    ]


async def test_a_remote_agents_turns_and_its_own_tools(remote, front):
    counted = FINISHED | {"usage": [{"model": "m", "inputTokens": 7, "outputTokens": 2}]}
    remote.play([STARTED, *calls("look"), result("Seen"), *says("Hi"), counted], ASKS_TO_PAY, PAYS, 500)
    api = await front()
    await api.say("Look")
    turn, looked = await steps(api)
    assert (turn["inputTokens"], looked["result"], "durationMs" in looked) == (7, "Seen", False)
    await api.resume((await api.say("Pay")).interrupts[0], approved=True)
    await api.say("Again")
    looking, asking, paying_now, broken = await story(api)
    assert (looking, broken) == (["remote stop", "tool look done"], ["remote error"])
    assert asking == ["remote stop", "wait person pay approved by local"]
    assert sorted(paying_now) == ["remote stop", "tool pay done"]


@both
async def test_a_long_run_keeps_a_small_row_and_a_long_thread_is_paged(serve, paid, monkeypatch):
    monkeypatch.setattr(journal, "TIMELINE_LENGTH", 500)
    model = ScriptedModel(*(call("pay", cents=cents) for cents in range(20)), then="Done")
    api = await serve(model, [paying(paid)], limits=Limits(turns=50))
    for number in range(5):
        await api.say("Go", runId=str(number))
    (long,) = await runs(api, runId="0")
    assert list(map(told, long["steps"])) == ["model stop", "tool pay done"] * 20 + ["model stop"]
    assert [each["result"] for each in long["steps"][1::2]] == [f"Paid {cents}" for cents in range(20)]
    longest = Query(select(func.max(func.length(tables.runs.c.timeline))))
    assert (await serve.server._rt.db.read(lambda tx: tx.all(longest)))[0][0] < 800

    pages, params = [], {"limit": 2, "steps": False}
    while params:
        page = (await api.get("/threads/t/runs", params=params)).json()
        pages.append([run["id"] for run in page["items"] if "steps" not in run])
        params = "nextCursor" in page and params | {"cursor": page["nextCursor"]}
    assert pages == [["4", "3"], ["2", "1"], ["0"]]
    assert (await api.get("/threads/t/runs?cursor=x")).status_code == 400


async def test_the_guides_example_prints_the_runs_steps(serve):
    await serve(ScriptedModel("Hi"))
    example = Page("docs/guides/inspector.md").example("python", url=serve.url)
    assert re.fullmatch(
        r"success None\nmodel scripted \d+\n", await run_program(sys.executable, "-c", example)
    )
