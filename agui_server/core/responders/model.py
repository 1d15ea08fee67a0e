"""The interface of a language model: the request that it gets, and the deltas that it streams back."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ag_ui.core import TokenUsage

from agui_server.core.base.text import Json
from agui_server.core.calls.tool import ToolSpec
from agui_server.core.content.attachments import Media as Media


@dataclass(frozen=True, slots=True)
class UserMessage:
    text: str
    media: Sequence[Media] = ()
    private: bool = False
    """It quotes the result of a private tool that ran in the background."""


@dataclass(frozen=True, slots=True)
class ModelCall:
    """A call in the history. `id` is ours; `arguments` is the model's text, which may not parse."""

    id: str
    name: str
    arguments: str


@dataclass(frozen=True, slots=True)
class AssistantMessage:
    text: str
    calls: Sequence[ModelCall] = ()
    replay: Json | None = None
    """What `Finish.replay` held when the model wrote this message."""


@dataclass(frozen=True, slots=True)
class ToolResult:
    call_id: str
    name: str
    text: str
    private: bool = False
    media: Sequence[Media] = ()
    """The pictures and other files that the tool returned."""


ModelMessage = UserMessage | AssistantMessage | ToolResult


@dataclass(frozen=True, slots=True)
class GrowingPrompt:
    """What `ModelRequest.append_only` needs."""

    instructions: str
    """Without the date, the application's context and the state."""
    briefings: Sequence[str]
    """What changed of those before each assistant message, and last before the answer to come. Most are empty."""


@dataclass(frozen=True, slots=True)
class ModelRequest:
    """In `messages`, each assistant message is followed directly by one result for each call, in order."""

    instructions: str
    """The agent's own, followed by the date, the application's context and the state as they are now."""
    messages: Sequence[ModelMessage]
    tools: Sequence[ToolSpec] = ()
    force_tool: str | None = None
    quotes_private: bool = False
    """Private results are quoted in its other text, as they are in a request for a summary."""
    output_schema: Json | None = None
    """The JSON Schema that a final answer must fit. The instructions say so too, and the answer is checked."""
    cache_key: str | None = None
    """The same for every request of one thread. It reveals nothing about the thread or its user."""
    growing: GrowingPrompt | None = field(default=None, repr=False)

    def append_only(self) -> "ModelRequest":
        """The same request, in a form that repeats the thread's last request and only adds to its end.

        Its instructions stay fixed, and what changes comes as extra user messages. Providers can cache such a
        prompt, and some accept their signed reasoning back in no other.
        """
        if self.growing is None:
            return self
        briefings = iter(self.growing.briefings)
        messages: list[ModelMessage] = []
        for message in (*self.messages, None):
            if (message is None or isinstance(message, AssistantMessage)) and (text := next(briefings, "")):
                # A person's words stay last, so that the model answers them and not the briefing.
                spoke_last = bool(messages) and isinstance(messages[-1], UserMessage)
                messages.insert(len(messages) - spoke_last, UserMessage(text))
            if message is not None:
                messages.append(message)
        return replace(self, instructions=self.growing.instructions, messages=messages, growing=None)

    @property
    def private(self) -> bool:
        """Whether it holds what only the model may read."""
        return self.quotes_private or any(
            isinstance(m, ToolResult | UserMessage) and m.private for m in self.messages
        )


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class Reasoning:
    text: str


@dataclass(frozen=True, slots=True)
class Retraction:
    """Takes back the text so far, which has turned out not to be the answer. It must come before any call."""


@dataclass(frozen=True, slots=True)
class CallStart:
    """Opens a call. Calls count from 0, in the order in which they open."""

    index: int
    name: str


@dataclass(frozen=True, slots=True)
class CallArgs:
    index: int
    text: str


@dataclass(frozen=True, slots=True)
class Citation:
    """A source of the answer's text."""

    url: str
    title: str | None = None


@dataclass(frozen=True, slots=True)
class Finish:
    """The last delta of every complete answer. A stream that ends without one was cut."""

    reason: Literal["stop", "length", "filtered"] = "stop"
    usage: TokenUsage | None = None
    cost: float | None = None
    """US dollars, where the price is known."""
    replay: Json | None = field(default=None, repr=False)
    """Whatever the provider needs back with this message: its call ids, signatures, thinking blocks."""
    notices: Sequence[str] = ()
    """Warnings to show in the chat, such as that a picture had to be left out."""


Delta = Text | Reasoning | Retraction | CallStart | CallArgs | Citation | Finish


class Model:
    """Subclass this to plug in a model of your own."""

    async def start(self) -> None:
        """Get ready, before the server takes requests."""

    async def aclose(self) -> None:
        """Release what `start` took."""

    def stream(self, request: ModelRequest) -> AsyncGenerator[Delta, None]:
        """Yield one answer, or raise `ModelError`. Closing the generator must close the connection."""
        raise NotImplementedError
