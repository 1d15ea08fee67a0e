"""Typed output: a final answer is validated, corrected a bounded number of times, and given as the result."""

import json
from decimal import Decimal

import pytest
from pydantic import BaseModel, field_validator

from agui_server import Agent, ConfigError, Limits, tool
from agui_server.testing import ScriptedModel, call
from tests.support.server import Tab

SCHEMA = {"type": "object", "properties": {"total": {"type": "integer"}}, "required": ["total"]}
sqlite_only = pytest.mark.databases("sqlite")


class Invoice(BaseModel):
    total: int
    currency: str = "EUR"

    @field_validator("total")
    @classmethod
    def is_positive(cls, total):
        if total <= 0:
            raise ValueError("a total is above 0")
        return total


async def test_the_validated_answer_is_the_result_of_the_run_and_of_the_thread(serve):
    model = ScriptedModel('{"total": 12}', '{"total": 30}')
    api = await serve(model, output_schema=Invoice)
    assert (await api.say("Read it", messageId="m")).result == {"total": 12, "currency": "EUR"}
    assert '"currency"' in model.requests[0].instructions
    first = await api.thread()
    assert first["result"] == {"total": 12, "currency": "EUR"}

    await api.say("Read the other", replaces="m")
    assert (await api.thread())["result"]["total"] == 30
    assert (await api.patch("/threads/t", json={"leaf": first["leaf"]})).json()["result"]["total"] == 12


@sqlite_only
@pytest.mark.parametrize(
    ("schema", "answer", "result"),
    [
        (SCHEMA, '```json\n{"total": 1}\n```\n', {"total": 1}),
        (SCHEMA, '{"total": 1, "note": null}', {"total": 1, "note": None}),
        ({"type": "array"}, "[]", []),
        ({"$ref": "#/$defs/a", "$defs": {"a": SCHEMA}}, '{"total": 1}', {"total": 1}),
        ({"type": "boolean"}, "false", False),
    ],
)
async def test_any_json_value_can_be_a_result(serve, schema, answer, result):
    api = await serve(ScriptedModel(answer), output_schema=schema)
    assert (await api.say("Go")).events[-1]["result"] == result
    assert (await api.thread())["result"] == result


@sqlite_only
@pytest.mark.parametrize("memory", ["summary", "stateless"])
async def test_a_wrong_answer_is_corrected_with_its_cause(serve, memory):
    model = ScriptedModel("It is twelve.", '{"total": -12}', '{"total": 12}')
    tab = Tab(api := await serve(model, output_schema=Invoice, memory=memory))
    run = await tab.say("Read it")
    assert (run.outcome, run.result["total"], len(run.notices)) == ("success", 12, 2)
    asked, _, not_json, _, negative = (message.text for message in model.requests[-1].messages)
    assert asked == "Read it"
    assert "not one JSON value" in not_json
    assert "total: a total is above 0" in negative
    assert tab.messages == await api.messages()


async def test_a_run_without_a_valid_answer_fails_and_the_next_has_its_own_corrections(serve):
    model = ScriptedModel(*['{"total": "many"}'] * 5, '{"total": 3}')
    api = await serve(model, output_schema=SCHEMA)
    error = (await api.say("Read it")).events[-1]
    assert (error["code"], len(model.requests)) == ("invalid_output", 3)
    assert "$.total" in error["message"]
    assert "result" not in await api.thread()
    assert (await api.say("Try again")).result == {"total": 3}


@sqlite_only
async def test_corrections_stay_within_the_runs_limits(serve):
    model = ScriptedModel(then="No.")
    run = await (await serve(model, output_schema=SCHEMA, limits=Limits(turns=2))).say("Read it")
    assert (run.events[-1]["metadata"], run.result, len(model.requests)) == (
        {"reason": "turn_limit"},
        None,
        2,
    )


@sqlite_only
async def test_a_decimal_keeps_every_digit_and_a_list_in_a_string_is_decoded(serve):
    class Quote(BaseModel):
        prices: list[Decimal]
        rate: float | str

    long = "1.234567890123456789"
    answers = f'{{"prices": [{long}], "rate": {long}}}', '{"prices": "[2]", "rate": "[2]"}'
    api = await serve(ScriptedModel(*answers), output_schema=Quote)
    assert (await api.say("Quote")).result == {"prices": [long], "rate": float(long)}
    assert (await api.say("Quote")).result == {"prices": ["2"], "rate": "[2]"}


@sqlite_only
async def test_an_answer_that_stays_empty_is_invalid(serve):
    run = await (await serve(ScriptedModel(then=""), output_schema=SCHEMA)).say("Read it")
    assert run.events[-1]["code"] == "invalid_output"


@sqlite_only
async def test_only_the_run_that_ends_in_the_answer_has_a_result(serve):
    @tool(approval=True)
    def book() -> str:
        return "Booked."

    api = await serve(
        ScriptedModel(["I will book it.", call("book")], '{"total": 5}'), [book], output_schema=SCHEMA
    )
    asked = await api.say("Book it")
    assert (asked.result, asked.notices) == (None, [])
    for _ in range(2):
        assert (await api.resume(asked.interrupts[0], approved=True)).result == {"total": 5}
    assert (await Tab(api).run()).result is None


async def test_a_specialists_typed_answer_is_its_tasks_result(serve):
    reader = Agent("reader", model=ScriptedModel("Twelve", '{"total": 12}'), output_schema=SCHEMA)
    plan = call("delegate", tasks=[{"id": "read", "agent": "reader", "goal": "Read it"}])
    api = await serve(ScriptedModel(plan, "Done."), subagents=[reader])
    run = await api.say("Go")
    assert run.of("SUBAGENT_FINISHED")[0]["result"] == {"total": 12}
    assert json.loads(run.results[-1])[0]["result"] == {"total": 12}
    assert (await api.get("/threads/t/tasks")).json()["items"][0]["result"] == {"total": 12}
    assert run.result is None


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"type": "thing"}, "not a JSON Schema"),
        ("invoice.json", "or a pydantic model"),
        ({"properties": {"a": {"$ref": "#/$defs/Line"}}}, "refers to '#/\\$defs/Line'"),
        ({"items": {"$ref": "line.json"}}, "refers to 'line.json'"),
    ],
)
def test_a_wrong_schema_is_refused_at_once(schema, cause):
    with pytest.raises(ConfigError, match=f"`output_schema`.*{cause}"):
        Agent("reader", model=ScriptedModel(), output_schema=schema)
