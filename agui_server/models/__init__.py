"""Language models: `build_model` for an agent's own, and the types that a model of yours is written with."""

from agui_server.core.base.errors import ContextOverflow, ModelError
from agui_server.core.calls.tool import ToolSpec
from agui_server.core.responders.model import (
    AssistantMessage,
    CallArgs,
    CallStart,
    Citation,
    Delta,
    Finish,
    Media,
    Model,
    ModelCall,
    ModelMessage,
    ModelRequest,
    Reasoning,
    Retraction,
    Text,
    ToolResult,
    UserMessage,
)
from agui_server.models.build import build_model

__all__ = [
    "AssistantMessage",
    "CallArgs",
    "CallStart",
    "Citation",
    "ContextOverflow",
    "Delta",
    "Finish",
    "Media",
    "Model",
    "ModelCall",
    "ModelError",
    "ModelMessage",
    "ModelRequest",
    "Reasoning",
    "Retraction",
    "Text",
    "ToolResult",
    "ToolSpec",
    "UserMessage",
    "build_model",
]
