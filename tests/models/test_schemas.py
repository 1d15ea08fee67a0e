"""Tool names and schemas, as providers get them."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from pydantic import BaseModel, Field, TypeAdapter

from agui_server.core.calls.tool import ToolSpec
from agui_server.models.schemas import provider_names, strict_schema, tool_schema, with_plain_keys
from tests.models.wire import CURRENT, HELLO, only, stored
from tests.support.providers import Call, Refuse

NUMBER, TEXT = {"type": "number"}, {"type": "string"}
BY_ID = {"type": "object", "properties": {"kind": {"const": "id"}, "id": NUMBER}, "required": ["kind", "id"]}
BY_NAME = {"type": "object", "properties": {"kind": {"const": "name"}, "name": TEXT}, "required": ["kind"]}
SHARED = {
    "type": "object",
    "properties": {"a": NUMBER, "b": {"$ref": "#/properties/a"}},
    "required": ["a", "b"],
}
"""As Zod writes a type that is used twice."""


class Line(BaseModel):
    cents: int


class Bill(BaseModel):
    lines: list[Line]
    note: str | None


class Bounded(BaseModel):
    cents: int = Field(gt=0)


class Tree(BaseModel):
    children: list["Tree"]


def with_field(kind):
    return {"type": "object", "properties": {"x": TypeAdapter(kind).json_schema()}}


@pytest.mark.parametrize(
    ("schema", "fits", "does_not"),
    [
        (with_field(tuple[float, float]), {"x": [1.5, 2]}, {"x": ["a", 2]}),
        (with_field(tuple[str, int]), {"x": ["a", 2]}, {"x": [2, "a"]}),
        ({"properties": {"x": {"type": "array"}}}, {"x": [1, "a"]}, {"x": 1}),
        ({"properties": {"x": {"type": "array", "items": [TEXT]}}}, {"x": ["a"]}, {"x": [1]}),
        ({"anyOf": [BY_ID, BY_NAME]}, {"kind": "name"}, {"id": 1}),
        (
            {"oneOf": [{"$ref": "#/$defs/a"}, BY_NAME], "$defs": {"a": BY_ID}},
            {"kind": "id"},
            {"kind": "id", "id": "a"},
        ),
        ({"allOf": [BY_ID, {"properties": {"x": TEXT}}]}, {"kind": "id", "id": 1}, {"kind": "id"}),
        (
            {"anyOf": [BY_ID, {"properties": {"x": {"$ref": "#/anyOf/0/properties/id"}}}]},
            {"x": 1},
            {"x": "a"},
        ),
        (SHARED, {"a": 1, "b": 2}, {"a": 1, "b": "c"}),
        ({"properties": {"a[]": NUMBER, "b": {"$ref": "#/properties/a%5B%5D"}}}, {"b": 1}, {"b": "c"}),
        (
            {"properties": {"a": {"items": [TEXT]}, "b": {"$ref": "#/properties/a/items/0"}}},
            {"b": "c"},
            {"b": 1},
        ),
        (
            {
                "$ref": "#/definitions/a",
                "definitions": {"a": {"properties": {"x": {"$ref": "#/definitions/a"}, "n": NUMBER}}},
            },
            {"x": {"x": {"n": 1}}},
            {"x": {"x": {"n": "a"}}},
        ),
        ({"properties": {"a": NUMBER, "b": {"$ref": "#/$defs/missing"}}}, {"b": 1}, {"a": "c"}),
        (Tree.model_json_schema(), {"children": [{"children": []}]}, {"children": [1]}),
        ({"properties": {"ids[]": NUMBER}}, {"ids[]": 1}, {"ids[]": "a"}),
    ],
)
def test_an_adapted_schema_has_a_plain_root_and_keeps_its_types(schema, fits, does_not):
    before = json.dumps(schema)
    adapted = with_plain_keys(tool_schema(schema))
    Draft202012Validator.check_schema(adapted)
    assert (adapted["type"], adapted.keys() & {"anyOf", "oneOf", "allOf", "$ref"}) == ("object", set())
    assert json.dumps(adapted).count('"array"') == json.dumps(adapted).count('"items"')
    assert [Draft202012Validator(adapted).is_valid(each) for each in (fits, does_not)] == [True, False]
    references = re.findall(r'"\$ref": "(.*?)"', json.dumps(adapted))
    assert {each.removeprefix("#/$defs/") for each in references} <= adapted.get("$defs", {}).keys()
    assert ("ids[]" in adapted["properties"], json.dumps(schema)) == (False, before)


keywords = st.sampled_from(
    ["type", "properties", "required", "anyOf", "allOf", "items", "$ref", "$defs", "array", "object", "#"]
)
junk = st.recursive(
    keywords | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keywords, inner),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(keywords, junk))
def test_a_malformed_schema_from_a_client_still_gives_an_object(schema):
    assert with_plain_keys(tool_schema(schema))["type"] == "object"


@settings(derandomize=True, deadline=None)
@given(st.sets(st.text("a_ .1é", max_size=3) | st.text("a ", min_size=64, max_size=66)))
def test_every_name_gets_a_valid_one_of_its_own(names):
    told = provider_names(sorted(names))
    assert len(set(told.values())) == len(names)
    assert provider_names(told.values()) == {name: name for name in told.values()}


async def test_odd_tools_are_taken_by_the_provider_and_called_by_their_real_names(wire):
    tools = [
        ToolSpec("set colour", "", {"anyOf": [BY_ID, BY_NAME]}),
        ToolSpec("3d.plot", "", with_field(tuple[float, float])),
    ]
    first = await wire.ask([Call("set_colour"), Call("_3d_plot")], tools=tools, model=CURRENT[wire.path])
    assert [name for name, _ in first.calls] == ["set colour", "3d.plot"]
    answer = await wire.ask("Done", tools=tools, history=[HELLO, *stored(first)], model=CURRENT[wire.path])
    assert (answer.text, '"name": "set colour"' in wire.sent) == ("Done", False)


@pytest.mark.parametrize(
    "schema",
    [
        Bounded.model_json_schema(),
        Tree.model_json_schema(),
        BY_NAME,
        {"type": "object"},
        TEXT,
        SHARED,
        {"type": "array", "items": TEXT},
    ],
)
def test_a_schema_that_not_every_provider_enforces_is_left_to_the_instructions(schema):
    assert strict_schema(schema) is None


@only("responses", "anthropic", "gemini")
async def test_a_plain_output_schema_is_enforced_beside_tools_unless_it_is_refused(wire):
    options = {"model": CURRENT[wire.path], "request": {"output_schema": Bill.model_json_schema()}}
    assert (await wire.ask(Refuse(400, "Grammar too big."), "{}", **options)).text == "{}"
    enforced, plain = map(json.dumps, wire.provider.requests)
    assert (enforced.count('"additionalProperties": false'), '"pay"' in enforced) == (2, True)
    assert "lines" not in plain


@only("direct")
async def test_a_local_server_is_not_asked_to_enforce_an_output_schema(wire):
    await wire.ask("{}", request={"output_schema": Bill.model_json_schema()})
    assert "response_format" not in wire.provider.requests[0]
