"""What a provider's format must supply. Connections, deadlines, retries and fallbacks are shared."""

import re
from collections.abc import Collection, Mapping
from typing import Any, ClassVar

from agui_server.core.base.text import Json
from agui_server.models.answer import Answer
from agui_server.models.prompt import Prompt
from agui_server.models.settings import Settings
from agui_server.models.target import Target


class Dialect:
    optional: ClassVar[Mapping[str, str]]
    """The parts that a request can do without, each with a pattern for the refusals that name it."""
    parsed_arguments: ClassVar[re.Pattern[bytes]] = re.compile(rb'"arguments"\s*:\s*\{')
    """Finds a call's arguments that come as an object. Such an event is parsed without rounding its numbers."""

    def __init__(self, target: Target, settings: Settings) -> None:
        self.target = target
        self.settings = settings

    def new_answer(self, prompt: Prompt) -> Answer:
        """What reads the stream that answers this prompt."""
        raise NotImplementedError

    def url(self) -> str:
        raise NotImplementedError

    def headers(self) -> dict[str, str]:
        raise NotImplementedError

    def body(self, prompt: Prompt) -> Json:
        """The request, without the parts that `prompt.without` names."""
        raise NotImplementedError

    def events_of(self, whole: Any) -> list[Json]:
        """The events that amount to an answer from a server that does not stream. Empty if it is no answer."""
        raise NotImplementedError


def present(fields: Json, without: Collection[str] = ()) -> Json:
    """The fields that have a value and have not been refused."""
    return {
        name: value
        for name, value in fields.items()
        if value not in (None, "", [], {}) and name not in without
    }
