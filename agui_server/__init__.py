"""An AG-UI agent server whose approvals hold."""

from agui_server.api.auth import ApiKeys, Guests, Jwt, Oidc
from agui_server.core.agent import Agent, Endpoint
from agui_server.core.base.errors import AguiError, ConfigError, OutcomeUnknown, ToolError
from agui_server.core.base.limits import Limits, ServerLimits
from agui_server.core.base.logs import JsonFormatter
from agui_server.core.base.people import Directory, Person
from agui_server.core.base.user import User
from agui_server.core.calls.context import Context
from agui_server.core.calls.formats import Money, Unit
from agui_server.core.calls.middleware import Allow, Ask, Deny, Escalate, Middleware, ToolCall, Verdict
from agui_server.core.calls.pending import Pending
from agui_server.core.calls.tool import Tool
from agui_server.core.calls.toolset import Toolset
from agui_server.core.content.attachments import Attachment, Media
from agui_server.core.content.state import PredictState
from agui_server.core.ops.cluster import Cluster
from agui_server.core.ops.email import Email
from agui_server.core.ops.slack import Slack
from agui_server.core.ops.webhooks import Webhook
from agui_server.core.responders.memory import Window
from agui_server.core.responders.remote import Remote
from agui_server.core.runs.schedules import Schedule
from agui_server.middleware import Approval
from agui_server.server import Server
from agui_server.tools import (
    McpServer,
    SqlDatabase,
    Workspace,
    ask_user,
    delete_note,
    notify_user,
    read_attachment,
    read_document,
    save_note,
    search_documents,
    tool,
    update_state,
)

__all__ = [
    "Agent",
    "AguiError",
    "Allow",
    "ApiKeys",
    "Approval",
    "Ask",
    "Attachment",
    "Cluster",
    "ConfigError",
    "Context",
    "Deny",
    "Directory",
    "Email",
    "Endpoint",
    "Escalate",
    "Guests",
    "JsonFormatter",
    "Jwt",
    "Limits",
    "McpServer",
    "Media",
    "Middleware",
    "Money",
    "Oidc",
    "OutcomeUnknown",
    "Pending",
    "Person",
    "PredictState",
    "Remote",
    "Schedule",
    "Server",
    "ServerLimits",
    "Slack",
    "SqlDatabase",
    "Tool",
    "ToolCall",
    "ToolError",
    "Toolset",
    "Unit",
    "User",
    "Verdict",
    "Webhook",
    "Window",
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
