"""Random signatures, rules and calls. The oracle shares no code with the rules: it reads the Python values that the
tool's function really gets, where the rules read JSON and a schema."""

import inspect
import operator
import random
import re
from collections import Counter
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Annotated, Any, Literal
from uuid import UUID

import pytest
from pydantic import AfterValidator, BaseModel, Field

from agui_server import Approval, Ask, ConfigError, ToolCall, tool

NO, DOUBT, YES = 0, 1, 2


class Currency(Enum):
    EUR = "EUR"
    USD = "USD"

    @classmethod
    def _missing_(cls, value):
        return cls.__members__.get(str(value).upper())


class Line(BaseModel):
    amount: Decimal = Decimal(5000)
    currency: Currency = Currency.EUR
    tags: list[str] = []


ID = UUID("0a1b2c3d-0000-4000-8000-00000000abcd")
NOON = datetime(2027, 1, 5, 12, tzinfo=UTC)
NUMBERS = [0, 1, 100, 5000, 0.1, 100.0, 100.5, 2**53, 2**53 + 1, Decimal("100.00000000000000000001")]
TEXTS = ["EUR", "USD", "ann@corp.example", "bo@else.example", "5000", ""]
DAYS = [date(2027, 1, 5), date(2027, 1, 6)]
TIMES = [
    NOON,
    NOON.astimezone(timezone(timedelta(hours=2))),
    NOON.replace(tzinfo=None),
    NOON.replace(hour=13),
]
DECIMALS = [100, 5000, 0.1, "5000.00", "5e3", "100.00000000000000000001", "99.99999999999999999999", "-0"]
LINES = [{}, {"amount": "100.0", "currency": "usd"}, {"amount": 101, "tags": ["EUR", "5000"]}]
# A hint, what a model may send for it, and the values that its developer would put in a rule.
KINDS = [
    (int, [0, 1, 100, "101", 5000.0, 2**53 + 1], NUMBERS),
    (Annotated[int, Field(le=100)], [0, 1, 100], NUMBERS),
    (float, [0.1, 100, 100.5, "5000"], NUMBERS),
    (Decimal, DECIMALS, NUMBERS),
    (Decimal | None, [*DECIMALS, None], [*NUMBERS, None]),
    (bool, [True, False, "yes", 0], [True, False]),
    (str, TEXTS, TEXTS),
    (Annotated[str, AfterValidator(str.upper)], ["eur", "usd", "5000"], TEXTS),
    (int | str, [100, "5000", "EUR"], NUMBERS + TEXTS),
    (Literal[1, "EUR"], [1, "EUR"], [1, "EUR"]),
    (Currency, ["EUR", "usd"], list(Currency)),
    (date, ["2027-01-05", "2027-01-06T00:00:00"], DAYS),
    (datetime, [each.isoformat() for each in TIMES], TIMES),
    (UUID, [str(ID), ID.hex.upper(), str(UUID(int=1))], [ID, UUID(int=1)]),
    (list[str], [[], TEXTS[:1], TEXTS[2:4]], TEXTS),
    (set[Decimal], [[], DECIMALS[:2], DECIMALS[3:]], NUMBERS),
    (Line, LINES, NUMBERS + TEXTS),
    (list[Line] | None, [None, [], LINES[:1], LINES], NUMBERS + TEXTS),
    (dict[str, int], [{}, {"amount": 5000}, {"amount": 1, "tags": 0}], NUMBERS),
    (Any, [None, True, 1, "5000", [1, "EUR"], {"amount": "100"}], [*NUMBERS, *TEXTS, True, None]),
]
BOUNDS = {
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
}


def random_condition(rng, values, depth=3):
    def inner():
        return random_condition(rng, values, depth - 1)

    def value():
        return rng.choice(values if rng.random() < 0.9 else [True, 1, None, "EUR"])

    ordered = [each for each in values if type(each) in (int, float, Decimal, date, datetime)] or NUMBERS
    leaves = [
        lambda: {"const": value()},
        lambda: {"enum": [value(), value()]},
        lambda: {rng.choice(list(BOUNDS)): rng.choice(ordered)},
        lambda: {"pattern": rng.choice(["^E", r"@corp\.example$"])},
        lambda: {rng.choice(["minLength", "maxLength", "minItems", "maxItems"]): rng.randrange(4)},
    ]
    branches = [
        lambda: {"not": inner()},
        lambda: {rng.choice(["anyOf", "allOf"]): [inner(), inner()]},
        lambda: {rng.choice(["contains", "items"]): inner()},
        lambda: {"properties": {rng.choice(list(Line.model_fields)): inner()}},
        lambda: inner() | inner(),
    ]
    return rng.choice(leaves + branches if depth else leaves)()


