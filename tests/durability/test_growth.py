"""Costs grow in step with the work. These tests count what goes to and from the database."""

import traceback
from collections import Counter

import pytest
from sqlalchemy import text

from agui_server import Agent, Context, Limits, tool
from agui_server.core.content.state import StateRules
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import repeats
from agui_server.runtime.content import state_offers, state_prediction
from agui_server.runtime.responders.model import arguments
from agui_server.runtime.runs import advance
from agui_server.runtime.tasks import graph
from agui_server.store import calls, messages, outside, threads
from agui_server.store.database import Query
from agui_server.testing import ScriptedModel, call
from benchmarks.harness import loads
from benchmarks.harness.traffic import traffic
from tests.support.databases import sql
from tests.support.tools import Gate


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
        (loads.held_messages, 15),
        (loads.appending_tasks, 10),
    ],
)
async def test_four_times_the_work_stores_and_loads_about_four_times_as_much(serve, load, count):
    api = await serve.agents(loads.agents())
    small, large = await costs(api, load, count), await costs(api, load, count * 4)
    assert large["written"] < 5 * small["written"]
    assert large["read"] < 7 * small["read"]


@pytest.mark.parametrize("load", [loads.approvals, loads.approvals_of_tasks])
async def test_an_answer_costs_no_more_among_many_approvals_than_among_few(serve, load):
    api = await serve.agents(loads.agents())
    small, large = await costs(api, load, 5), await costs(api, load, 20)
    assert large["written"] < 4.4 * small["written"]
    assert large["read"] < 4.4 * small["read"]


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


@pytest.fixture
def in_transaction(monkeypatch):
    """For each check or diff of a state, and each walk through a call's arguments, whether a transaction was open."""
    seen = []

    def watched(function):
        def watch(*args):
            frames = [
                frame for frame, _ in traceback.walk_stack(None) if "agui_server" in frame.f_code.co_filename
            ]
            seen.append(
                any(isinstance(value, Journal) for frame in frames for value in frame.f_locals.values())
            )
            return function(*args)

        return watch

    monkeypatch.setattr(StateRules, "problem", watched(StateRules.problem))
    monkeypatch.setattr(arguments, "decoded", watched(arguments.decoded))
    # Short arguments are quicker done inside.
    short, long = repeats.fingerprint, watched(repeats.fingerprint)
    monkeypatch.setattr(
        repeats, "fingerprint", lambda *given: (long if "rows" in given[2] else short)(*given)
    )
    for module in (state_offers, state_prediction):
        monkeypatch.setattr(module, "change_to", watched(module.change_to))
    return seen


@pytest.mark.databases("sqlite", "postgres")
@pytest.mark.parametrize(
    ("load", "count"),
    [(loads.filtered_list, 10), (loads.client_state, 10), (loads.predicted_state, 4_400)],
)
async def test_no_state_is_checked_or_diffed_while_a_transaction_is_open(serve, in_transaction, load, count):
    await load(loads.Thread(await serve.agents(loads.agents()), "t"), count)
    assert in_transaction
    assert not any(in_transaction)


@pytest.mark.databases("sqlite", "postgres")
async def test_a_queued_requests_large_state_is_merged_outside_the_transaction(serve, in_transaction):
    gate = Gate()

    @tool
    async def mark(ctx: Context) -> str:
        await gate()
        ctx.state["marked"] = True
        return "Marked."

    api = await serve(ScriptedModel(call("mark"), then="Done."), [mark])
    await api.post("/threads/t/messages?stream=false", json={"content": "Mark"})
    await gate.reached()
    queued = {"content": "Look", "state": {"rows": loads.rows(1_000)}, "stateVersion": 0}
    await api.post("/threads/t/messages?stream=false", json=queued)
    gate.open()
    assert (await api.settled())["state"] == {"marked": True, "rows": loads.rows(1_000)}
    assert not any(in_transaction)


