"""Rates and numbers of runs. They are counted in the database, so they hold across restarts and processes."""

from contextlib import suppress
from ipaddress import IPv6Address, ip_network

from agui_server.core.agent import Agent
from agui_server.core.base.errors import NotFound, RateLimited, Unavailable
from agui_server.core.base.ids import now
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import digest
from agui_server.core.base.user import User
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import load, rates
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
    # Counting locks the rate's row until the commit, so one agent's admissions take turns. With several agents, this
    # row makes one user's admissions take turns too. Otherwise two processes could both see room for one more run.
    if not j.rt.single_user and len(j.rt.agents) > 1:
        rates.hit(j.tx, f"/turn/{j.thread.owner}", 1, now())
    limits = agent.limits
    _hit(
        j.tx, f"{agent.name}/{user.id}", limits.runs_per_minute, "This agent takes {} runs a minute from you."
    )
    _hit(
        j.tx,
        agent.name,
        limits.agent_runs_per_minute,
        "This agent takes {} runs a minute from all users together.",
    )
    if not j.busy:
        _check_room(j)


def charge_idle_answer(j: Journal, user: User) -> None:
    _hit(
        j.tx,
        f"/answers/{user.id}",
        IDLE_ANSWERS_PER_MINUTE,
        "You have sent {} answers in a minute to no effect.",
    )


async def charge_new_guest(rt: Runtime, address: str) -> None:
    with suppress(ValueError):
        # Count an IPv6 /64 network as one address, since one customer has all of it.
        address = str(IPv6Address(address).ipv4_mapped or ip_network(f"{address}/64", strict=False))
    rule = "One address may sign in {} new guests a minute."
    await rt.db.write(lambda tx: _hit(tx, f"/guests/{digest(address)}", NEW_GUESTS_PER_MINUTE, rule))


async def charge_guest_write(rt: Runtime, guest: User) -> None:
    """Count any change by a guest, even one that starts no run, since anyone can become a guest."""
    rule = "A guest may make {} changes a minute."
    await rt.db.write(lambda tx: _hit(tx, f"/writes/{guest.id}", GUEST_WRITES_PER_MINUTE, rule))


async def charge_suggestion(rt: Runtime, agent: Agent, user: User) -> None:
    """Suggestions have the same rates as runs but their own count, since a page asks for them after every answer."""

    def count(tx: Tx) -> None:
        limits, name = agent.limits, f"/suggestions/{agent.name}"
        _hit(
            tx, f"{name}/{user.id}", limits.runs_per_minute, "You may ask for suggestions {} times a minute."
        )
        _hit(tx, name, limits.agent_runs_per_minute, "This agent makes suggestions {} times a minute.")

    await rt.db.write(count)


def _hit(tx: Tx, name: str, limit: int, rule: str) -> None:
    if (wait := rates.hit(tx, name, limit, now())) is not None:
        raise RateLimited(f"{rule.format(limit)} Try again in {wait:.0f} s.", retry_after=wait)


def _check_room(j: Journal) -> None:
    limits = j.rt.limits
    everyone, own = load.live_runs(j.tx, j.thread.owner)
    if own >= limits.runs_per_user and not j.rt.single_user:
        cause = f"A user may have {limits.runs_per_user} runs at once. Wait for one to end, or cancel one."
        raise RateLimited(cause, code="too_many_runs", retry_after=5)
    if everyone >= limits.runs:
        raise Unavailable(
            "The server has too many live runs. Try again shortly.", code="overloaded", retry_after=5
        )
