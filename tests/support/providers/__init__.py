"""Local HTTP servers that speak providers' wire formats, and refuse what the provider would refuse.

    with OpenAIMock([Call("pay", {"cents": 5}), ["Pa", "id."]]) as provider:
        agent = Agent("bank", model=provider.model, api_base=provider.url)
        ...
        provider.requests[-1]["messages"]

A script is a list of turns, or a function from a request's body to a turn. A turn is a step or a list of
steps, and a string is a piece of text. Each server runs on threads of its own, so it serves synchronous
tests, asynchronous tests and other processes alike. Leaving the `with` block fails the test if a request
was invalid. A setting that only some models refuse also gets a 400, but is only noted, in `unsupported`.

The rules follow the model that a request names. `out_of_credit`, `rate_limited` and `overflow` are turns that
refuse in the provider's own words. `tests/providers` holds these servers to the official SDKs.
"""

from tests.support.providers.anthropic import AnthropicMock
from tests.support.providers.gemini import GeminiMock
from tests.support.providers.openai import DeepSeekMock, OpenAIMock
from tests.support.providers.responses import AzureMock, GatewayMock, ResponsesMock
from tests.support.providers.script import (
    Call,
    Cite,
    Cut,
    Error,
    Hold,
    Interleaved,
    Phase,
    Ping,
    Raw,
    Refuse,
    Reset,
    Stop,
    Think,
    Usage,
)

__all__ = [
    "AnthropicMock",
    "AzureMock",
    "Call",
    "Cite",
    "Cut",
    "DeepSeekMock",
    "Error",
    "GatewayMock",
    "GeminiMock",
    "Hold",
    "Interleaved",
    "OpenAIMock",
    "Phase",
    "Ping",
    "Raw",
    "Refuse",
    "Reset",
    "ResponsesMock",
    "Stop",
    "Think",
    "Usage",
]
