from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from typing import Annotated, Literal
from uuid import UUID

import pytest
from pydantic import AfterValidator, BaseModel, Field

from agui_server import Agent, Approval, Ask, ConfigError, Server, ToolCall, tool
from agui_server.config import load
from agui_server.testing import ScriptedModel, call
from tests.support.docs import Page

ID = "0a1b2c3d-0000-4000-8000-00000000abcd"


class Speed(Enum):
    SLOW = "slow"
    FAST = "fast"


class Payee(BaseModel):
    country: str = "DE"
    limit: Decimal = Decimal(10)


@tool
def pay(
    amount: Decimal = Decimal(1),
    count: Annotated[int, Field(le=100)] = 1,
    to: list[str] = [],  # noqa: B006
    note: str | None = None,
    speed: Speed = Speed.SLOW,
    urgent: bool = False,
    day: date = date(2027, 1, 1),
    due: date | datetime | None = None,
    account: UUID = UUID(ID),  # noqa: B008
    payee: Payee = Payee(),  # noqa: B008
    unit: Annotated[str, AfterValidator(lambda text: {"Euro": "EUR"}.get(text, text))] = "EUR",
) -> str:
    """Pay."""
    return "Paid"


async def asks(when, args, parameters):
    return isinstance(await Approval(when=when).review(ToolCall("c", "pay", args, parameters), None), Ask)


INSIDE = {"pattern": r"@corp\.example$"}


@pytest.mark.parametrize(
    ("when", "asked", "unasked"),
    [
        ({"amount": {"not": {"maximum": 100}}}, ["100.000000000000000000001", 5000], [100, "1e2", "99.9"]),
        ({"amount": 5000}, [5000, "5000.00", "5E+3"], [4999.99]),
        ({"amount": ["0.10", 0.3]}, [0.1, "0.30"], [0.2]),
        (
            {"to": {"contains": {"not": INSIDE}}},
            [["a@corp.example", "b@x"], ["a@corp.example\n"]],
            [[], ["a@corp.example"]],
        ),
        ({"to": {"const": ["a", "b"]}}, [["a", "b"], ["b", "a", "a"]], [["a"], ["a", "b", "c"]]),
        ({"note": "EUR"}, ["EUR", " eur", None], ["USD"]),
        ({"note": {"not": "EUR"}}, ["USD", "eur", None], ["EUR"]),
        ({"note": "5000"}, ["5000", "5000.00"], ["5001"]),
        ({"due": "2027-01-05T12:00:00Z"}, ["2027-01-05T14:00:00+02:00"], ["2027-01-06"]),
        ({"note": None}, [None], [""]),
        ({"note": {"pattern": "^DE"}}, ["DE89", "de89", " DE89", "x\nDE89"], ["FR14"]),
        ({"note": {"not": {"pattern": "^drafts/"}}}, ["live/a", "drafts/../live/a"], ["drafts/a"]),
        ({"note": {"pattern": "^/etc/"}}, ["/etc/a", "//etc/a", "//x/../etc/a", "///etc//a"], ["/etcetera"]),
        ({"note": {"pattern": "^/etc/"}}, ["/etc/.", "/etc/x/..", "/x/../etc/"], ["/x/../var/"]),
        ({"note": {"pattern": "^/etc$|^a//b"}}, ["/x/../etc/", "A//B"], ["/x/../var/"]),
        ({"note": "live/a"}, ["live//a", "live/a/", "./live/a"], ["live/b"]),
        ({"note": {"not": {"pattern": "^https://shop/"}}}, ["https://other/"], ["https://shop/a"]),
        ({"speed": Speed.FAST}, ["fast"], ["slow"]),
        ({"urgent": True}, [True, "yes"], [False]),
        ({"day": {"minimum": date(2027, 2, 1)}}, ["2027-02-01"], ["2027-01-31"]),
        ({"account": ID.upper()}, [ID], [str(UUID(int=1))]),
        ({"payee": {"properties": {"limit": {"minimum": 10}}}}, [{}, {"limit": "10.0"}], [{"limit": 9}]),
        ({"payee": {"const": {"country": "DE"}}}, [{}], [{"country": "FR"}]),
    ],
)
async def test_rule_judges_what_the_tool_would_get(when, asked, unasked):
    Approval(when=when).check([pay])
    (name,) = when
    found = [await asks(when, pay.validate({name: value}), pay.parameters) for value in asked + unasked]
    assert found == [True] * len(asked) + [False] * len(unasked)


LOOP = {"$ref": "#/properties/x"}


@pytest.mark.parametrize("schema", [{}, True, {"type": ["number", "string"]}, LOOP, {"$ref": "#/none"}])
@pytest.mark.parametrize("condition", [{"minimum": 100}, {"not": {"maximum": 99}}, 100])
async def test_with_a_loose_schema_only_a_number_is_judged_as_one(schema, condition):
    parameters = {"type": "object", "properties": {"x": schema}}
    doubtful = [{}, *({"x": value} for value in ("5", "1,000", True, None, [5], {"value": 5}))]
    assert all([await asks({"x": condition}, args, parameters) for args in doubtful])
    assert not await asks({"x": condition}, {"x": 5}, parameters)


