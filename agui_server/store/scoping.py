"""The part of a listing's query that keeps a user to their agents."""

from sqlalchemy import ColumnElement, false, or_, true

from agui_server.core.base.scope import Scope


def of_agents(agent: ColumnElement[str], scope: Scope) -> ColumnElement[bool]:
    return true() if scope.agents is None else or_(false(), *(agent == name for name in scope.agents))
