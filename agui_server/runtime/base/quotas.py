"""Rates and numbers of runs. They are counted in the database, so they hold across restarts and processes."""

from contextlib import suppress
from ipaddress import IPv6Address, ip_network

from agui_server.core.agent import Agent
from agui_server.core.base import tenants
from agui_server.core.base.errors import NotFound, RateLimited, Unavailable
from agui_server.core.base.ids import now
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import digest
from agui_server.core.base.user import User
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import rates
from agui_server.store.database import Tx

NEW_GUESTS_PER_MINUTE = 120
"""From one address. It is high because a whole office or classroom may share one."""
GUEST_WRITES_PER_MINUTE = 120
IDLE_ANSWERS_PER_MINUTE = 600
"""Answers that change nothing, such as repeats. It is high because a refusal leaves a stock client stuck."""


def charge(j: Journal, agent: Agent, user: User) -> None:
    """Count a new run. A refusal rolls the count back with everything else."""
    if not Scope.of(user).covers_agent(agent.name):
        raise NotFound("This thread's agent is not open to you. Start a new thread.", code="unknown_agent")
    for rate in _rates_of(agent, user):
        _hit(j.tx, *rate)
    if not j.busy:
        _check_room(j)


def require_rate(tx: Tx, agent: Agent, user: User) -> None:
    """Refuse a user who could not start a run now. Nothing is counted."""
    for name, limit, rule in _rates_of(agent, user):
        _refuse_if(rates.wait(tx, name, limit, now()), limit, rule)


def _rates_of(agent: Agent, user: User) -> list[tuple[str, int, str]]:
    limits = agent.limits
    return [
        (f"{agent.name}/{user.key}", limits.runs_per_minute, "This agent takes {} runs a minute from you."),
        (
            tenants.key(user.within, agent.name),
            limits.agent_runs_per_minute,
            "This agent takes {} runs a minute from all users together.",
        ),
    ]


def charge_idle_answer(j: Journal, user: User) -> None:
    _hit(
        j.tx,
        f"/answers/{user.key}",
        IDLE_ANSWERS_PER_MINUTE,
        "You have sent {} answers in a minute to no effect.",
    )


async def charge_new_guest(rt: Runtime, tenant: str, address: str) -> None:
    with suppress(ValueError):
        # Count an IPv6 /64 network as one address, since one customer has all of it.
        address = str(IPv6Address(address).ipv4_mapped or ip_network(f"{address}/64", strict=False))
    rule = "One address may sign in {} new guests a minute."
    name = tenants.key(tenant, f"/guests/{digest(address)}")
    await rt.db.write(lambda tx: _hit(tx, name, NEW_GUESTS_PER_MINUTE, rule))


async def charge_guest_write(rt: Runtime, guest: User) -> None:
    """Count any change by a guest, even one that starts no run, since anyone can become a guest."""
    rule = "A guest may make {} changes a minute."
    await rt.db.write(lambda tx: _hit(tx, f"/writes/{guest.key}", GUEST_WRITES_PER_MINUTE, rule))


async def charge_suggestion(rt: Runtime, agent: Agent, user: User) -> None:
    """Suggestions have the same rates as runs but their own count, since a page asks for them after every answer."""

    def count(tx: Tx) -> None:
        limits, name = agent.limits, f"/suggestions/{agent.name}"
        _hit(
            tx, f"{name}/{user.key}", limits.runs_per_minute, "You may ask for suggestions {} times a minute."
        )
        _hit(
            tx,
            tenants.key(user.within, name),
            limits.agent_runs_per_minute,
            "This agent makes suggestions {} times a minute.",
        )

    await rt.db.write(count)


def _hit(tx: Tx, name: str, limit: int, rule: str) -> None:
    _refuse_if(rates.hit(tx, name, limit, now()), limit, rule)


def _refuse_if(wait: float | None, limit: int, rule: str) -> None:
    if wait is not None:
        raise RateLimited(f"{rule.format(limit)} Try again in {wait:.0f} s.", retry_after=wait)


def _check_room(j: Journal) -> None:
    limits, has_room = j.rt.limits, j.rt.headroom.has_room
    if not (j.rt.single_user or has_room(j.tx, j.thread.owner, limits.runs_per_user)):
        cause = f"A user may have {limits.runs_per_user} runs at once. Wait for one to end, or cancel one."
        raise RateLimited(cause, code="too_many_runs", retry_after=5)
    if not has_room(j.tx, None, limits.runs):
        raise Unavailable(
            "The server has too many live runs. Try again shortly.", code="overloaded", retry_after=5
        )
