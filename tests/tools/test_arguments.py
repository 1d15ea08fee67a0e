from __future__ import annotations

import json
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Annotated, Literal
from uuid import UUID, uuid4

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, field_serializer

from agui_server.core.base.errors import InvalidArguments
from agui_server.tools import tool


class Speed(Enum):
    SLOW = "slow"
    FAST = "fast"


class Line(BaseModel):
    cents: int
    weight: float = 1


@dataclass
class Address:
    street: str
    tags: list[str] = field(default_factory=list)


@tool
def pay(cents: int, rate: float = 1, lines: list[Line] | None = None):
    return cents, rate, lines


def test_numbers_sent_as_text_are_shown_as_numbers_with_the_defaults():
    assert pay.validate({"cents": "60000"}) == {"cents": 60000, "rate": 1.0, "lines": None}


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ({}, "cents: Field required"),
        ({"cents": 1.5}, "cents: "),
        ({"cents": True}, "cents: Input should be a number, not a boolean"),
        ({"cents": 1, "rate": False}, "rate: Input should be a number"),
        ({"cents": 1, "lines": [{"cents": True}]}, "lines.0.cents: Input should be a number"),
        ({"cents": float("nan")}, "cents: "),
        ({"cents": 1, "rate": float("nan")}, "rate: Input should be a finite number"),
        ({"cents": 1, "rate": "NaN"}, "rate: Input should be a finite number"),
        ({"cents": 1, "lines": [{"cents": 1, "weight": "-inf"}]}, "lines.0.weight: Input should be a finite"),
        ({"cents": 1, "cnets": 2}, "cnets: Extra inputs"),
        ({"cents": 1, "lines": [{"cents": 1, "wieght": 2}]}, "lines.0.wieght: Extra inputs"),
        ([1], "Input should be an object"),
    ],
)
def test_bad_arguments_are_refused_by_name(args, cause):
    with pytest.raises(InvalidArguments, match=cause):
        pay.validate(args)


async def test_the_function_gets_typed_values(ctx):
    @tool
    def ship(to: Address, speed: Speed, day: date, price: Decimal, size: tuple[int, int], /):
        return to, speed, day, price, size

    args = {"to": {"street": "Main"}, "speed": "fast", "day": "2030-01-02", "price": 1.1, "size": [1, "2"]}
    shown = ship.validate(args)
    assert shown == args | {"to": {"street": "Main", "tags": []}, "price": "1.1", "size": [1, 2]}
    assert await ship.run(shown, ctx) == (
        Address("Main"),
        Speed.FAST,
        date(2030, 1, 2),
        Decimal("1.1"),
        (1, 2),
    )


async def test_a_default_factory_runs_once_and_its_value_is_shown(ctx):
    class Order(BaseModel):
        id: UUID = Field(default_factory=uuid4)

    @tool
    def order(order: Order, key: Annotated[UUID, Field(default_factory=uuid4)]):
        return {"order": {"id": str(order.id)}, "key": str(key)}

    shown = order.validate({"order": {}})
    assert order.validate(shown) == shown
    assert await order.run(shown, ctx) == shown


async def test_aliases_are_shown_as_the_schema_names_them(ctx):
    class Leg(BaseModel):
        to_account: str = Field(validation_alias="to", serialization_alias="destination")

    @tool
    def move(from_: Annotated[str, Field(alias="from")], leg: Leg, n: int = Field(2, alias="times")):
        return from_, leg.to_account, n

    shown = move.validate({"from": "a", "leg": {"to": "b"}})
    assert shown == {"from": "a", "leg": {"to": "b"}, "times": 2}
    jsonschema.validate(shown, move.parameters)
    assert await move.run(shown, ctx) == ("a", "b", 2)


async def test_a_serializer_hides_nothing_from_the_approver(ctx):
    class Card(BaseModel):
        number: str
        cents: int = Field(0, exclude=True)
        pin: SecretStr

        @field_serializer("number")
        def mask(self, number):
            return "****"

    @tool
    def charge(card: Card):
        return {"number": card.number, "cents": card.cents, "pin": card.pin.get_secret_value()}

    card = {"number": "4242", "cents": 900, "pin": "1"}
    assert charge.validate({"card": card}) == {"card": card}
    assert await charge.run({"card": card}, ctx) == card


async def test_a_normalising_validator_shows_its_result(ctx):
    @tool
    def buy(code: Annotated[str, AfterValidator(str.upper)] = "eur"):
        return code

    assert buy.validate({}) == {"code": "EUR"}
    assert await buy.run(buy.validate({"code": "usd"}), ctx) == "USD"


def test_a_validator_that_would_change_the_approved_value_again_is_refused():
    @tool
    def buy(amount: Annotated[int, AfterValidator(lambda dollars: dollars * 100)]): ...

    with pytest.raises(InvalidArguments, match=r"twice gives another result \(amount\)"):
        buy.validate({"amount": 5})


def test_a_crashing_validator_refuses_the_call():
    @tool
    def buy(code: Annotated[str, AfterValidator(lambda code: {}[code])]): ...

    with pytest.raises(InvalidArguments, match="KeyError"):
        buy.validate({"code": "x"})


def test_a_set_is_shown_in_one_order():
    @tool
    def label(tags: set[str]): ...

    assert label.validate({"tags": list("hgfedcbaa")}) == {"tags": list("abcdefgh")}


async def test_none_as_a_default_needs_no_optional_hint(ctx):
    class Memo(BaseModel):
        text: str = None

    @tool
    def note(
        memo: Memo,
        title: str = None,  # noqa: RUF013
        size: Annotated[int, Field(gt=0, alias="n")] = None,  # noqa: RUF013
        tag: str = Field(None, description="A label."),
    ):
        return memo.text, title, size, tag

    assert await note.run(note.validate({"memo": {}}), ctx) == (None, None, None, None)
    assert note.validate({"memo": {}, "n": "3"})["n"] == 3
    assert note.parameters["properties"]["tag"]["description"] == "A label."
    with pytest.raises(InvalidArguments, match="greater than 0"):
        note.validate({"memo": {}, "n": 0})


def test_models_that_are_strict_or_open_keep_their_rules():
    class Event(BaseModel):
        model_config = ConfigDict(strict=True, extra="allow")
        day: date

    @tool
    def log(event: Event): ...

    args = {"event": {"day": "2030-01-02", "more": 1}}
    assert log.validate(args) == args
    with pytest.raises(InvalidArguments, match="other: Extra"):
        log.validate(args | {"other": 1})


def test_parameters_may_have_names_that_pydantic_reserves():
    @tool
    def query(schema: str, json: bool, model_config: int, _page: int = 1): ...

    args = {"schema": "a", "json": True, "model_config": 1, "_page": 2}
    assert query.validate(args) == args


plain = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
plain |= st.sampled_from(["1", "1e3", "nan", "true", "a", "\ud800", "\x00"])


@tool
def anything(a: int = 0, b: float | str = 0, c: bool = False, d: Literal["a", 1] = 1, e: dict | None = None):
    return {"a": a, "b": b, "c": c, "d": d, "e": e}


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    st.dictionaries(st.sampled_from("abcde"), plain | st.dictionaries(st.text(max_size=2), plain), max_size=2)
)
async def test_whatever_is_accepted_runs_exactly_as_shown(args):
    try:
        shown = anything.validate(args)
    except InvalidArguments:
        return
    stored = json.dumps(shown, allow_nan=False)
    assert json.dumps(anything.validate(json.loads(stored))) == stored
    assert json.dumps(await anything.run(json.loads(stored), None)) == stored
