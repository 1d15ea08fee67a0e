from types import SimpleNamespace

import pytest

from agui_server import User
from agui_server.core.base.call_records import Requirement
from agui_server.core.base.scope import Scope

OWN, ALL = {"owner": "u1"}, {"tenant": ""}


@pytest.mark.parametrize(
    ("roles", "sees_others", "lists", "audits"),
    [
        ((), False, OWN, OWN),
        (("finance",), False, OWN, OWN),
        (("auditor",), False, OWN, ALL),
        (("operator",), True, ALL, ALL),
        (("*",), True, ALL, ALL),
    ],
)
def test_only_an_operator_sees_other_users_records(roles, sees_others, lists, audits):
    scope = Scope.of(User("u1", roles))
    assert [
        scope.covers(SimpleNamespace(tenant="", owner=owner), "bank") for owner in ("u1", "u2", None)
    ] == [
        True,
        *[sees_others] * 2,
    ]
    assert (scope.columns, scope.audit_columns) == (lists, audits)


@pytest.mark.parametrize(
    ("needed", "seen"),
    [((), False), (("finance",), True), (("finance", "legal"), False), (("legal",), False)],
)
def test_holding_every_role_that_an_interrupt_needs_shows_it(needed, seen):
    interrupt = SimpleNamespace(tenant="", owner="u2", agent="bank", requirement=Requirement(roles=needed))
    assert Scope.of(User("u1", ("finance",))).covers_interrupt(interrupt, "bank") == seen
    assert not Scope.of(User("u1", ("finance",), agents=("shop",))).covers_interrupt(interrupt, "bank")
    assert not Scope.of(User("u2", ("*",), tenant="acme")).covers_interrupt(interrupt, "bank")


@pytest.mark.parametrize(
    ("agents", "usable"), [(None, True), (("bank",), True), (("shop",), False), ((), False)]
)
def test_a_user_may_be_limited_to_some_agents(agents, usable):
    assert Scope.of(User("u1", agents=agents)).covers_agent("bank") == usable
