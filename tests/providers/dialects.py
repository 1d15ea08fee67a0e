"""Each wire format that the server speaks directly, with a current model and the stand-in for its service."""

import json
from base64 import b64encode
from dataclasses import dataclass, field

import pytest

from tests.support.providers import (
    AnthropicMock,
    AzureMock,
    Call,
    GeminiMock,
    OpenAIMock,
    ResponsesMock,
    Think,
)

KEY_NAME, KEY = "STAND_IN_KEY", "key-of-the-stand-in"


@dataclass(frozen=True)
class Dialect:
    name: str
    mock: type
    model: str
    options: dict = field(default_factory=dict)
    behind: str | None = None

    def stand_in(self, script=()):
        return self.mock(script, lifelike=True, behind=self.behind, key=KEY)

    def reach(self, url):
        """The settings of an agent that speaks this dialect to that address."""
        return {"model": self.model, "api_base": url, "api_key_env": KEY_NAME, **self.options}


DIALECTS = {
    dialect.name: dialect
    for dialect in [
        # Later OpenAI models take tools on chat completions only with their reasoning turned off.
        Dialect("chat", OpenAIMock, "openai/gpt-5.4", {"api": "chat"}),
        Dialect("responses", ResponsesMock, "openai/gpt-6-luna", {"api": "responses"}),
        Dialect("azure", AzureMock, "azure/gpt-6-luna", {"api": "responses"}),
        Dialect("anthropic", AnthropicMock, "anthropic/claude-sonnet-5-5"),
        Dialect("gemini", GeminiMock, "gemini/gemini-3.8-flash"),
    ]
}
FORMATS = ("chat", "responses", "anthropic", "gemini")
"""Azure differs from Responses only in its address and its key."""


def only(*names):
    return pytest.mark.parametrize("dialect", names, indirect=True)


def signature(tag):
    return b64encode(f"The signature of {tag}.".encode()).decode()


def signed_call(tag, name, **arguments):
    """A turn that thinks and calls. A stand-in sends the signature once, where its service would put it."""
    return [Think(f"About {tag}.", signature(tag)), Call(name, arguments, signature=signature(tag))]


def signed_in(request, *tags):
    """Which of these turns' signatures the request holds, in the request's order."""
    sent = json.dumps(request)
    return sorted((tag for tag in tags if signature(tag) in sent), key=lambda tag: sent.index(signature(tag)))
