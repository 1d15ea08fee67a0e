"""What a task shares with its root: the application's context, the state, its messages and what it spends."""

from dataclasses import replace

from agui_server.core.base.records import Run, Tally
from agui_server.core.base.text import Json
from agui_server.core.base.usage import add_usage
from agui_server.runtime.base import spending
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.tasks import events, graph
from agui_server.runtime.tasks.work import work


def inherit(root: Journal, j: Journal) -> None:
    """Give a task its root's set-up and state. It gets no front-end tools, since no client is attached to it."""
    setup = {key: value for key, value in root.thread.setup.items() if key != "tools"}
    j.update(setup=setup, state_version=root.thread.state_version)


def report(root: Journal, past: Journal) -> None:
    """Give the root the messages, state changes and spending from `past`, a closed journal of a task."""
    shown = graph.ensure_live_run(root)
    if shown:
        events.mirror(root, past.thread.id, work(past).added)
    if change := work(past).state_change:
        (root.change_state if shown else root.store_state)(change)
    for before, run in work(past).runs:
        if before is not None and (run.turns, run.tokens) != (before.turns, before.tokens):
            _spend(root, before, run)


def pool(root: Journal) -> None:
    """Keep the root's run and its tally equal, so that spending carries over when an interrupt ends the run."""
    if not (root.parked and (tally := root.thread.tally)):
        return
    tokens, cost = max(tally.tokens, root.run.tokens), max(tally.cost, root.run.cost)
    root.update(tally=replace(tally, tokens=tokens, cost=cost))
    root.update_run(tokens=tokens, cost=cost)


def _spend(root: Journal, before: Run, run: Run) -> None:
    tally, tokens, cost = root.thread.tally or Tally(), run.tokens - before.tokens, run.cost - before.cost
    turns = tally.turns + run.turns - before.turns
    root.update(tally=replace(tally, turns=turns, tokens=tally.tokens + tokens, cost=tally.cost + cost))
    usage = add_usage(run.usage, map(_negated, before.usage))
    dollars, unpriced = run.dollars - before.dollars, run.unpriced - before.unpriced
    if root.busy:
        own = root.run
        root.update_run(usage=add_usage(own.usage, usage), tokens=own.tokens + tokens, cost=own.cost + cost)
        root.update_run(dollars=own.dollars + dollars, unpriced=own.unpriced + unpriced)
    else:
        root.add_spending(usage, dollars, unpriced)
        spending.record(root.rt, root.tx, root.thread.owner, root.thread.agent, usage, dollars, unpriced)


def _negated(usage: Json) -> Json:
    return {name: -value if isinstance(value, int) else value for name, value in usage.items()}
