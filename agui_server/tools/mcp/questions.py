"""Turns what an MCP server asks of the user into questions for the chat, and their answers into its replies."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self
from urllib.parse import urlsplit

from jsonschema import Draft202012Validator
from mcp import types
from pydantic import TypeAdapter
from referencing import Registry

from agui_server.core.base.call_records import Inquiry, Question
from agui_server.core.base.errors import ToolError
from agui_server.core.base.text import Json, clean, digest, sentences, shorten
from agui_server.core.calls.inquiries import NeedsAnswers

MOST_QUESTIONS = 20
STATE_LENGTH = 200_000
YES, NO, SKIP, DONE = "Yes", "No", "Skip", "Done"
_LIMITS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")
_REQUEST = TypeAdapter[types.ElicitRequestParams](types.ElicitRequestParams)


class _Unfit(Exception):
    """An answer does not fit its field."""


@dataclass
class Replies:
    """What one call brings to the server, from the answers that it has got so far."""

    server: str
    given: dict[str, Json] = field(default_factory=dict)
    """Each `ElicitResult` so far, under its request's `name_of`."""
    owed: dict[str, str] = field(default_factory=dict)
    """Those names, by the key under which the server's last result asked."""
    request_state: str | None = None
    went_on: bool = False
    answered: Inquiry | None = None
    """The questions and answers with which this attempt began."""

    @classmethod
    def of(cls, server: str, inquiry: Inquiry | None) -> Self:
        """Raises `NeedsAnswers` if an answer does not fit, so that the user is asked again."""
        if inquiry is None:
            return cls(server)
        state = inquiry.state
        replies = cls(server, dict(state["given"]), state["owed"], state["requestState"], inquiry.went_on)
        requests = [_REQUEST.validate_python(each) for each in state["requests"]]
        answers = iter(inquiry.answers)
        try:
            given = {name_of(request): _reply(request, answers) for request in requests}
        except _Unfit as unfit:
            raise replies.asking(requests, stopped_with=inquiry.stopped_with, problem=str(unfit)) from None
        return replace(replies, given=replies.given | given, answered=inquiry)

    def starting_over(self, refusal: str) -> NeedsAnswers:
        """The error with which a call ends its attempt, so that a person decides whether it runs from its start."""
        last = self.answered or Inquiry(questions=(), state={"requests": []})
        state = last.state | {"given": self.given, "owed": {}, "requestState": None}
        return NeedsAnswers(replace(last, stopped_with=refusal, went_on=True, refused=True, state=state))

    def asking(
        self,
        requests: Sequence[types.ElicitRequestParams],
        *,
        stopped_with: str | None = None,
        problem: str = "",
    ) -> ToolError:
        """The error with which a call ends its attempt and puts these requests to the user."""
        preface = sentences(problem, f"{self.server} asks:")
        questions = [each for request in requests for each in _questions(request, preface)]
        kept = {"given": self.given, "owed": self.owed, "requestState": self.request_state}
        state = clean(kept | {"requests": list(map(_as_json, requests))})
        if len(questions) > MOST_QUESTIONS or len(json.dumps(state)) > STATE_LENGTH:
            return ToolError(f"The MCP server asked more of the user than {MOST_QUESTIONS} short questions.")
        return NeedsAnswers(
            Inquiry(questions=tuple(questions), stopped_with=stopped_with, went_on=self.went_on, state=state)
        )


def name_of(request: types.ElicitRequestParams) -> str:
    """A name for a request, which is the same when the server asks it again."""
    return digest([request.message, getattr(request, "requested_schema", None)])


def _as_json(request: types.ElicitRequestParams) -> Json:
    return request.model_dump(mode="json", by_alias=True, exclude_none=True, exclude={"meta", "task"})


def _fields(request: types.ElicitRequestParams) -> list[tuple[str, Json, bool]]:
    """Each field's name and schema, and whether it is required."""
    form = request.requested_schema if isinstance(request, types.ElicitRequestFormParams) else {}
    required = form.get("required", ())
    return [(name, schema, name in required) for name, schema in form.get("properties", {}).items()]


def _questions(request: types.ElicitRequestParams, preface: str) -> Iterator[Question]:
    message = clean(f"{preface} {shorten(request.message, 2000)}")
    if isinstance(request, types.ElicitRequestURLParams):
        if urlsplit(url := clean(request.url)).scheme not in ("https", "http"):
            raise ToolError("The MCP server wants the user to open an address that is not a web page's.")
        yield Question(sentences(message, f"Open {url} and come back."), (DONE, NO), url)
        return
    if not (fields := _fields(request)):
        yield Question(message, (YES, NO))
    for name, schema, required in fields:
        label = clean(shorten(str(schema.get("title") or name), 200))
        about = clean(shorten(str(schema.get("description") or ""), 500))
        choices, hint = tuple(clean(list(_choices(schema)))), ""
        if schema.get("type") == "array":
            choices, hint = (), f"Name any of these, with commas between them: {', '.join(choices)}"
        yield Question(sentences(message, label, about, hint), (*choices, *(() if required else (SKIP,))))


def _choices(schema: Json) -> dict[str, Any]:
    """The values that a field offers, by the words that the user sees."""
    if schema.get("type") == "boolean":
        return {YES: True, NO: False}
    listed = schema.get("items", schema)
    if titled := listed.get("oneOf") or listed.get("anyOf"):
        return {str(each.get("title") or each["const"]): each["const"] for each in titled if "const" in each}
    values = listed.get("enum", ())
    return dict(zip(map(str, listed.get("enumNames") or values), values, strict=False))


def _reply(request: types.ElicitRequestParams, answers: Iterator[str]) -> Json:
    if not (fields := _fields(request)):
        answer = next(answers)
        if not _chosen({YES: True, DONE: True, NO: False}, answer):
            return {"action": "decline"}
        return {"action": "accept"} | ({} if request.mode == "url" else {"content": {}})
    given = [(name, schema, required, next(answers).strip()) for name, schema, required in fields]
    content = {
        name: _value(schema, text) for name, schema, required, text in given if required or text != SKIP
    }
    return {"action": "accept", "content": content}


def _value(schema: Json, text: str) -> Any:
    kind, choices = schema.get("type"), _choices(schema)
    value: Any = text
    if kind == "array":
        value = [_chosen(choices, each) for each in ([text] if text in choices else text.split(","))]
    elif choices:
        value = _chosen(choices, text)
    elif kind in ("number", "integer"):
        value = _number(text)
    rules = {key: schema[key] for key in ("type", *_LIMITS) if key in schema}
    if error := next(Draft202012Validator(rules, registry=Registry()).iter_errors(value), None):
        raise _Unfit(f"That did not fit: {shorten(error.message, 200)}")
    return value


def _chosen(choices: Mapping[str, Any], text: str) -> Any:
    if text in choices:
        return choices[text]
    for words, value in choices.items():
        if text.strip().casefold() in (words.casefold(), str(value).casefold()):
            return value
    raise _Unfit(f"{shorten(text, 100)!r} is none of the choices")


def _number(text: str) -> float:
    for kind in (int, float):
        try:
            if math.isfinite(number := kind(text)):
                return number
        except (ValueError, OverflowError):
            continue
    raise _Unfit(f"{shorten(text, 100)!r} is not a number")
