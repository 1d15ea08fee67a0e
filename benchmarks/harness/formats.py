"""The mock model's words in the formats other than chat completions, as the tests' stand-in providers write them."""

from dataclasses import dataclass
from functools import lru_cache

from benchmarks.harness.client import words
from tests.support.providers import AnthropicMock, GeminiMock, Raw, ResponsesMock


@dataclass(frozen=True)
class Format:
    stand_in: type
    route: str
    history: str
    """The key of a request that holds its messages."""


FORMATS = [
    Format(ResponsesMock, "/v1/responses", "input"),
    Format(AnthropicMock, "/v1/messages", "messages"),
    Format(GeminiMock, "/v1beta/models/{model}", "contents"),
]
_PACKET_END = b"|end of a packet|"


@lru_cache(maxsize=32)
def packets(form: Format, tokens: int) -> list[bytes]:
    """One packet for each word, and a last one with the events that end the answer."""
    steps = [step for word in words(tokens) for step in (word, Raw(_PACKET_END))]
    with form.stand_in() as provider:
        return b"".join(provider.stream(steps, {"model": "mock", "messages": []})).split(_PACKET_END)
