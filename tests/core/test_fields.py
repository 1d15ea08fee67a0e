"""Arguments as people read them: whole, exact, and in their words."""

from decimal import Decimal
from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from agui_server import ConfigError, Money, Unit, tool
from agui_server.core.base.errors import InvalidArguments
from agui_server.core.calls.fates import fate_of
from agui_server.core.calls.fields import changes_of, fields_of
from agui_server.core.calls.formats import formatted

USD = {"currency": "USD"}


class Line(BaseModel):
    what: str
    price: Annotated[int, Money(currency_from="currency", minor_units=True)]
    currency: str = "EUR"


@tool
def order(
    total: Annotated[Decimal, Money("USD"), Field(title="To pay", gt=0)],
    lines: list[Line] = [],  # noqa: B006
    weight: Annotated[float, Unit("kg")] | None = None,
    ship_by: Literal["air", "sea"] = "sea",
):
    """Order goods."""


def read(args, parameters=order.parameters, files=None):
    return [(each["label"], each["text"]) for each in fields_of(args, parameters, files or {})]


@pytest.mark.parametrize(
    ("value", "wanted", "text"),
    [
        (84.2, USD, "$84.20"),
        (84.205, USD, "$84.205"),
        (-1234567, USD, "-$1,234,567.00"),
        (1e-07, USD, "$0.0000001"),
        (
            "1.234567890123456789012345678901234",
            {"currency": "chf"},
            "CHF 1.234567890123456789012345678901234",
        ),
        (7500, USD | {"minorUnits": True}, "$75.00"),
        (7500, {"currency": "JPY", "minorUnits": True}, "JPY 7,500"),
        (7500, {"currency": "KWD", "minorUnits": True}, "KWD 7.500"),
        (2.5, {"unit": "kg"}, "2.5 kg"),
        (5, {"currencyFrom": "missing"}, None),
        (True, USD, None),
        ("5 or so", USD, None),
        ("1e999999999", USD, None),
        (5, "money", None),
    ],
)
def test_a_number_is_formatted_exactly_or_not_at_all(value, wanted, text):
    assert formatted(value, wanted, {}) == text


@given(st.integers(-(10**45), 10**45), st.integers(0, 40), st.booleans())
def test_an_amount_reads_back_as_the_number_that_will_run(digits, places, minor):
    value = Decimal(f"{digits}e-{places}")
    text = formatted(str(value), USD | {"minorUnits": minor}, {})
    assert Decimal(text.replace("$", "").replace(",", "") + ("e2" if minor else "")) == value


def test_titles_and_formats_reach_nested_and_optional_values():
    args = {"total": "84.2", "lines": [{"what": "Desk", "price": 8000}], "weight": 2.5}
    assert read(order.validate(args)) == [
        ("To pay", "$84.20"),
        ("Lines › 1 › What", "Desk"),
        ("Lines › 1 › Price", "€80.00"),
        ("Lines › 1 › Currency", "EUR"),
        ("Weight", "2.5 kg"),
        ("Ship by", "sea"),
    ]


def test_nothing_in_a_value_or_a_label_can_hide():
    twins = {"properties": {"a": {"title": "To"}, "b": {"title": "To"}}}
    args = {"a": "x\u202ey\u3164é", "b": " 5", "c": "", "d": None, "e": 0, "f": "att_1", "g": "att_2"}
    assert read(args, twins, {"att_1": "may.pdf"}) == [
        ("To (a)", "x⟨U+202E⟩y⟨U+3164⟩é"),
        ("To (b)", "“ 5”"),
        ("C", "Empty"),
        ("D", "None"),
        ("E", "0"),
        ("F", "may.pdf"),
        ("G", "att_2"),
    ]
    ((_, many),) = read({"ids": list(range(1000))})
    assert many.split()[-2] == "999"


def test_an_edit_lists_only_what_it_changed():
    changes = changes_of(
        {"total": 5, "ship_by": "sea"}, {"total": 50, "ship_by": "sea", "weight": 1}, order.parameters, {}
    )
    assert changes == [
        {"label": "To pay", "before": "$5.00", "after": "$50.00"},
        {"label": "Weight", "after": "1 kg"},
    ]


def test_a_format_is_kept_from_the_model_and_does_not_void_an_open_approval():
    def plain(amount: float): ...

    def styled(amount: Annotated[float, Money("USD")]): ...

    assert tool(styled).spec.parameters == tool(plain).parameters
    assert tool(styled).signature == tool(plain).signature


@pytest.mark.parametrize("options", [{}, {"currency": "$"}, {"currency": "USD", "currency_from": "code"}])
def test_money_needs_one_currency(options):
    with pytest.raises(ConfigError, match="Money takes"):
        Money(**options)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ({}, "To pay is needed."),
        ({"total": 0}, "To pay must be more than 0."),
        ({"total": "x", "ship_by": "car"}, "To pay must be a number. Ship by must be 'air' or 'sea'."),
        (
            {"total": 1, "lines": [{"what": "Desk", "price": 1.5}]},
            "Lines › 1 › Price must be a whole number.",
        ),
    ],
)
def test_what_is_wrong_is_said_in_plain_words(args, words):
    with pytest.raises(InvalidArguments) as refused:
        order.validate(args)
    assert refused.value.plainly == words


@pytest.mark.parametrize(
    ("state", "effect", "fate"),
    [
        ("awaiting", "none", "waiting"),
        ("started", "maybe", "running"),
        ("succeeded", "done", "done"),
        ("failed", "done", "done"),
        ("failed", "none", "failed"),
        ("failed", "maybe", "may_have_run"),
        ("succeeded", "maybe", "may_have_run"),
        ("unknown", "maybe", "may_have_run"),
        ("denied", "none", "declined"),
        ("cancelled", "none", "declined"),
        ("expired", "none", "expired"),
    ],
)
def test_a_fate_follows_what_happened_in_the_world(state, effect, fate):
    assert fate_of(state, effect) == fate
