"""The parts of a listing's query that keep a user to their tenant and their agents."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Table, bindparam, false, literal, or_, true

from agui_server.core.base.scope import Scope

_NARROWER = frozenset({"thread_id", "root", "owner"})


def matching(table: Table, names: Collection[str]) -> list[ColumnElement[bool]]:
    """These columns equal the parameters of the same names.

    Beside a thread or an owner, the tenant is compared as an expression. The planner then takes their index, and
    not the one of the whole tenant.
    """
    narrow = not _NARROWER.isdisjoint(names)
    return [
        (table.c[name] + "" if narrow and name == "tenant" else table.c[name]) == bindparam(name)
        for name in names
    ]


def of_agents(agent: ColumnElement[str], scope: Scope) -> ColumnElement[bool]:
    return true() if scope.agents is None else or_(false(), *(agent == name for name in scope.agents))


def one_of(column: ColumnElement[str], values: Collection[str]) -> ColumnElement[bool]:
    """An IN with a parameter for each value. A `Query` is compiled once, so it cannot take a list as one."""
    return column.in_([literal(value) for value in values])
