"""Records what model calls have used, for `GET /usage` and the metrics. Each call is recorded here exactly once."""

from collections.abc import Sequence
from functools import partial

from agui_server.core.base.ids import now
from agui_server.core.base.text import Json
from agui_server.core.base.usage import Spending, tokens
from agui_server.runtime.base.metrics import Metrics
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import spending
from agui_server.store.database import Tx


def record(
    rt: Runtime,
    tx: Tx,
    owner: str,
    agent: str,
    usage: Sequence[Json],
    dollars: float,
    unpriced: int,
    *,
    runs: int = 0,
) -> None:
    spent = Spending(
        at=now(),
        owner=owner,
        agent=agent,
        runs=runs,
        input_tokens=tokens(usage, "input"),
        output_tokens=tokens(usage, "output"),
        dollars=dollars,
        unpriced=unpriced,
    )
    spending.rows.insert(tx, spent)
    tx.after_commit(partial(_count, rt.metrics, spent))


def _count(metrics: Metrics, spent: Spending) -> None:
    for counter, labels, amount in (
        (metrics.tokens, ["input"], spent.input_tokens),
        (metrics.tokens, ["output"], spent.output_tokens),
        (metrics.cost, [], spent.dollars),
        (metrics.unpriced, [], spent.unpriced),
    ):
        if amount > 0:
            counter.labels(spent.agent, *labels).inc(amount)
