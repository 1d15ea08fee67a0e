import pytest
from ag_ui import core as agui

from agui_server.core.base import events

TEXT = 'a "quote" \\ \n é 😀 \u2028'


@pytest.mark.parametrize(
    ("kind", "event"),
    [
        ("TEXT_MESSAGE", agui.TextMessageContentEvent(message_id="x", delta=TEXT)),
        ("REASONING_MESSAGE", agui.ReasoningMessageContentEvent(message_id="x", delta=TEXT)),
        ("TOOL_CALL", agui.ToolCallArgsEvent(tool_call_id="x", delta=TEXT)),
    ],
)
def test_a_delta_is_encoded_as_the_protocols_own_model_would_be(kind, event, monkeypatch):
    monkeypatch.setattr(events, "now", lambda: 5)
    assert events.encode_delta(kind, "x", TEXT) == events.encode(event)
