"""Full-text search: FTS5 on SQLite, and a GIN index on PostgreSQL.

Ranking every match would cost as much as the collection is large. So the search goes from narrow conditions to wide
ones, and ranks a bounded number of passages for each.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial

from agui_server.core.content.documents import Hit
from agui_server.store import documents
from agui_server.store.database import Query, Tx
from agui_server.store.per_dialect import PerDialect

RANKED = 500
"""The most passages that are ranked for one condition. A word that occurs in fewer counts as rare."""

SEARCHED = 32
"""Of a long query's words, only this many of the rarest are searched for."""

COMPLETIONS = 8
"""An unfinished word stands for at most this many whole ones."""
_LONGEST_ENDING = 7

_SCOPES = {
    "tenant": "p.tenant = :tenant",
    "agent": "p.agent = :agent",
    "owner": "p.owner = :owner",
    "thread_id": "p.thread_id = :thread_id",
    "for_thread": "(p.thread_id = :for_thread OR p.thread_id IS NULL AND p.agent = :for_agent)",
}
_FTS5 = (
    "FROM passage_index CROSS JOIN passages p ON p.id = passage_index.rowid WHERE passage_index MATCH :fts5"
)
# `p.tenant` only filters what an index has found. With this, the index itself skips other tenants' passages.
_GIN_TENANT = " AND ARRAY[p.tenant] @> ARRAY[CAST(:tenant AS text)]"
# In a subquery the search terms are parsed once, and the planner takes the index whatever its statistics say.
_GIN = "FROM passages p WHERE p.{column} @@ (SELECT to_tsquery('english', :tsquery))"
# `ts_rank` does not know how rare a word is, so each word brings a weight.
_TS_RANK = """
    WITH terms AS MATERIALIZED (
        SELECT to_tsquery('english', word) AS term, weight
        FROM unnest(CAST(:words AS text[]), CAST(:weights AS float8[])) AS given(word, weight)
    )
    SELECT id, (SELECT sum(weight * sqrt(ts_rank(search_index, term, 1))) FROM terms) AS score
    FROM (SELECT p.id, p.search_index {}) matched
"""
_FOUND = "SELECT p.document_id, p.start, p.text FROM ({}) found JOIN passages p ON p.id = found.id"
_BEST = " ORDER BY found.score DESC, found.id DESC LIMIT :limit"

Condition = tuple[Sequence[Sequence[str]], bool]
"""What a passage must match: one word from each group, and whether only titles are searched."""
Queries = tuple[Query, Query, Query]


@cache
def _queries(scope: tuple[str, ...], agents: tuple[str, ...], titles: bool) -> Queries:
    """Queries that count matches up to `RANKED`, rank them, and read their words. All names are parameters'."""
    within = "".join(f" AND {_SCOPES[name]}" for name in scope if name != "for_agent")
    if agents:
        within += f" AND p.agent IN ({', '.join(f':{name}' for name in agents)})"
    fts5 = f"{_FTS5}{within} ORDER BY passage_index.rowid DESC LIMIT {RANKED}"
    column = "heading_index" if titles else "search_index"
    gin = f"{_GIN.format(column=column)}{_GIN_TENANT}{within} LIMIT {RANKED}"
    count = "SELECT count(*) FROM (SELECT 1 {}) found"
    bm25 = f"SELECT p.id, -bm25(passage_index, 4.0, 1.0) AS score {fts5}"
    ts_rank = _TS_RANK.format(gin)
    read = "SELECT p.heading, p.words {}"
    return (
        Query(PerDialect(sqlite=count.format(fts5), postgresql=count.format(gin))),
        Query(PerDialect(sqlite=_FOUND.format(bm25) + _BEST, postgresql=_FOUND.format(ts_rank) + _BEST)),
        Query(PerDialect(sqlite=read.format(fts5), postgresql=read.format(gin))),
    )


def _within(
    scope: Mapping[str, str], agents: Sequence[str]
) -> tuple[Callable[[bool], Queries], dict[str, str]]:
    """The queries for this scope, by whether only titles are searched, and their parameters."""
    named = {f"agent_{number}": name for number, name in enumerate(agents)}
    return partial(_queries, tuple(scope), tuple(named)), {**scope, **named}


