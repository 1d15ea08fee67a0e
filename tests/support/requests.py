"""What every provider demands of a request to a model."""

from agui_server.core.responders.model import AssistantMessage, ToolResult, UserMessage


def check_pairs(messages):
    """Each call is followed directly by exactly one result, and no message is empty."""
    owed = []
    for message in messages:
        if isinstance(message, ToolResult):
            assert owed[:1] == [message.call_id], f"a result without its call: {messages}"
            owed.pop(0)
            continue
        assert not owed, f"a call without its result: {messages}"
        if isinstance(message, AssistantMessage):
            owed = [call.id for call in message.calls]
        assert message.text or owed or message.media
    assert not owed


def check_request(request):
    check_pairs(request.messages)
    assert isinstance(request.messages[0], UserMessage), f"it opens with no input: {request.messages}"
    assert not isinstance(request.messages[-1], AssistantMessage), f"nothing to answer: {request.messages}"
