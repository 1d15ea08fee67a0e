"""A mock provider with a model that is built to reach it."""

from contextlib import AsyncExitStack
from dataclasses import dataclass, field

import pytest

from agui_server.core.agent import Agent
from agui_server.core.base.errors import ModelError
from agui_server.core.calls.tool import ToolSpec
from agui_server.core.responders.model import (
    AssistantMessage,
    CallArgs,
    CallStart,
    Finish,
    ModelCall,
    ModelRequest,
    Reasoning,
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
PAY = ToolSpec("pay", "Pay someone.", {"type": "object", "properties": {"cents": {"type": "integer"}}})
NOW = ToolSpec("now", "", {"type": "object", "properties": {}})
HELLO = UserMessage("Hello")


def only(*paths):
    return pytest.mark.parametrize("wire", paths, indirect=True)


openai_format = only("direct", "litellm")


@dataclass
class Answer:
    text: str = ""
    reasoning: str = ""
    calls: list = field(default_factory=list)
    finish: Finish | None = None
    error: ModelError | None = None

    def as_history(self):
        """What the runtime would send next: the message under ids of our own, and a result for each call."""
        calls = [ModelCall(f"ours_{index}", *call) for index, call in enumerate(self.calls)]
        results = [ToolResult(call.id, call.name, "done") for call in calls]
        return [AssistantMessage(self.text, calls, self.finish.replay), *results]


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
                case CallStart(index, name):
                    assert index == len(answer.calls)
                    answer.calls.append((name, ""))
                case CallArgs(index, text):
                    answer.calls[index] = (answer.calls[index][0], answer.calls[index][1] + text)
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

    async def ask(self, *turns, history=(HELLO,), tools=(PAY, NOW), force_tool=None, **options):
        if turns:
            self.provider.play(turns)
        request = ModelRequest("Be brief.", history, tools, force_tool)
        return await collect(await self.model(**options), request)
