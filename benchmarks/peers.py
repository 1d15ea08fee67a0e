"""agui-server beside other AG-UI servers, with the same model, load and uvicorn settings.

A server has one core to itself. The mock model and the load share another, which takes Linux.
A full run writes build/peers.md and the README's chart. A quick one installs nothing, and so has only our own.
"""

import os
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack

from benchmarks.comparison import load, report
from benchmarks.comparison.chart import chart
from benchmarks.comparison.contenders import CONTENDERS, OURS, Contender, serving
from benchmarks.comparison.measures import Entry, Sizes, mark_outclassed
from benchmarks.harness import Client, Figure, mock_model
from benchmarks.harness.processes import ROOT
from tests.support.postgres import find_postgres

QUICK = Sizes(
    rounds=1,
    streams=10,
    tokens=25,
    batch_seconds=0.2,
    people=2,
    chatter_seconds=0.5,
    trials=1,
    hold_seconds=0.2,
)
TABLES = ROOT / "build" / "peers.md"
CHART = ROOT / "docs" / "images" / "peers.svg"


async def measure(quick: bool) -> AsyncIterator[Figure]:
    if quick:
        (ours,) = await compare([OURS], QUICK)
        for each in report.MEASURES:
            yield Figure(each.title, ours.value(each.key) or 0, each.unit)
        return
    entries = await compare([each for each in CONTENDERS if not each.postgres or find_postgres()], Sizes())
    tables = report.markdown(entries)
    for path, text in ((TABLES, tables), (CHART, chart(entries))):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    print(f"\n{tables}\nWrote {TABLES.relative_to(ROOT)} and {CHART.relative_to(ROOT)}.")
    yield Figure("Targets missed", sum(not verdict.met for verdict in report.verdicts(entries)), limit=0)


async def compare(contenders: Sequence[Contender], sizes: Sizes) -> list[Entry]:
    """All are started, and then take turns. Each round goes through them in the opposite order to the last."""
    cores = os.sched_getaffinity(0)
    async with AsyncExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        model, entries = await stack.enter_async_context(mock_model()), []
        for contender in contenders:
            if not contender.tokens_only:
                # A first start writes the bytecode of all that a run imports, since compiling it takes memory.
                async with serving(contender, model, max(cores)) as served, Client(served.url) as client:
                    (await load.ask(client, tokens=20)).arrivals(20)
            served = await stack.enter_async_context(serving(contender, model, max(cores)))
            entries.append(Entry(contender, served, model, sizes))
            await entries[-1].warm_up()
        for name, count, step in (("Round", sizes.rounds, Entry.round), ("Trial", sizes.trials, Entry.trial)):
            for number in range(count):
                print(f"  {name} {number + 1} of {count}", flush=True)
                for entry in reversed(entries) if number % 2 else entries:
                    await step(entry)
                mark_outclassed(entries)
    return entries
