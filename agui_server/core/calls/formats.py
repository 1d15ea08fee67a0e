"""`Money` and `Unit`, which say how a number is written for people. They never round it."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pydantic import GetJsonSchemaHandler

from agui_server.core.base.errors import ConfigError
from agui_server.core.base.text import Json

KEYWORD = "x-format"
"""Where a format stands in an argument's JSON Schema. Models are not sent it."""

_CODE = re.compile("[A-Za-z]{3}")
_NUMBER = re.compile(r"-?[0-9]{1,60}(\.[0-9]{1,60})?([eE][+-]?[0-9]{1,2})?")
_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}
_DECIMALS = {
    code: decimals
    for decimals, codes in {
        0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
        3: "BHD IQD JOD KWD LYD OMR TND",
        4: "CLF UYW",
    }.items()
    for code in codes.split()
}
"""The currencies of ISO 4217 that do not have two decimals."""


@dataclass(frozen=True)
class Money:
    """Shows a parameter as an amount: `Annotated[Decimal, Money("USD")]` makes 84.2 read "$84.20".

    Args:
        currency: An ISO 4217 code.
        currency_from: Instead, the name of the argument beside it that holds the code.
        minor_units: The number counts the currency's smallest unit, such as cents.
    """

    currency: str | None = None
    currency_from: str | None = None
    minor_units: bool = False

    def __post_init__(self) -> None:
        if (self.currency is None) == (self.currency_from is None):
            raise ConfigError('Money takes either a currency, as in Money("USD"), or `currency_from`.')
        if self.currency is not None and not _CODE.fullmatch(str(self.currency)):
            raise ConfigError(f'Money takes a code of three letters, such as "USD", not {self.currency!r}.')

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> Json:
        given = {
            "currency": self.currency,
            "currencyFrom": self.currency_from,
            "minorUnits": self.minor_units,
        }
        return handler(schema) | {KEYWORD: {key: value for key, value in given.items() if value}}


@dataclass(frozen=True)
class Unit:
    """Shows a parameter with its unit: `Annotated[float, Unit("kg")]` makes 2.5 read "2.5 kg"."""

    name: str

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> Json:
        return handler(schema) | {KEYWORD: {"unit": self.name}}


def formatted(value: Any, wanted: Any, beside: Json) -> str | None:
    """A number in the `wanted` format, or None if that does not apply. `beside` is the object that holds it."""
    if not (isinstance(wanted, dict) and type(value) in (int, float, str) and _NUMBER.fullmatch(str(value))):
        return None
    number = Decimal(str(value))
    if "unit" in wanted:
        return f"{number:,f} {wanted['unit']}"
    code = wanted.get("currency") or beside.get(str(wanted.get("currencyFrom")))
    if not (isinstance(code, str) and _CODE.fullmatch(code)):
        return None
    code = code.upper()
    decimals = _DECIMALS.get(code, 2)
    # Arithmetic on a Decimal rounds to 28 digits, so the point is moved in its text.
    size = Decimal(f"{number.copy_abs():f}e-{decimals if wanted.get('minorUnits') else 0}")
    whole, _, fraction = f"{size:,f}".partition(".")
    digits = f"{whole}.{fraction.rstrip('0').ljust(decimals, '0')}".removesuffix(".")
    return f"{'-' if number < 0 else ''}{_SYMBOLS.get(code, f'{code} ')}{digits}"


def without_formats(schema: Any) -> Any:
    if isinstance(schema, list):
        return [without_formats(item) for item in schema]
    if isinstance(schema, dict):
        return {key: without_formats(value) for key, value in schema.items() if key != KEYWORD}
    return schema
