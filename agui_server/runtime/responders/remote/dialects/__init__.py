"""How each kind of remote agent asks for approval, and how it is answered."""

from collections.abc import Mapping

from agui_server.core.responders.remote import DialectName
from agui_server.runtime.responders.remote.dialects.agent_framework import AgentFramework
from agui_server.runtime.responders.remote.dialects.base import Dialect
from agui_server.runtime.responders.remote.dialects.langgraph import LangGraph
from agui_server.runtime.responders.remote.dialects.standard import Standard

DIALECTS: Mapping[DialectName, type[Dialect]] = {
    "ag-ui": Standard,
    "langgraph": LangGraph,
    "agent-framework": AgentFramework,
}
