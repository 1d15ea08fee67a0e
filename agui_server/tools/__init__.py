"""Tools from plain functions, and the ones that come with the server."""

from agui_server.tools.builtin import BUILTIN, ask_user, notify_user
from agui_server.tools.function import FunctionTool, tool

__all__ = ["BUILTIN", "FunctionTool", "ask_user", "notify_user", "tool"]
