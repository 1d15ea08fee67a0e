"""How the time of a search grows with the number of documents, on SQLite and PostgreSQL."""

import random
import statistics
import time
from collections.abc import AsyncIterator
from itertools import accumulate

from benchmarks.harness import Client, Figure, at_most, mock_model, server
from tests.support.postgres import Postgres, find_postgres

# Words are as unevenly common as in real text, so that the first few are in nearly every document.
_WORDS = [f"w{rank}x" for rank in range(1, 20_001)]
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))
QUERIES = {
    "a word in one document": "zebra",
    "a word in every document": "w1x",
    "a question of five words": "what is the w1x w12x of w150x and w2000x in zebra",
}


async def measure(quick: bool) -> AsyncIterator[Figure]:
    async for figure in _on("SQLite", None, quick):
        yield figure
    if find_postgres():
        with Postgres() as postgres:
            async for figure in _on("PostgreSQL", postgres.url(), quick):
                yield figure


async def _on(name: str, database: str | None, quick: bool) -> AsyncIterator[Figure]:
    few, many, repeats = (20, 200, 5) if quick else (1_000, 10_000, 50)
    async with (
        mock_model() as model,
        server(model, database=database) as served,
        Client(served.url) as client,
    ):
        await at_most(10, (_add(client, number) for number in range(few)))
        before = {kind: await _time(client, query, repeats) for kind, query in QUERIES.items()}
        await at_most(10, (_add(client, number) for number in range(few, many)))
        for kind, query in QUERIES.items():
            after = await _time(client, query, repeats)
            yield Figure(f"{name}, {many:,} documents, {kind}", after, "ms")
            yield Figure(f"  against {few:,} documents", after / before[kind], "times", limit=5)


async def _add(client: Client, number: int) -> None:
    words = random.Random(number).choices(_WORDS, cum_weights=_WEIGHTS, k=150)
    content = " ".join([*words, "zebra"] if number == 7 else words)
    (await client.http.post("/documents", json={"title": f"Note {number}", "content": content})).release()


async def _time(client: Client, query: str, repeats: int) -> float:
    """The median, in milliseconds."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        async with client.http.get(
            "/documents", params={"q": query, "agent": "agent", "limit": 5}
        ) as response:
            titles = [item["title"] for item in (await response.json())["items"]]
        times.append(time.perf_counter() - began)
        if not titles or ("zebra" in query and "Note 7" not in titles):
            raise RuntimeError(f"The search for {query!r} found {titles}.")
    return statistics.median(times) * 1e3
