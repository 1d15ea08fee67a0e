"""Tools from plain functions, and the ones that come with the server."""

from agui_server.tools.builtin import BUILTIN, ask_user, notify_user
from agui_server.tools.documents import read_attachment, read_document, search_documents
from agui_server.tools.function import FunctionTool, tool
from agui_server.tools.mcp import McpServer
from agui_server.tools.notes import delete_note, save_note
from agui_server.tools.sql import SqlDatabase
from agui_server.tools.state import update_state
from agui_server.tools.workspace import Workspace

__all__ = [
    "BUILTIN",
    "FunctionTool",
    "McpServer",
    "SqlDatabase",
    "Workspace",
    "ask_user",
    "delete_note",
    "notify_user",
    "read_attachment",
    "read_document",
    "save_note",
    "search_documents",
    "tool",
    "update_state",
]
