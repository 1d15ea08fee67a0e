"""A server whose agent keeps notes and charges for its answers. It has no sign-in."""

from ag_ui.core import TokenUsage

from agui_server import Agent, Server, save_note
from agui_server.core.base.ids import now
from agui_server.core.responders.model import Finish, ToolResult
from agui_server.runtime.base import spending
from agui_server.testing import ScriptedModel, call


def answer(request):
    """Takes "remember TEXT", or "DAYS CENTS" for an answer that cost so much, so many days ago."""
    last = request.messages[-1]
    if isinstance(last, ToolResult):
        return "Noted."
    first, _, rest = last.text.partition(" ")
    if first == "remember":
        return call("save_note", text=rest)
    spending.now = lambda: now() - int(first) * 86_400_000
    usage = TokenUsage(input_tokens=12_000, output_tokens=500)
    return ["Hello.", Finish(usage=usage, cost=float(rest) / 100 if rest else None)]


def app():
    return Server([Agent("agent", model=ScriptedModel(then=answer), tools=[save_note])], database="sqlite://")
