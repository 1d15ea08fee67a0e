"""Costs grow in step with the work. These tests count what goes to and from the database."""

import traceback

import pytest

from agui_server import Agent, Context, tool
from agui_server.core.content.state import StateRules
from agui_server.runtime.base.journal import Journal
from agui_server.testing import ScriptedModel, call
from benchmarks.harness import loads
from benchmarks.harness.traffic import traffic


async def costs(api, load, count):
    with traffic() as counts:
        await load(loads.Thread(api, f"t{count}"), count)
    return counts


@pytest.mark.parametrize(
    ("load", "count"),
    [
        (loads.filtered_list, 1_000),
        (loads.client_state, 500),
        (loads.idle_state, 5),
        (loads.idle_setup, 5),
        (loads.approvals, 5),
        (loads.approvals_of_tasks, 4),
        (loads.held_messages, 15),
        (loads.appending_tasks, 10),
    ],
)
async def test_four_times_the_work_stores_and_loads_about_four_times_as_much(serve, load, count):
    api = await serve.agents(loads.agents())
    small, large = await costs(api, load, count), await costs(api, load, count * 4)
    assert large["written"] < 5 * small["written"]
    assert large["read"] < 7 * small["read"]


@pytest.mark.databases("sqlite", "postgres")
async def test_a_state_that_does_not_change_is_stored_once_and_no_transaction_loads_it(serve):
    thread = loads.Thread(await serve.agents(loads.agents()), "t")
    await thread.say("Hello", state={"text": "x" * 1_000_000})
    with traffic() as counts:
        await thread.tell(20, wake=False)
    assert counts["written"] + counts["read"] < 200_000


async def test_a_small_change_to_a_large_state_stores_little(serve):
    thread = loads.Thread(await serve.agents(loads.agents()), "t")
    await thread.say("Hello", state={"rows": loads.rows(5_000)})
    with traffic() as counts:
        await thread.say([["append", {"item": 1}]])
    assert counts["written"] < 20_000


async def test_a_task_with_many_approvals_lists_the_first_and_its_thread_lists_all(serve):
    thread = loads.Thread(await serve.agents(loads.agents()), "t")
    asked = (await thread.say(loads.plan([loads.payments(12)])))["interrupts"]
    (task,) = (await thread.ask("GET", "tasks"))["items"]
    assert (len(asked), len(task["interrupts"])) == (12, 10)


async def test_no_state_is_checked_while_a_transaction_is_open(serve, monkeypatch):
    checks, problem = [], StateRules.problem

    def check(*args):
        frames = [frame for frame, _ in traceback.walk_stack(None)]
        checks.append(
            any(isinstance(value, Journal) for frame in frames for value in frame.f_locals.values())
        )
        return problem(*args)

    monkeypatch.setattr(StateRules, "problem", check)
    api = await serve.agents(loads.agents())
    await loads.filtered_list(loads.Thread(api, "a"), 10)
    await loads.client_state(loads.Thread(api, "b"), 10)
    assert checks
    assert not any(checks)


@pytest.mark.databases("sqlite", "postgres")
async def test_a_large_set_up_reaches_the_model_the_tools_and_the_history(serve):
    @tool
    def read(ctx: Context) -> str:
        return str(len(ctx.forwarded_props["text"]))

    worker = Agent("worker", model=ScriptedModel(call("read"), "Done."), tools=[read])
    plan = call("delegate", tasks=[{"id": "a", "agent": "worker", "goal": "Read"}])
    model = ScriptedModel("Hello.", plan, call("paint"))
    api = await serve.agents([Agent("agent", model=model, subagents=[worker])])
    system = {"id": "s", "role": "system", "content": "s" * 9_000}
    await loads.Thread(api, "t").run(
        [system, {"id": "u", "role": "user", "content": "Hello"}],
        context=[{"description": "page", "value": "c" * 9_000}],
        tools=[{"name": "paint", "description": "p" * 9_000}],
        forwardedProps={"text": "f" * 9_000},
    )
    run = await api.say("Go")
    assert run.of("TOOL_CALL_RESULT")[0]["content"] == "9000"
    assert len(run.events[-1]["outcome"]["pendingToolCallIds"]) == 1
    assert all(letter * 9_000 in model.requests[-1].instructions for letter in "sc")
    assert (await api.messages())[0] == system
    async with api.live("/threads/t/events") as feed:
        await feed.until("MESSAGES_SNAPSHOT")
        assert (await feed.until("MESSAGES_SNAPSHOT"))["messages"][0] == system
