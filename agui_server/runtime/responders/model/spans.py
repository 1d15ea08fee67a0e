"""The trace span of a model call, by OpenTelemetry's GenAI conventions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from agui_server.core.agent import Agent, Endpoint
from agui_server.core.base.text import Json, dump_json
from agui_server.core.responders import model
from agui_server.runtime.base.lease import Lease
from agui_server.runtime.base.tracing import captures_content, run_attributes, span_for

if TYPE_CHECKING:
    from opentelemetry.trace import Span

_ROLES = {model.UserMessage: "user", model.AssistantMessage: "assistant", model.ToolResult: "tool"}


@contextmanager
def chat_span(lease: Lease, request: model.ModelRequest) -> Iterator["Span | None"]:
    with span_for("chat", client=True) as span:
        if span:
            provider, name = _model_of(lease.served.agent)
            span.update_name(f"chat {name}")
            span.set_attributes(
                run_attributes(lease) | {"gen_ai.provider.name": provider, "gen_ai.request.model": name}
            )
            if captures_content():
                said = [
                    _text_message(_ROLES[type(message)], _traceable(message)) for message in request.messages
                ]
                span.set_attribute("gen_ai.input.messages", dump_json(said))
        yield span


def chat_ended(span: "Span", finish: model.Finish, text: str) -> None:
    found: dict[str, Any] = {"gen_ai.response.finish_reasons": [finish.reason]}
    if usage := finish.usage:
        found["gen_ai.response.model"] = usage.model
        found["gen_ai.usage.input_tokens"] = usage.input_tokens
        found["gen_ai.usage.output_tokens"] = usage.output_tokens
    if captures_content():
        answer = _text_message("assistant", text) | {"finish_reason": finish.reason}
        found["gen_ai.output.messages"] = dump_json([answer])
    span.set_attributes({name: value for name, value in found.items() if value is not None})


def _model_of(agent: Agent) -> tuple[str, str]:
    """Its provider and its name."""
    name = agent.model.model if isinstance(agent.model, Endpoint) else agent.model
    if not isinstance(name, str):
        return "custom", type(name).__name__
    provider, _, rest = name.partition("/")
    return (provider, rest) if rest else ("litellm", name)


def _traceable(message: model.ModelMessage) -> str:
    return "[private result]" if isinstance(message, model.ToolResult) and message.private else message.text


def _text_message(role: str, text: str) -> Json:
    return {"role": role, "parts": [{"type": "text", "content": text}]}