def _in_query_syntax(groups: Sequence[Sequence[str]], titles: bool, prefix: str) -> dict[str, str]:
    """The condition in each database's syntax. Words hold only letters and digits."""
    fts5 = " AND ".join("(" + " OR ".join(f'"{prefix}{word}"' for word in group) + ")" for group in groups)
    return {
        "fts5": f"heading : ({fts5})" if titles else f"{{heading words}} : ({fts5})",
        "tsquery": " & ".join(f"({' | '.join(group)})" for group in groups),
    }


def _conditions(words: Sequence[str], counts: Mapping[str, int]) -> Iterator[Condition]:
    """From narrow to wide. `words` all occur, and the rarest is first."""
    if not words:
        return
    every = [[word] for word in words]
    if counts[words[0]] >= RANKED:
        # More passages may match than are ranked, so first find documents that have these words in their title.
        yield every, True
    yield every, False
    if len(words) > 1:
        rare, total = [], 0
        for word in words:
            if (total := total + counts[word]) < RANKED:
                rare.append(word)
        if 0 < len(rare) < len(words):
            yield [rare, words], False
        yield [words], False


def search(
    tx: Tx,
    words: Sequence[str],
    scope: Mapping[str, str],
    limit: int,
    *,
    each: int,
    agents: Sequence[str] | None = None,
) -> list[Hit]:
    """The best passages, at most `each` of one document.

    `scope` has a `tenant`, and values for others of `_SCOPES`. With `agents`, only their documents are searched.
    """
    if agents is not None and not agents:
        return []
    queries, scope = _within(scope, agents or ())
    count, prefix = queries(False)[0], documents.word_prefix(scope["tenant"])
    counts = {
        word: tx.all(count, **scope, **_in_query_syntax([[word]], False, prefix))[0][0] for word in words
    }
    words = sorted(filter(counts.__getitem__, words), key=counts.__getitem__)[:SEARCHED]
    weights = [math.log(2 * RANKED / counts[word]) for word in words]
    hits: list[Hit] = []
    starts: dict[str, list[int]] = {}
    for groups, titles in _conditions(words, counts):
        rank = queries(titles)[1]
        given = {
            **scope,
            **_in_query_syntax(groups, titles, prefix),
            "words": list(words),
            "weights": weights,
        }
        for document_id, start, passage in tx.all(rank, **given, limit=limit * 10):
            taken = starts.setdefault(document_id, [])
            if start not in taken and len(taken) < each and (document := documents.get(tx, document_id)):
                taken.append(start)
                hits.append(Hit(document, start, passage))
                if len(hits) == limit:
                    return hits
    return hits


def search_as_typed(
    tx: Tx, words: Sequence[str], scope: Mapping[str, str], limit: int, *, agents: Sequence[str] | None
) -> list[Hit]:
    """The best passage of each document, for a search box in which the last word may be unfinished."""
    if not words or (agents is not None and not agents):
        return []
    whole = _completions(tx, words[-1], scope, agents or ())
    completed = [*words[:-1], *whole]
    tries = (
        [words]
        if whole in ([], [words[-1]])
        else [words, completed]
        if words[-1] in whole
        else [completed, words]
    )
    best: dict[str, Hit] = {}
    for each in tries:
        for hit in search(tx, each, scope, limit, each=1, agents=agents):
            best.setdefault(hit.document.id, hit)
    return list(best.values())[:limit]


def _completions(tx: Tx, start: str, scope: Mapping[str, str], agents: Sequence[str]) -> list[str]:
    """The commonest words that begin like this.

    The indexes hold stems, and "reimbursem" is longer than the stem of "reimbursement". So shorter beginnings are
    tried too, and the passages that they find are read for the real words.
    """
    queries, scope = _within(scope, agents)
    read, prefix = queries(False)[2], documents.word_prefix(scope["tenant"])
    for length in range(len(start), max(len(start) - _LONGEST_ENDING, 1), -1):
        stem = start[:length]
        found = tx.all(read, **scope, fts5=f'{{heading words}} : "{prefix}{stem}"*', tsquery=f"{stem}:*")
        counts = Counter(word for row in found for word in " ".join(row).split() if word.startswith(start))
        if counts:
            return [word for word, _ in counts.most_common(COMPLETIONS)]
    return []
