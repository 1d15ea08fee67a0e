"""An MCP server that needs something from the user, in the protocol of 2026 and in the one before."""

import sys
from pathlib import Path

import pytest
from mcp import types

from agui_server import McpServer, ToolError
from agui_server.core.calls.inquiries import NeedsAnswers, with_answer
from agui_server.testing import ScriptedModel, call
from agui_server.tools.mcp.questions import Replies, name_of

TRAVEL = [sys.executable, str(Path(__file__).with_name("asking_mcp.py"))]


@pytest.mark.slow
@pytest.mark.parametrize("protocol", [[], ["old"]], ids=["2026", "2025"])
async def test_questions_reach_the_chat_and_an_approver_sees_the_answers(serve, tmp_path, protocol):
    (bookings := tmp_path / "bookings").touch()
    travel = McpServer("travel", command=[*TRAVEL, *protocol], cwd=tmp_path, allow=["miles", "upgrade"])
    turns = [
        call("travel_book", city="Oslo"),
        "Booked.",
        call("travel_book", city="Rome"),
        call("travel_miles"),
    ]
    api = await serve(model := ScriptedModel(*turns, then="OK"), [travel])

    async def answer(asked, **payload):
        (following,) = (await api.resume(asked, **payload)).interrupts
        assert bookings.read_text() == ""
        return following

    (asked,) = (await api.say("Fly me to Oslo")).interrupts
    assert "Call book only for weekdays." in model.requests[0].instructions
    asked = await answer(asked, approved=True)
    assert asked["message"] == "travel asks: How will you fly to Oslo? Cabin"
    assert (asked["reason"], asked["metadata"]["options"]) == ("input_required", ["economy", "business"])
    asked = await answer(await answer(asked, answer="Business"), answer="2")
    assert asked["metadata"]["options"] == ["Yes", "No", "Skip"]

    api = await serve(model, [travel])
    asked = await answer(asked, answer="Yes")
    assert asked["metadata"]["kind"] == "approval"
    assert 'Cabin": "Business"' in asked["message"]
    assert ("Run it again from its start?" in asked["message"]) == bool(protocol)
    assert "repeats" not in asked["metadata"]
    if not protocol:
        # The MCP server has restarted too, so it no longer takes its own `requestState`.
        asked = await answer(asked, approved=True)
        assert all(each in asked["message"] for each in ('"Business"', "requestState", "from its start?"))
    assert (await api.resume(asked, approved=True)).results == ["Booked Oslo."]
    await api.resume(asked, approved=True)
    assert bookings.read_text() == "Oslo business 2 True\n"

    (asked,) = (await api.say("And to Rome")).interrupts
    await api.resume(asked, approved=True)
    (asked,) = (await api.say("Never mind. How many miles have I got?")).interrupts
    (abandoned,) = (each for each in await api.messages() if "abandoned" in str(each.get("content")))
    assert "uncertain" not in abandoned["metadata"]
    assert bookings.read_text() == "Oslo business 2 True\n"

    assert asked["metadata"]["args"]["url"] == "https://travel.example/sign-in?state=7"
    assert "Sign in first. Open https://travel.example/sign-in?state=7 and" in asked["message"]
    (asked,) = (await api.resume(asked, answer="Done")).interrupts
    assert "Sign in first." in asked["message"]
    model.turns.appendleft(
        lambda _: (tmp_path / "signed-in").unlink() or call("travel_miles", page="javascript:1")
    )
    (tmp_path / "signed-in").touch()
    signed_in, refused = (await api.resume(asked, answer="Done")).results
    assert signed_in == "1200 miles."
    assert "not a web page's" in refused

    if protocol:
        model.turns.append(call("travel_upgrade"))
        (asked,) = (await api.say("Upgrade me")).interrupts
        for words in ("business", "1", "No"):
            (asked,) = (await api.resume(asked, answer=words)).interrupts
        assert ((tmp_path / "upgraded").exists(), "may have taken effect" in asked["message"]) == (True, True)
        (declined,) = (await api.resume(asked, approved=False)).results
        assert ("Not run" in declined, "may or may not have taken effect" in declined) == (False, True)


@pytest.mark.slow
async def test_a_call_whose_state_is_refused_starts_again_only_if_a_person_says_so(serve, tmp_path):
    travel = McpServer("travel", command=TRAVEL, cwd=tmp_path, allow=["charter"])
    api = await serve(model := ScriptedModel(call("travel_charter"), then="OK"), [travel])
    (asked,) = (await api.say("Charter a plane")).interrupts
    for words in ("business", "1"):
        (asked,) = (await api.resume(asked, answer=words)).interrupts
    api = await serve(model, [travel])
    (asked,) = (await api.resume(asked, answer="No")).interrupts
    assert "may have done some or all of its work" in asked["message"]
    (declined,) = (await api.resume(asked, approved=False)).results
    assert "may or may not have taken effect" in declined
    assert (tmp_path / "deposits").read_text() == "deposit\n"
    assert "refused to go on" in (await api.get("/audit", params={"action": "awaiting"})).text


def replied(schema, *answers, required=True):
    form = {"type": "object", "properties": {"x": schema} if schema else {}, "required": ["x"] * required}
    request = types.ElicitRequestFormParams(message="Which?", requested_schema=form)
    inquiry = Replies("s").asking([request]).inquiry
    for answer in answers:
        inquiry = with_answer(inquiry, answer)
    return Replies.of("s", inquiry).given[name_of(request)]


@pytest.mark.parametrize(
    ("schema", "answer", "value"),
    [
        ({"type": "string"}, " 007 ", "007"),
        ({"type": "string"}, "Skip", "Skip"),
        ({"type": "integer"}, "12345678901234567890", 12345678901234567890),
        ({"type": "number"}, ".5", 0.5),
        ({"type": "boolean"}, "no", False),
        ({"type": "string", "enum": ["r", "g"], "enumNames": ["Red", "Green"]}, "Green", "g"),
        ({"type": "string", "oneOf": [{"const": "r", "title": "Red"}]}, "red", "r"),
        (
            {"type": "array", "items": {"anyOf": [{"const": c, "title": c * 2} for c in "rgb"]}},
            "bb, rr",
            ["b", "r"],
        ),
    ],
)
def test_an_answer_becomes_its_fields_value(schema, answer, value):
    assert replied(schema, answer) == {"action": "accept", "content": {"x": value}}


@pytest.mark.parametrize(
    ("schema", "answer"),
    [
        ({"type": "integer"}, "1.5"),
        ({"type": "integer", "maximum": 3}, "4"),
        ({"type": "number"}, "nan"),
        ({"type": "boolean"}, "perhaps"),
        ({"type": "string", "enum": ["r"]}, "blue"),
        (None, "hm"),
    ],
)
def test_an_answer_that_does_not_fit_is_asked_for_again(schema, answer):
    with pytest.raises(NeedsAnswers) as asked:
        replied(schema, answer)
    (question,) = asked.value.inquiry.questions
    assert answer in question.text


def test_a_user_may_skip_what_is_optional_and_may_say_no():
    assert replied({"type": "string"}, "Skip", required=False) == {"action": "accept", "content": {}}
    assert [replied(None, answer)["action"] for answer in ("Yes", "No")] == ["accept", "decline"]


def test_a_flood_of_questions_fails_the_call():
    form = {"type": "object", "properties": {f"x{n}": {"type": "string"} for n in range(21)}}
    error = Replies("s").asking([types.ElicitRequestFormParams(message="", requested_schema=form)])
    assert type(error) is ToolError