@pytest.mark.parametrize(
    ("when", "cause"),
    [
        ({"to": {"not": INSIDE}}, "`pattern`, which cannot apply.* It is a list. To test its items"),
        ({"to": ["a", "b"]}, "value 'a', which is never that argument of pay. It is a list"),
        ({"to": {"contains": {"minimum": 1}}}, "`when.to.contains` has `minimum`.* It is text"),
        (
            {"amount": {"not": {"maximun": 1}}},
            "`when.amount.not` has the unknown keyword 'maximun'.*'maximum'",
        ),
        ({"amount": {"anyOf": [1, {"pattern": "^5"}]}}, "`pattern`, which cannot apply"),
        ({"amount": "lots"}, "never that argument"),
        ({"amount": {"minimum": 5, "exclusiveMaximum": 5}}, "can match no call"),
        ({"amount": {"minimum": float("nan")}}, "must be a number"),
        ({"amount": {"minimum": date(2027, 1, 1)}}, "cannot apply"),
        ({"amount": lambda amount: True}, "For a function"),
        ({"amount": []}, "one or more values"),
        ({"amount": {"not": {}}}, "is empty"),
        ({"count": {"not": {"maximum": 100}}}, "can match no call"),
        ({"count": 1.5}, "can match no call"),
        ({"count": True}, "It is a number"),
        ({"count": "5"}, "It is a number"),
        ({"urgent": 1}, "It is true or false"),
        ({"note": {"minimum": 5}}, "It is text"),
        ({"note": {"pattern": "("}}, "not a regular expression"),
        ({"note": {"minLength": 5, "maxLength": 4}}, "can match no call"),
        ({"speed": ["slow", "Fast"]}, "Did you mean 'fast'"),
        ({"speed": {"pattern": "^x"}}, "can match no call"),
        ({"day": "05.01.2027"}, "It is a date"),
        ({"payee": {"country": "DE"}}, "unknown keyword 'country'"),
        ({"payee": {"properties": {"contry": "DE"}}}, "no field.*Did you mean 'country'"),
        ({"unit": "Euro"}, "turns it into 'EUR'"),
    ],
)
def test_condition_that_can_never_apply_is_refused(when, cause):
    with pytest.raises(ConfigError, match=cause):
        Server([Agent("a", model=ScriptedModel(), tools=[pay], middleware=[Approval("pay", when=when)])])


def test_value_that_only_one_of_a_rules_tools_takes_is_no_mistake():
    @tool
    def pay_home(currency: Literal["EUR"]) -> None: ...

    @tool
    def pay_abroad(currency: Literal["USD", "GBP"]) -> None: ...

    rule = Approval("pay_*", when={"currency": "USD"})
    rule.check([pay_home, pay_abroad])
    with pytest.raises(ConfigError, match="never that argument of pay_home"):
        rule.check([pay_home])


async def test_served_rule_on_a_decimal_asks_above_its_limit_only(serve):
    model = ScriptedModel(call("pay", amount=100), "Done.", call("pay", amount=100.01))
    api = await serve(model, [pay], middleware=[Approval("pay", when={"amount": {"not": {"maximum": 100}}})])
    assert (await api.say("Pay")).results == ["Paid"]
    assert (await api.say("Pay more")).outcome == "interrupt"


OFFICE = """
from datetime import date
from decimal import Decimal
from pydantic import BaseModel
from agui_server import tool

class Payee(BaseModel):
    country: str = "DE"

@tool
def pay(amount: Decimal, currency: str, day: date, payee: Payee, notify: list[str]): ...
"""


async def test_guides_rules_each_ask_for_their_own_case(tmp_path, serve):
    (tmp_path / "guide_office.py").write_text(OFFICE)
    example = Page("docs/guides/approvals.md").example("toml", "agents.office")
    (tmp_path / "agents.toml").write_text(example.replace('"office:', '"guide_office:'))
    (agent,) = load(tmp_path / "agents.toml").agents
    plain = {
        "amount": 499.99,
        "currency": "EUR",
        "day": "2029-12-31",
        "payee": {},
        "notify": ["a@shop.example"],
    }
    changes = [{}, {"amount": 500}, {"day": "2030-01-01"}, {"payee": {"country": "FR"}}, {"notify": ["a@b"]}]
    model = ScriptedModel([call("pay", **plain | change) for change in changes])
    api = await serve(model, agent.tools, middleware=agent.middleware)
    reasons = [each["message"] for each in (await api.say("Pay")).interrupts]
    assert reasons == ["Large", "Far ahead", "Abroad", "Tells outsiders"]
