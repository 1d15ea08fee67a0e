"""Language models: `build_model` for an agent's own, and the types that a model of yours is written with."""

from agui_server.core.base.errors import ContextOverflow, ModelError
from agui_server.core.responders.model import (
    AssistantMessage,
    Call,
    CallArgs,
    CallStart,
    Delta,
    Finish,
    Media,
    Model,
    ModelMessage,
    ModelRequest,
    Reasoning,
    Text,
    ToolResult,
    ToolSpec,
    UserMessage,
)
from agui_server.models.build import build_model

__all__ = [
    "AssistantMessage",
    "Call",
    "CallArgs",
    "CallStart",
    "ContextOverflow",
    "Delta",
    "Finish",
    "Media",
    "Model",
    "ModelError",
    "ModelMessage",
    "ModelRequest",
    "Reasoning",
    "Text",
    "ToolResult",
    "ToolSpec",
    "UserMessage",
    "build_model",
]
