"""The work of a tenant's lists and searches, as the database counts it, stays the same while another tenant grows."""

from functools import partial

import pytest
from sqlalchemy import text

from agui_server import User
from agui_server.core.base.call_records import AuditEntry
from agui_server.core.base.records import ROOT, Node
from agui_server.core.base.scope import Scope
from agui_server.core.content.documents import Document
from agui_server.runtime.runs.threads import blank_thread
from agui_server.store import audit, document_search, documents, messages, threads
from agui_server.store.database import Query

pytestmark = pytest.mark.slow
ROWS_READ = Query(
    text(
        "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class "
        "WHERE relnamespace = CAST('public' AS regnamespace)"
    )
)


def fill(tenant, numbers, tx):
    user = User("ana", tenant=tenant)
    for number in numbers:
        thread = blank_thread(Scope.of(user).thread_key(f"t{number}"), "agent", user, "Order")
        threads.create(tx, thread)
        said = {"id": "m", "role": "user", "content": "A refund, please"}
        messages.rows.insert(
            tx, Node(thread_id=thread.id, key=1, parent=ROOT, id="m", role="user", data=said, created_at=1)
        )
        unset = dict.fromkeys(("run_id", "call_id", "tool", "user", "args", "detail"))
        entry = AuditEntry(at=5, thread_id=thread.id, agent="agent", owner=user.key, action="failed", **unset)
        audit.rows.insert(tx, audit.stored(entry))
        times = {"created_at": 1, "updated_at": 1}
        document = Document(id=thread.id, tenant=user.within, agent="agent", title="Rules", length=9, **times)
        documents.add(tx, document, "Refunding", documents.prepare("Rules", "Refunding"))


def reads(tenant):
    scope, within = Scope.of(User("olga", ["operator"], tenant=tenant)), {"tenant": tenant or ""}
    unset = dict.fromkeys(("decision", "since", "until", "past"))
    trail = partial(audit.page, scope=scope, equal={}, alike={}, words=(), end=2**40, limit=50, **unset)
    return {
        "newest entries": partial(trail, newest_first=True),
        "oldest entries": partial(trail, newest_first=False),
        "entries of a time": partial(trail, newest_first=True, since=1, until=9),
        "threads": partial(
            threads.page, scope=scope, agent=None, archived=None, words=["refund"], before=None, limit=50
        ),
        "documents": partial(document_search.search, words=["refunds"], scope=within, limit=50, each=1),
        "documents as typed": partial(
            document_search.search_as_typed, words=["refun"], scope=within, limit=50, agents=None
        ),
    }


def work_of(read, database_kind, tx):
    """How many things a read finds, and how many rows PostgreSQL reads or how many steps SQLite takes for it."""
    if database_kind == "postgres":
        before = tx.all(ROWS_READ)[0][0]
        return len(read(tx)), tx.all(ROWS_READ)[0][0] - before
    steps = []
    tx._connection.set_progress_handler(lambda: steps.append(1), 1)
    try:
        return len(read(tx)), len(steps)
    finally:
        tx._connection.set_progress_handler(None, 1)


@pytest.mark.parametrize(("small", "large"), [(None, "acme"), ("acme", None)])
async def test_a_tenants_reads_do_not_grow_with_another_tenant(db, database_kind, small, large):
    async def measure():
        return {
            name: await db.read(partial(work_of, read, database_kind)) for name, read in reads(small).items()
        }

    await db.write(partial(fill, small, range(15)))
    await db.write(partial(fill, large, range(15)))
    before = await measure()
    await db.write(partial(fill, large, range(15, 600)))
    if database_kind == "postgres":
        await db.write(lambda tx: tx.all(Query(text("ANALYZE"))))
    after = await measure()
    assert {found for found, _ in after.values()} == {15}
    assert {
        name: (before[name][1], work) for name, (_, work) in after.items() if work > before[name][1] + 500
    } == {}


async def test_a_late_page_of_the_audit_trail_costs_no_more_than_the_first(db, database_kind):
    await db.write(partial(fill, None, range(300)))
    page = partial(reads(None)["newest entries"], limit=5)
    first, late = [
        await db.read(partial(work_of, partial(page, past=past), database_kind)) for past in (301, 6)
    ]
    assert (late[0], late[1] < first[1] + 100) == (5, True)


async def test_a_tenants_words_keep_their_stems_and_go_with_their_document(db):
    def found(tenant, word, tx):
        return len(document_search.search(tx, [word], {"tenant": tenant}, 9, each=1))

    await db.write(partial(fill, "acme", range(2)))
    await db.write(partial(documents.remove, document_id=Scope.of(User("a", tenant="acme")).thread_key("t0")))
    assert [await db.read(partial(found, tenant, "rule")) for tenant in ("acme", "globex", "")] == [1, 0, 0]
