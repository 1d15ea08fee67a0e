"""The formats in which providers are spoken to."""

from agui_server.models.dialects.anthropic import Anthropic
from agui_server.models.dialects.base import Dialect
from agui_server.models.dialects.chat import Chat
from agui_server.models.dialects.gemini import Gemini
from agui_server.models.dialects.responses import Responses

DIALECTS: dict[str, type[Dialect]] = {
    "chat": Chat,
    "responses": Responses,
    "anthropic": Anthropic,
    "gemini": Gemini,
}
