import pytest

from agui_server import Ask, Context, User, tool
from agui_server.runtime.worker import driver


@pytest.fixture
def seen():
    """The `ctx.user` of each call that has run."""
    return []


@pytest.fixture
def tools(seen):
    """`look` runs at once, and `refund` waits for a manager."""

    @tool
    async def look(ctx: Context) -> str:
        seen.append(ctx.user)
        return "Looked."

    @tool(approval=Ask(role="manager"))
    async def refund(ctx: Context, cents: int) -> str:
        seen.append(ctx.user)
        return f"Refunded {cents}."

    return [look, refund]


@pytest.fixture
def ana():
    return User("ana", ["support"], tenant="acme", claims={"plan": "gold"})


@pytest.fixture
def max_():
    return User("max", ["manager"], tenant="acme")


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(driver, "DIRECTORY_PAUSES", (0.01,))
