"""`toolResults` on the resume route."""

import pytest

from agui_server.testing import ScriptedModel, call
from tests.durability.scene import read
from tests.support.tools import PAINT, paying


async def give(api, call_id, content="Red"):
    return await api.run("/threads/t/resume", {"toolResults": [{"toolCallId": call_id, "content": content}]})


async def test_model_goes_on_once_each_call_has_its_first_result(serve):
    model = ScriptedModel([call("paint"), call("paint")], "Done.")
    api = await serve(model)
    first, second = (await api.say("paint", tools=[PAINT])).events[-1]["outcome"]["pendingToolCallIds"]
    assert (await give(api, first)).events[-1]["outcome"]["pendingToolCallIds"] == [second]
    await give(api, first, "Late")
    assert (await give(api, second, "Blue")).text == "Done."
    assert (await give(api, second, "Late")).text == ""
    assert (read(model)[-2:], len(model.requests)) == (["Red", "Blue"], 2)


@pytest.mark.parametrize(("own", "code"), [(False, "unknown_tool_call"), (True, "not_a_front_end_call")])
async def test_result_for_no_front_end_call_is_refused_and_changes_nothing(serve, own, code):
    api = await serve(ScriptedModel([call("paint"), call("pay", cents=5)]), [paying([], approval=True)])
    (asked,) = (await api.say("go", tools=[PAINT])).interrupts
    before = await api.messages()
    result = {"toolCallId": asked["toolCallId"] if own else "typo", "content": "Paid 5"}
    response = await api.post("/threads/t/resume", json={"toolResults": [result]})
    assert response.is_client_error
    assert (response.json()["error"]["code"], await api.messages()) == (code, before)