@pytest.mark.databases("sqlite", "postgres")
async def test_outside_work_whose_inputs_keep_changing_is_done_inside_in_the_end(db):
    tries = []

    def transaction(tx):
        tries.append(number := len(tries))
        return outside.work_out(tx, "work", number, outside.INSIDE_LENGTH, lambda: number)

    assert await db.write(transaction) == outside.ATTEMPTS
    with pytest.raises(ZeroDivisionError):
        await db.write(lambda tx: outside.work_out(tx, "work", 0, outside.INSIDE_LENGTH, lambda: 1 / 0))


@pytest.mark.databases("sqlite", "postgres")
@pytest.mark.parametrize("way", [("POST", "cancel"), ("DELETE", "")])
async def test_a_large_graph_is_stopped_a_few_tasks_to_a_transaction(serve, monkeypatch, way):
    monkeypatch.setattr(graph, "AT_ONCE", 3)
    thread = loads.Thread(api := await serve.agents(loads.agents()), "t")
    await thread.say(loads.plan([[each] for each in loads.payments(11)]))
    halted, halt = Counter(), graph.halt
    monkeypatch.setattr(
        graph, "halt", lambda root, *args, **changes: halted.update([root.tx]) or halt(root, *args, **changes)
    )
    await thread.ask(*way)
    assert list(halted.values()) == [3, 3, 3, 2]
    if way[0] == "POST":
        found, tasks = await api.thread(), (await thread.ask("GET", "tasks"))["items"]
        assert (found["status"], {task["status"] for task in tasks}) == ("idle", {"cancelled"})
        assert (await api.messages())[-1]["role"] == "tool"
    else:
        assert (await api.get("/threads/t")).status_code == 404


@pytest.mark.databases("sqlite", "postgres")
async def test_tasks_that_are_answered_together_start_a_few_to_a_transaction(serve, monkeypatch):
    monkeypatch.setattr(graph, "AT_ONCE", 2)
    thread = loads.Thread(await serve.agents(loads.agents()), "t")
    outcome = await thread.say(loads.plan([[each] for each in loads.payments(12)]))
    started, start = Counter(), advance.start
    monkeypatch.setattr(
        advance, "start", lambda j, *args, **rest: started.update([j.tx]) or start(j, *args, **rest)
    )
    await thread.resume_all(outcome, 12)
    # The thread's own run, and as many tasks as may work in parallel.
    assert max(started.values()) == 1 + Limits().parallel_tasks
    assert len((await thread.ask("GET", "effects"))["items"]) == 12


async def test_an_edit_loads_the_tree_and_the_effects_once(serve, monkeypatch):
    thread = loads.Thread(await serve.agents(loads.agents()), "t")
    await thread.say(asked := [["append", {"item": 1}]], messageId="m")
    loaded = []
    for module, name in ((messages, "links"), (calls, "with_effect")):
        load = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda *args, load=load: loaded.append(load.__name__) or load(*args)
        )
    await thread.say(asked, replaces="m")
    assert sorted(loaded) == ["links", "with_effect"]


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


@pytest.mark.databases("postgres")
async def test_a_long_branch_among_many_short_threads_is_walked_by_key(serve, database):
    api = await serve.agents(loads.agents())
    await loads.Thread(api, "short").run(loads.conversation(2))
    for table, column in (("threads", "id"), ("messages", "thread_id")):
        copy = f"json_populate_record(its, json_build_object('{column}', 'copy' || n))"
        await sql(
            database,
            f"INSERT INTO {table} SELECT copy.* FROM {table} its, generate_series(1, 1500) n, {copy} copy",
        )
    await sql(database, "ANALYZE")
    await loads.Thread(api, "t").run(loads.conversation(300))
    visited = Query(
        text("SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'messages'")
    )

    def walk(tx):
        ((before,),) = tx.all(visited)
        return len(messages.since_summary(tx, "t", threads.get(tx, "t").leaf)), tx.all(visited)[0][0] - before

    found, rows = await serve.server._rt.db.read(walk)
    assert found == 302
    assert rows < 4 * found
