"""Tasks, as the inbox, the audit trail and the server's own chores meet them."""

from dataclasses import replace
from datetime import timedelta

from agui_server import Approval, User
from tests.support.server import Tab, until
from tests.tasks.crew import Crew, nested, plan, task, told


def with_rule(crew, rule):
    crew.agent = replace(crew.agent, subagents=[replace(crew.worker, middleware=[rule])])
    return crew


async def test_a_nested_approval_is_in_the_inbox_once_and_only_its_role_may_give_it(serve):
    crew = with_rule(
        Crew(plan(nested("a", task("b", "post x")), task("c", "think c"))), Approval("post", role="finance")
    )
    await crew.serve(serve, auth=lambda request: User(name := request.headers["x-user"], [name]))
    crew.api, finance = (serve.client(headers={"x-user": name}) for name in ("ana", "finance"))
    await crew.launch()
    (asked,) = (await crew.reach(b="waiting", c="running"))["b"]["interrupts"]
    assert [each["id"] for each in (await finance.get("/interrupts")).json()["items"]] == [asked["id"]]
    own = await crew.api.post("/threads/t/resume", json={"interruptId": asked["id"], "approved": True})
    assert (own.status_code, crew.effects) == (403, [])

    (await finance.post(f"/interrupts/{asked['id']}", json={"approved": True})).raise_for_status()
    await crew.reach(a="succeeded", c="running")
    steered = await crew.direct("c", "cancel", "Enough")
    trail = (await crew.api.get("/audit", params={"threadId": "t", "limit": 100})).json()["items"]
    (decision,), (directive,) = (
        [e for e in trail if e["action"] == kind] for kind in ("decision", "directive")
    )
    assert (decision["user"], decision["detail"]["taskId"]) == ("finance", asked["metadata"]["taskId"])
    assert directive["user"] == "ana"
    assert directive["detail"] == {"taskId": steered["id"], "command": "cancel", "text": "Enough"}


async def test_an_approval_that_expires_lets_the_graph_go_on(serve):
    crew = with_rule(Crew(plan(task("a", "post x"))), Approval("post", expires=timedelta(milliseconds=50)))
    await crew.serve(serve)
    await crew.launch()
    await until(lambda: len(crew.boss.requests) == 2)
    assert "expired" in told(crew.boss.requests[-1])["a"]["result"]
    assert crew.effects == []


async def test_a_tool_cut_off_in_a_task_is_not_repeated_unasked_and_costs_its_supervisors_nothing(serve):
    crew = Crew(plan(nested("a", task("b", "slow x"))))
    await crew.serve(serve)
    await crew.launch()
    for _ in range(7):
        await until(lambda: crew.reached)
        crew.reached.clear()
        started = len(crew.effects)
        await crew.serve(serve)
        await crew.reach(b="waiting")
        assert len(crew.effects) == started
        assert (await crew.answer("b", approved=True))["metadata"]["kind"] == "unknown_outcome"
    crew.gates["x"].set()
    await crew.reach(a="succeeded")


async def test_a_stock_client_can_go_on_after_a_graph_of_the_default_size(serve):
    crew = Crew(plan(*(task(f"t{number}") for number in range(200))))
    tab = Tab(await crew.serve(serve))
    await tab.say("Go")
    run = await tab.say("Thanks")
    assert (run.text, run.of("MESSAGES_SNAPSHOT")) == ("All done.", [])
    assert len(crew.boss.requests[-1].messages) == 5
