"""A task shows what its calls really did, whatever its specialist says and however it ends."""

from dataclasses import replace

import pytest

from agui_server import User
from agui_server.core.base.call_records import Call, Requirement
from agui_server.core.tasks.task import undone_after
from tests.support.server import until
from tests.tasks.crew import nested, task

CALL = Call(id="c", thread_id="t", node=1, position=0, name="pay", requester=User("ana"), args={})


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        (None, {"state": "declined"}, "declined"),
        (None, {"state": "expired"}, "expired"),
        (None, {"state": "denied"}, "denied"),
        (None, {"state": "cancelled"}, None),
        (None, {"state": "failed"}, None),
        (None, {"state": "failed", "requirement": Requirement()}, "failed"),
        (None, {"state": "failed", "requirement": Requirement(), "effect": "maybe"}, None),
        ("denied", {"state": "succeeded"}, None),
        ("failed", {"state": "succeeded"}, None),
        ("declined", {"state": "succeeded"}, "declined"),
    ],
)
def test_what_is_left_undone_after_a_call(before, change, after):
    assert undone_after({"pay": before} if before else {}, replace(CALL, **change)).get("pay") == after


async def test_task_that_is_cancelled_while_its_tool_runs_says_that_it_acted(launch):
    crew = await launch(nested("a", task("b", "slow x")))
    await until(lambda: crew.reached)
    assert (await crew.direct("b", "cancel"))["stopping"] is True
    crew.gates["x"].set()
    await crew.api.settled()
    found = await crew.tasks()
    assert (found["b"]["status"], "stopping" in found["b"]) == ("cancelled", False)
    assert found["a"]["carriedOut"] == found["b"]["carriedOut"] == ["slow"]


async def test_task_whose_call_was_declined_says_so_and_can_be_retried_before_its_dependant(launch):
    crew = await launch(task("a", "pay x"), task("b", "think b"), task("c", "say end", "a", "b"))
    await crew.answer("a", approved=False)
    declined = (await crew.reach(a="succeeded"))["a"]
    assert (declined["undone"], declined["commands"]) == ({"pay": "declined"}, ["redirect", "retry"])

    assert {"undone", "result"}.isdisjoint(await crew.direct("a", "retry"))
    crew.gates["b"].set()
    await crew.reach(a="waiting", b="succeeded", c="pending")
    await crew.answer("a", approved=True)
    paid = (await crew.reach(a="succeeded", c="succeeded"))["a"]
    assert (paid["carriedOut"], paid["commands"], crew.effects) == (["pay"], [], ["x"])
    assert "paid x" in crew.model.requests[-1].messages[0].text
