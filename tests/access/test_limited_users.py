"""Users who are limited to some agents. `test_routes` also walks every route as one."""

import pytest

from agui_server import Agent, ApiKeys, Ask, User
from agui_server.testing import ScriptedModel, call
from tests.access.office import bearer, code, decide, inbox, key_of
from tests.support.server import until
from tests.support.tools import paying

pytestmark = pytest.mark.databases("sqlite", "postgres")

STAFF = ["operator", "finance"]
USERS = {
    "ana": User("ana", STAFF),
    "ana-later": User("ana", agents=["b"]),
    "of-a": User("al", STAFF, ["a"]),
    "of-b": User("bo", STAFF, ["b"]),
    "of-none": User("no", STAFF, []),
}


@pytest.fixture
async def people(serve, paid):
    """Ana has a thread with `a`, which has handed a payment to `b` as its specialist."""
    b = Agent(
        "b",
        model=ScriptedModel(call("pay", cents=5), "Paid."),
        tools=[paying(paid, approval=Ask(role="finance"))],
    )
    plan = call("delegate", tasks=[{"id": "x", "agent": "b", "goal": "Pay"}])
    a = Agent("a", model=ScriptedModel(plan, "Done."), subagents=["b"])
    await serve.agents([a, b], auth=ApiKeys({key_of(name): user for name, user in USERS.items()}))
    people = {name: serve.client(headers=bearer(key_of(name))) for name in USERS}
    await people["ana"].say("water", agent="a")
    return people


async def test_specialists_work_counts_under_the_agent_of_its_root_thread(people, paid):
    await people["ana"].post("/documents", json={"agent": "a", "title": "water", "content": "water"})
    (asked,) = await inbox(people["ana"])
    lists = ["/threads", "/threads?q=water", "/interrupts", "/interrupts?all=true", "/interrupts?threadId=t"]
    lists += ["/audit", "/audit?agent=b", "/documents", "/documents?q=water"]
    single = [f"/interrupts/{asked['id']}", f"/tasks/{asked['threadId']}", f"/threads/{asked['threadId']}"]
    for path in lists + single:
        whole = (await people["ana"].get(path)).raise_for_status().json()
        assert whole.get("items", True), path
        assert (await people["of-a"].get(path)).json() == whole, path
        for name in ("of-b", "of-none", "ana-later"):
            seen = await people[name].get(path)
            assert seen.status_code == 404 if path in single else seen.json()["items"] == [], (name, path)
    assert (await people["of-b"].get("/audit/export")).text == ""
    assert code(await decide(people["of-b"], asked, approved=True)) == (404, "unknown_interrupt")
    await decide(people["of-a"], asked, approved=True)
    assert await until(lambda: paid) == [5]


async def test_file_counts_under_the_agents_of_its_threads(people):
    file = (await people["ana"].post("/attachments", files={"file": ("a.txt", b"water")})).json()
    path = f"/attachments/{file['id']}"

    async def readers():
        return [name for name, api in people.items() if (await api.get(path)).is_success]

    assert await readers() == ["ana", "ana-later"]
    await people["ana"].say([file["part"]])
    assert await readers() == ["ana", "of-a"]


async def test_metrics_tell_of_all_agents_so_a_limited_operator_gets_none(people):
    assert [(await people[name].get("/metrics")).status_code for name in ("ana", "of-a")] == [200, 403]


async def test_deleted_threads_id_is_not_open_to_an_operator_of_another_agent(people):
    await people["ana"].delete("/threads/t")
    taken = [await people[name].post("/threads", json={"id": "t"}) for name in ("of-b", "of-a")]
    assert [each.status_code for each in taken] == [409, 201]