def kind_and_value(value):
    if isinstance(value, Enum):
        return kind_and_value(value.value)
    if type(value) in (int, float, Decimal):
        return "number", Fraction(str(value))
    if isinstance(value, datetime):
        return ("moment" if value.tzinfo else "local time"), value
    return type(value).__name__, dict(value) if isinstance(value, BaseModel) else value


def oracle(condition, received):
    return min(verdict(keyword, operand, received) for keyword, operand in condition.items())


def verdict(keyword, operand, received):
    kind, value = kind_and_value(received)
    other_kind, other = kind_and_value(operand)
    inside = {
        "enum": lambda: max(verdict("const", each, received) for each in operand),
        "not": lambda: YES - oracle(operand, received),
        "anyOf": lambda: max(oracle(each, received) for each in operand),
        "allOf": lambda: min(oracle(each, received) for each in operand),
    }
    if isinstance(value, list | set):
        inside["contains"] = lambda: max((oracle(operand, each) for each in value), default=NO)
        inside["items"] = lambda: min((oracle(operand, each) for each in value), default=YES)
        inside["minItems"] = lambda: YES * (len(value) >= operand)
        inside["maxItems"] = lambda: YES * (len(value) <= operand)
    if isinstance(value, dict):
        inside["properties"] = lambda: min(
            oracle(each, value[name]) if name in value else DOUBT for name, each in operand.items()
        )
    if kind == "str":
        inside["pattern"] = lambda: YES * bool(re.search(operand, value))
        inside["minLength"] = lambda: YES * (len(value) >= operand)
        inside["maxLength"] = lambda: YES * (len(value) <= operand)
    if operand is None or kind == other_kind:
        inside["const"] = lambda: YES * (value == other)
    if kind == other_kind and keyword in BOUNDS:
        return YES * BOUNDS[keyword](value, other)
    return inside.get(keyword, lambda: DOUBT)()


def random_tool(rng):
    """A tool that returns what it gets, with each parameter's name in the schema and its kind."""

    async def act(**received):
        return received

    parameters, kinds = [], {}
    for name in ("a", "b"):
        hint, sent, _ = kind = rng.choice(KINDS)
        key, default = rng.choice([name, name.upper()]), rng.choice([..., sent[0]])
        annotation = Annotated[hint, Field(default, alias=key)]
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation))
        kinds[key] = (*kind, default is not ...)
    act.__signature__ = inspect.Signature(parameters)
    return tool(act), kinds


def is_written_as_text(value):
    """A date, a time or a UUID is text in JSON, so the rules can judge more of it than the oracle does."""
    return isinstance(value, date | UUID)


@pytest.mark.parametrize("seed", range(3))
async def test_no_call_runs_unasked_while_its_rule_matches_or_cannot_be_judged(seed):
    rng, seen = random.Random(seed), Counter()
    for _ in range(40):
        act, kinds = random_tool(rng)
        for _ in range(25):
            when = {
                key: random_condition(rng, kinds[key][2])
                for key in rng.sample(list(kinds), rng.choice([1, 1, 2]))
            }
            rule, refusal = Approval("act", when=when), ""
            try:
                rule.check([act])
            except ConfigError as error:
                refusal = error.message
            for _ in range(4):
                sent = {
                    key: rng.choice(each[1])
                    for key, each in kinds.items()
                    if not each[3] or rng.random() < 0.7
                }
                args = act.validate(sent)
                got = await act.run(args, None)
                answers = {key: oracle(condition, got[key.lower()]) for key, condition in when.items()}
                asks = isinstance(await rule.review(ToolCall("c", "act", args, act.parameters), None), Ask)
                expected, case = min(answers.values()), (when, got)
                if expected == YES:
                    assert asks, case
                elif not any(is_written_as_text(got[key.lower()]) for key in when) or not re.search(
                    "pattern|Length", str(when)
                ):
                    assert asks or expected == NO, case
                if unreachable := re.match(r"`when\.(\w)` can match no call", refusal):
                    assert answers[unreachable[1]] != YES, case
                seen[expected, asks] += 1
    # A rule that always asked would pass the checks above.
    assert min(seen[YES, True], seen[DOUBT, True], seen[NO, False]) > 300
    assert seen[NO, True] < seen[NO, False] / 20
