"""A mock provider with a model that is built to reach it."""

import json
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace

import pytest

from agui_server.core.agent import Agent
from agui_server.core.base.errors import ModelError
from agui_server.core.calls.tool import ToolSpec
from agui_server.core.responders.model import (
    AssistantMessage,
    CallArgs,
    CallStart,
    Citation,
    Finish,
    ModelCall,
    ModelRequest,
    Reasoning,
    Retraction,
    Text,
    ToolResult,
    UserMessage,
)
from agui_server.models import build_model
from tests.support.providers import AnthropicMock, DeepSeekMock, GeminiMock, OpenAIMock, ResponsesMock

PATHS = {
    "direct": OpenAIMock,
    "litellm": OpenAIMock,
    "anthropic": AnthropicMock,
    "gemini": GeminiMock,
    "responses": ResponsesMock,
}
OTHERS = {
    "deepseek": DeepSeekMock,
    "anthropic by litellm": AnthropicMock,
    "gemini by litellm": GeminiMock,
    "responses by litellm": ResponsesMock,
}
"""Paths that only the tests which name them take."""
CURRENT = {
    "direct": "openai/gpt-4.1",
    "litellm": "openai/gpt-4.1",
    "responses": "openai/responses/gpt-6-luna",
    "anthropic": "anthropic/claude-sonnet-5-5",
    "gemini": "gemini/gemini-3.8-flash",
}
"""For each path, a model that the catalog lists."""
PAY = ToolSpec("pay", "Pay someone.", {"type": "object", "properties": {"cents": {"type": "integer"}}})
NOW = ToolSpec("now", "", {"type": "object", "properties": {}})
HELLO = UserMessage("Hello")


def only(*paths):
    return pytest.mark.parametrize("wire", paths, indirect=True)


openai_format = only("direct", "litellm")
direct_paths = only("direct", "anthropic", "gemini", "responses")


@dataclass
class Answer:
    text: str = ""
    reasoning: str = ""
    calls: list = field(default_factory=list)
    citations: list = field(default_factory=list)
    finish: Finish | None = None
    error: ModelError | None = None

    def as_history(self):
        """What the runtime would send next: the message under ids of our own, and a result for each call."""
        calls = [ModelCall(f"ours_{index}", *call) for index, call in enumerate(self.calls)]
        results = [ToolResult(call.id, call.name, "done") for call in calls]
        return [AssistantMessage(self.text, calls, self.finish.replay), *results]


def turn(*calls, text="", result="done"):
    """An answer that no provider has signed, with a result for each call."""
    calls = [ModelCall(*call) for call in calls]
    return [AssistantMessage(text, calls), *(ToolResult(call.id, call.name, result) for call in calls)]


def stored(answer):
    """The answer as it comes back from a database."""
    message, *results = answer.as_history()
    replay = json.loads(json.dumps(message.replay, sort_keys=True))
    return [AssistantMessage(message.text, message.calls, replay), *results]


async def collect(model, request):
    """Read an answer, and hold its deltas to the rules of the `Model` seam."""
    answer = Answer()
    try:
        async for delta in model.stream(request):
            assert answer.finish is None
            if isinstance(delta, Text | Reasoning | CallArgs):
                assert delta.text.encode()
                assert "\x00" not in delta.text
            match delta:
                case Text(text):
                    answer.text += text
                case Reasoning(text):
                    answer.reasoning += text
                case Retraction():
                    answer.text = ""
                case CallStart(index, name):
                    assert index == len(answer.calls)
                    answer.calls.append((name, ""))
                case CallArgs(index, text):
                    answer.calls[index] = (answer.calls[index][0], answer.calls[index][1] + text)
                case Citation(url, title):
                    answer.citations.append((url, title))
                case Finish():
                    answer.finish = delta
    except ModelError as error:
        answer.error = error
    assert (answer.finish is None) != (answer.error is None)
    return answer


class Wire(AsyncExitStack):
    def __init__(self, path):
        super().__init__()
        self.path = path
        self.provider = self.enter_context((PATHS | OTHERS)[path]())

    def agent(self, **options):
        reach = {"model": self.provider.model, "api_base": self.provider.url}
        return Agent("agent", **{**reach, "via_litellm": self.path.endswith("litellm"), **options})

    async def model(self, **options):
        model = build_model(self.agent(**options))
        await model.start()
        self.push_async_callback(model.aclose)
        return model

    @property
    def sent(self):
        """The last request, as text."""
        return json.dumps(self.provider.requests[-1])

    async def ask(self, *turns, history=(HELLO,), tools=(PAY, NOW), force_tool=None, request=None, **options):
        """`request` holds other fields of the `ModelRequest`, and `options` those of the agent."""
        if turns:
            self.provider.play(turns)
        request = replace(ModelRequest("Be brief.", history, tools, force_tool), **request or {})
        return await collect(await self.model(**options), request)
