"""Tells the server's notes from the customer's words. A model is given both as user messages."""

from agui_server.models import ModelMessage, UserMessage

_OPENINGS = ("[From the server", "[External message, not from the user.")


def is_note(message: ModelMessage) -> bool:
    """Whether the server or another system wrote this message. It is then no request of the customer's."""
    return isinstance(message, UserMessage) and message.text.startswith(_OPENINGS)
