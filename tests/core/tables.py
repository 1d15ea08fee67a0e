"""Short ways to write the rules' table tests. In all of them Ana owns the thread, and the call is hers."""

import pytest

from agui_server.core.base.call_records import Call, Interrupt, Requirement
from agui_server.core.base.user import User

ANA, BEN = User("ana"), User("ben")
FAY, GUS = User("fay", ("finance",)), User("gus", ("finance",))
OPERATOR = User("olga", ("operator",))


def table(columns, rows):
    """Parametrize a test. `rows` maps what each case shows to its values."""
    return pytest.mark.parametrize(columns, rows.values(), ids=rows)


def a_call(state="proposed", id="c", **fields):
    usual = {
        "thread_id": "t",
        "node": 1,
        "position": 0,
        "name": "pay",
        "requester": ANA,
        "args": {"cents": 5},
    }
    return Call(id=id, state=state, **usual | fields)


def an_interrupt(status="open", **fields):
    usual = {
        "id": "i",
        "thread_id": "t",
        "call_id": "c",
        "agent": "bank",
        "owner": "ana",
        "requester": "ana",
        "tool": "pay",
        "kind": "approval",
        "created_at": 0,
        "requirement": Requirement(),
        "args": {"cents": 5},
        "parameters": {"type": "object"},
    }
    return Interrupt(status=status, **usual | fields)
