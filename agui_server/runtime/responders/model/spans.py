"""The trace span of a model call, by OpenTelemetry's GenAI conventions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from agui_server.core.agent import Agent, Endpoint
from agui_server.core.base.text import Json, dump_json, parse_json
from agui_server.core.responders import model
from agui_server.models.fallbacks import Fallbacks
from agui_server.models.provider import ProviderModel
from agui_server.runtime.base.lease import Lease
from agui_server.runtime.base.tracing import captures_content, run_attributes, span_for

if TYPE_CHECKING:
    from opentelemetry.trace import Span

_PROVIDERS = {
    "azure": "azure.ai.openai",
    "azure_ai": "azure.ai.inference",
    "bedrock": "aws.bedrock",
    "cohere_chat": "cohere",
    "gemini": "gcp.gemini",
    "mistral": "mistral_ai",
    "vertex_ai": "gcp.vertex_ai",
    "watsonx": "ibm.watsonx.ai",
    "xai": "x_ai",
}
"""The conventions' names for providers, where they differ from the prefix of a model's name."""


class ModelSpan:
    def __init__(self, span: "Span | None", *, with_content: bool) -> None:
        self._span = span
        self._with_content = with_content

    def asked(self, lease: Lease, answering: model.Model, request: model.ModelRequest) -> None:
        if self._span is None:
            return
        agent = lease.served.agent
        provider, name = _chosen(answering) if agent.chooses_model else _model_of(agent)
        self._span.update_name(f"chat {name}")
        self._set(
            **run_attributes(lease),
            **{
                "gen_ai.provider.name": _PROVIDERS.get(provider, provider),
                "gen_ai.request.model": name,
                "gen_ai.request.stream": True,
                "gen_ai.request.temperature": agent.temperature,
                "gen_ai.request.max_tokens": agent.max_tokens,
                "gen_ai.request.reasoning.level": agent.reasoning_effort,
                "gen_ai.output.type": None if request.output_schema is None else "json",
            },
        )
        if self._with_content and captures_content():
            self._set(**_content_of(request if provider == "custom" else request.append_only()))

    def answered(self, finish: model.Finish, answer: model.AssistantMessage, reasoning: str = "") -> None:
        if self._span is None:
            return
        reason: str = "tool_call" if answer.calls and finish.reason == "stop" else finish.reason
        reason = reason.replace("filtered", "content_filter")
        self._set(**{"gen_ai.response.finish_reasons": [reason]})
        if usage := finish.usage:
            self._set(
                **{
                    # A fallback may have answered.
                    "gen_ai.provider.name": _PROVIDERS.get(usage.provider or "", usage.provider),
                    "gen_ai.response.model": usage.model,
                    "gen_ai.usage.input_tokens": usage.input_tokens,
                    "gen_ai.usage.output_tokens": usage.output_tokens,
                    "gen_ai.usage.cache_read.input_tokens": usage.cached_input_tokens,
                    "gen_ai.usage.cache_write.input_tokens": usage.cache_write_input_tokens,
                    "gen_ai.usage.reasoning.output_tokens": usage.reasoning_tokens,
                }
            )
        if self._with_content and captures_content():
            said = _message(answer)
            parts = [*_texts(reasoning, "reasoning"), *said["parts"]]
            self._set(
                **{"gen_ai.output.messages": dump_json([said | {"parts": parts, "finish_reason": reason}])}
            )

    def _set(self, **attributes: Any) -> None:
        assert self._span is not None
        self._span.set_attributes({name: value for name, value in attributes.items() if value is not None})


@contextmanager
def model_span(
    lease: Lease, answering: model.Model, request: model.ModelRequest, *, with_content: bool = True
) -> Iterator[ModelSpan]:
    """Without `with_content`, no message is recorded even where content is captured."""
    with span_for("chat", client=True) as recording:
        span = ModelSpan(recording, with_content=with_content)
        span.asked(lease, answering, request)
        yield span


def _model_of(agent: Agent) -> tuple[str, str]:
    """Its provider and its name."""
    name = agent.model.model if isinstance(agent.model, Endpoint) else agent.model
    if not isinstance(name, str):
        return "custom", type(name).__name__
    provider, _, rest = name.partition("/")
    return (provider, rest.removeprefix("responses/")) if rest else ("litellm", name)


def _chosen(answering: model.Model) -> tuple[str, str]:
    """The provider and the name of the model that an agent's function chose."""
    first = answering.models[0] if isinstance(answering, Fallbacks) else answering
    if isinstance(first, ProviderModel):
        return first.target.provider, first.target.name
    return "custom", type(first).__name__


def _content_of(request: model.ModelRequest) -> Json:
    # The instructions end in the summary, which may repeat what a private tool returned.
    system = "[left out: it may quote a private result]" if request.quotes_private else request.instructions
    tools = [
        {
            "type": "function",
            "name": tool.name,
            "description": tool.description,
            "parameters": tool.parameters,
        }
        for tool in request.tools
    ]
    return {
        "gen_ai.system_instructions": dump_json(_texts(system)) if system else None,
        "gen_ai.input.messages": dump_json([_message(message) for message in request.messages]),
        "gen_ai.tool.definitions": dump_json(tools) if tools else None,
    }


def _message(message: model.ModelMessage) -> Json:
    if isinstance(message, model.ToolResult):
        response = "[private result]" if message.private else message.text
        return {
            "role": "tool",
            "parts": [{"type": "tool_call_response", "id": message.call_id, "response": response}],
        }
    if isinstance(message, model.UserMessage):
        return {"role": "user", "parts": _texts("[private result]" if message.private else message.text)}
    calls = [
        {"type": "tool_call", "id": call.id, "name": call.name, "arguments": _as_data(call.arguments)}
        for call in message.calls
    ]
    return {"role": "assistant", "parts": [*_texts(message.text), *calls]}


def _texts(text: str, kind: str = "text") -> list[Json]:
    return [{"type": kind, "content": text}] if text else []


def _as_data(arguments: str) -> Any:
    """A model's arguments need not be valid JSON."""
    try:
        return parse_json(arguments)
    except ValueError:
        return arguments
