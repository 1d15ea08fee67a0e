"""Arguments that a model sends as JSON strings, and decimals with more digits than a float holds."""

import json
from decimal import Decimal

import pytest
from pydantic import BaseModel

from agui_server import tool, update_state
from agui_server.core.calls.decoding import decoded
from agui_server.testing import ScriptedModel, call
from tests.support.official import official_client

LONG = "1.234567890123456789"
LIST = {"type": "array", "items": {"type": "string"}}


class Line(BaseModel):
    tags: list[str] = []
    price: Decimal | None = None
    parts: list["Line"] = []


@pytest.mark.parametrize(
    ("schema", "sent", "meant"),
    [
        (LIST, ' ["a", "[1]"]', ["a", "[1]"]),
        ({"type": ["array", "null"]}, "null", None),
        ({"type": "array", "items": LIST}, '["[\\"a\\"]"]', [["a"]]),
        ({"type": "array", "prefixItems": [{}, LIST]}, ["[]", "[]"], ["[]", []]),
        ({"type": "array", "items": [{}, LIST]}, ["[]", "[]"], ["[]", []]),
        ({"type": "object", "additionalProperties": LIST}, {"a": "[]"}, {"a": []}),
        ({"oneOf": [{"properties": {"a": LIST}}, {"properties": {"b": {}}}]}, {"a": "[]"}, {"a": []}),
        ({"type": "integer"}, "-5", -5),
        ({"type": ["number", "null"]}, "2.5", 2.5),
        ({"type": "boolean"}, "false", False),
        ({"allOf": [{"description": "Tags"}, LIST]}, "[]", []),
    ],
)
def test_json_text_is_decoded_where_no_string_is_allowed(schema, sent, meant):
    assert decoded({"x": sent}, {"properties": {"x": schema}}) == {"x": meant}


@pytest.mark.parametrize(
    ("schema", "sent"),
    [
        (LIST, '["a", "b'),
        (LIST, "['a']"),
        (LIST, "a"),
        (LIST, "{}"),
        (LIST, "null"),
        ({"type": "integer"}, "true"),
        ({"type": "integer"}, "007"),
        ({"type": "integer"}, "9007199254740993.0"),
        ({"type": "number"}, "1,000"),
        ({"type": "boolean"}, "1"),
        ({"type": ["number", "string"]}, "5"),
        (LIST, "[" * 100 + "]" * 100),
        ({"anyOf": [LIST, {"type": "string"}]}, "[]"),
        ({}, "[]"),
        ({"$ref": "#/missing"}, "[]"),
        ({"$ref": "#/properties/x"}, "[]"),
        ({"type": {}, "anyOf": 3, "properties": 4}, {"a": "[]"}),
    ],
)
def test_what_would_need_a_guess_or_a_repair_is_left_alone(schema, sent):
    assert decoded({"x": sent}, {"properties": {"x": schema}}) == {"x": sent}


def test_a_schema_that_doubles_at_each_reference_is_given_up():
    definitions = {str(n): {"anyOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(60)}
    schema = {"$defs": definitions | {"60": LIST}, "properties": {"x": {"$ref": "#/$defs/0"}}}
    assert decoded({"x": "[]"}, schema) == {"x": "[]"}


async def test_own_and_built_in_tools_run_with_decoded_arguments(start):
    @tool
    def order(lines: list[Line], note: str) -> list:
        return [lines[0].parts[0].tags, note]

    chat = await start(order, update_state)
    lines = json.dumps([{"parts": json.dumps([{"tags": '["red"]'}])}])
    assert await chat.result("order", lines=lines, note="[1]") == '[["red"],"[1]"]'
    assert (await chat.result("order", lines=lines[:-2], note="")).startswith("Not run")
    await chat.result("update_state", patch='[{"op": "add", "path": "/a", "value": "[1]"}]')
    assert await chat.state() == {"a": "[1]"}


async def test_the_official_client_holds_decoded_arguments_for_its_own_tool(serve):
    paint = {"name": "paint", "description": "Paint", "parameters": {"properties": {"colours": LIST}}}
    api = await serve(ScriptedModel(call("paint", colours='["red"]')))
    async with official_client(api) as client:
        await client.say("Paint", tools=[paint])
    assert json.loads(client.messages[-1]["toolCalls"][0]["function"]["arguments"]) == {"colours": ["red"]}


async def test_a_decimal_stays_exact_through_the_card_a_restart_an_edit_and_the_audit(serve, paid):
    @tool(approval=True)
    def pay(amount: Decimal, lines: list[Line], rate: float, either: float | str, loose) -> None:
        paid.append((amount, lines[0].price, rate, either, loose))

    def arguments(amount):
        return (
            f'{{"amount":{amount},"lines":[{{"price":{LONG}}}],"rate":{LONG},"either":{LONG},"loose":{LONG}}}'
        )

    model = ScriptedModel(call("pay", arguments(LONG)), call("pay", arguments(LONG)), "Done.")
    (first,) = (await (await serve(model, [pay])).say("Pay")).interrupts
    assert first["metadata"]["args"]["amount"] == LONG
    api = await serve(model, [pay])
    (second,) = (await api.resume(first, approved=True)).interrupts
    edit = f'{{"interruptId":"{second["id"]}","approved":true,"editedArgs":{arguments(LONG + "1")}}}'
    (await api.post("/threads/t/resume", content=edit)).raise_for_status()

    others = (Decimal(LONG), *[float(LONG)] * 3)
    assert paid == [(Decimal(LONG), *others), (Decimal(LONG + "1"), *others)]
    assert {type(value) for value in paid[1][2:]} == {float}
    entries = (await api.get("/audit")).json()["items"]
    assert {entry["args"]["amount"] for entry in entries if "args" in entry} == {LONG, LONG + "1"}
