"""The value types that the tables of `agents.toml` share, and the wording of their validation errors."""

import re
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from agui_server.core.base.errors import suggest


class Table(BaseModel):
    """A TOML table. The docstring under a field is its description in the JSON Schema."""

    model_config = ConfigDict(
        extra="forbid",
        strict=True,
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise ValueError("this must be a table.")
        if unknown := [key for key in data if key not in cls.known()]:
            raise ValueError(" ".join(map(cls.unknown, unknown)))
        return data

    @classmethod
    def known(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def unknown(cls, key: str) -> str:
        return f"unknown key `{key}`. {suggest(key, cls.known())}"


class Imported(Table):
    """An object from Python code."""

    reference: str = Field(alias="import")
    """`module:name`, imported from beside this file."""


PLAIN, TABLE, IMPORTED, LIST = Tag("<plain>"), Tag("<table>"), Tag("<import>"), Tag("<list>")


def shapes(*tags: Tag) -> Discriminator:
    """Choose a union's member by the value's form (plain, list, table or import), so that it gets only one error."""

    def shape(value: Any) -> str:
        if not isinstance(value, dict):
            return LIST.tag if LIST in tags and isinstance(value, list) else PLAIN.tag
        return IMPORTED.tag if IMPORTED in tags and ("import" in value or TABLE not in tags) else TABLE.tag

    return Discriminator(shape)


_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_DURATION = r"^(\d{1,5} ?[smhdw] ?){1,5}$"


def _duration(value: Any) -> timedelta:
    if isinstance(value, str) and re.match(_DURATION, value):
        parts = re.findall(r"(\d+) ?(\w)", value)
        if seconds := sum(int(count) * _SECONDS[unit] for count, unit in parts):
            return timedelta(seconds=seconds)
    raise ValueError('write a time above 0 with its unit, such as "90s", "15m", "1h30m" or "7d".')


def _variable(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise ValueError("give the name of an environment variable. Secrets never stand in the file.")
    return name


Duration = Annotated[
    timedelta, BeforeValidator(_duration), WithJsonSchema({"type": "string", "pattern": _DURATION})
]
Variable = Annotated[str, AfterValidator(_variable)]
Name = Annotated[str, Field(min_length=1)]


def resolve_sqlite_path(url: str, folder: Path) -> str:
    """Make a relative SQLite path relative to `folder`, so that it does not depend on the working directory."""
    match = re.fullmatch(r"(sqlite:///)(?!:memory:)(.+)", url)
    return f"{match[1]}{folder / Path(match[2]).expanduser()}" if match else url


def explain(error: ValidationError) -> str:
    """Name each key at fault, without its value, which may be a secret in the wrong place."""
    tags = {tag.tag for tag in (PLAIN, TABLE, IMPORTED, LIST)}
    problems = []
    for problem in error.errors(include_url=False)[:5]:
        key = ".".join(str(part) for part in problem["loc"] if part not in tags)
        message = "this key is required" if problem["type"] == "missing" else problem["msg"]
        message = message.removeprefix("Value error, ")
        problems.append(f"{key}: {message}".removeprefix(": ") + ("" if message[-1] in ".?" else "."))
    return " ".join(problems)
