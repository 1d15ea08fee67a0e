"""What an earlier version stored must open whole, and its open approvals must still run once."""

import json
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import asyncpg
import pytest

from agui_server import ApiKeys, User
from agui_server.core.base.user import LOCAL
from agui_server.store import attachments, migrations, runs, storage, threads
from agui_server.store.connect import database_for
from agui_server.store.migrations import HEAD
from tests.access.dumps import dump, holding
from tests.access.office import bearer
from tests.access.test_storage_count import recount, rows_of
from tests.inspector import reading
from tests.support.databases import forget_location
from tests.support.server import until
from tests.upgrade import scene

FORMATS = sorted(Path(__file__).with_name("formats").iterdir())
RELEASED = {"0001": "1e7d7db15990f86c", "0002": "d3c4318165ed913f"}
"""A digest of each released format's migration and recording."""
pytestmark = pytest.mark.databases("sqlite", "postgres")


def as_then(now, then):
    """`now`, without the fields that were added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_then(now[key], then[key]) for key in then.keys() & now.keys()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_then, now, then))
    return now


@pytest.fixture(params=FORMATS, ids=lambda folder: folder.name)
def recorded(request, database_kind):
    return request.param / database_kind


@pytest.fixture
def database(request, database_kind, tmp_path):
    if database_kind == "postgres":
        return request.getfixturevalue("new_postgres_database")("template0")
    return f"sqlite:///{tmp_path}/agui.db"


async def restore(database, statements):
    """Load a dump so that it stands for the original, which is then upgraded in place."""
    if database.startswith("sqlite"):
        with closing(sqlite3.connect(database.removeprefix("sqlite:///"))) as connection:
            connection.executescript(statements)
    else:
        connection = await asyncpg.connect(database)
        await connection.execute(statements)
        await connection.close()
        await forget_location(database)


def test_the_current_format_is_recorded():
    assert FORMATS[-1].name == HEAD


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_format_is_never_edited(name):
    (migration,) = Path(migrations.__file__).parent.glob(f"versions/v{name}_*.py")
    files = [migration, *sorted((FORMATS[0].parent / name).iterdir())]
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    assert sha256(text.encode()).hexdigest()[:16] == RELEASED[name]


async def test_a_recorded_database_opens_whole_and_goes_on(recorded, database, serve):
    await restore(database, recorded.with_suffix(".sql").read_text(encoding="utf-8"))
    then = json.loads(recorded.with_suffix(".json").read_text(encoding="utf-8"))
    api = await serve.agents(scene.agents(paid := []))

    # An approver is no longer shown the results that came with a task's goal.
    for item in then["pages"]["/interrupts"]["items"]:
        if goal := item["context"].get("goal"):
            item["context"]["goal"] = goal.partition("\n\nThe results of the tasks")[0]
    for page, seen in then["pages"].items():
        assert as_then((await api.get(page)).json(), seen) == seen, page
    assert len(then["pages"]["/threads/chat/branches"]["items"]) == 2
    download = await api.get(f"/attachments/{then['attachment']['id']}")
    assert (download.content[:4], len(download.content)) == (b"%PDF", then["attachment"]["size"])

    replay = await api.say("Pay the rent", "chat", replaces="greeting", runId="asking")
    for thread, (interrupt,) in (
        ("chat", replay.interrupts),
        ("graph", (await api.thread("graph"))["interrupts"]),
    ):
        for _ in range(2):
            assert (await api.resume(interrupt, thread, approved=True)).outcome == "success"
    assert paid == [("Landlord", 90_000), ("Waterworks", 3_175)]
    assert (await api.thread("chat"))["state"] == {"n": 1, "lastPayee": "Landlord"}
    tasks = (await api.get("/threads/graph/tasks")).json()["items"]
    assert [task["status"] for task in tasks] == ["succeeded"] * 3

    assert "Northwind Supplies" in (await api.say("Read the invoice", "chat")).results[0]
    assert "five working days" in (await api.say("Look up refunds", "chat")).results[0]


async def test_results_from_before_fates_get_theirs_from_the_ledger(database, database_kind, serve):
    doubt = "UPDATE calls SET state = 'failed', effect = 'maybe' WHERE thread_id = 'chat' AND state = 'succeeded';"
    for statements in ((FORMATS[0] / f"{database_kind}.sql").read_text(encoding="utf-8"), doubt):
        await restore(database, statements)
    api = await serve.agents(scene.agents([]))
    results = [each["metadata"] for each in await api.messages("chat") if each["role"] == "tool"]
    assert {each["fate"] for each in results if each["status"] == "succeeded"} == {"may_have_run"}


async def test_recorded_specialists_audit_entries_count_under_their_root_agent(recorded, database, serve):
    await restore(database, recorded.with_suffix(".sql").read_text(encoding="utf-8"))
    users = {name * 9: User(name, ["auditor"], [name]) for name in ("office", "clerk")}
    api = await serve.agents(scene.agents([]), auth=ApiKeys(users))
    found = [(await api.get("/audit?agent=clerk", headers=bearer(key))).json()["items"] for key in users]
    assert list(map(bool, found)) == [True, False]
    with pytest.raises((sqlite3.IntegrityError, asyncpg.RaiseError), match="append-only"):
        await restore(database, "UPDATE audit SET agent = 'other'")


async def test_all_that_was_recorded_is_the_default_tenants(recorded, database, serve):
    await restore(database, recorded.with_suffix(".sql").read_text(encoding="utf-8"))
    then = json.loads(recorded.with_suffix(".json").read_text(encoding="utf-8"))
    users = {f"{tenant}-key" * 3: User("local", ["*"], tenant=tenant) for tenant in (None, "acme")}
    await serve.agents(scene.agents(paid := []), auth=ApiKeys(users))
    default, acme = (serve.client(headers=bearer(key)) for key in users)

    trail = next(page for page in then["pages"] if page.startswith("/audit"))
    assert as_then((await default.get(trail)).json(), then["pages"][trail]) == then["pages"][trail]
    for page in ("/threads", "/interrupts", "/audit", "/documents", "/documents?q=refunds"):
        found = [(await api.get(page)).json()["items"] for api in (default, acme)]
        assert list(map(bool, found)) == [True, False], page
    assert (await acme.get(f"/attachments/{then['attachment']['id']}")).status_code == 404

    (asked,) = (await default.thread("chat"))["interrupts"]
    assert (await acme.post(f"/interrupts/{asked['id']}", json={"approved": True})).status_code == 404
    assert (await acme.post("/threads", json={"id": "chat", "agent": "office"})).status_code == 201
    assert (await default.resume(asked, "chat", approved=True)).outcome == "success"
    assert paid == [("Landlord", 90_000)]


async def test_thread_that_acted_for_an_operator_acts_for_its_owner_again(database, database_kind, serve):
    lent = """
        UPDATE threads SET actor = '{"id": "olga", "roles": ["operator"]}' WHERE id = 'chat';
        INSERT INTO audit (id, at, thread_id, agent, owner, action)
        VALUES (999, 1, 'chat', 'office', 'local', 'steered');
    """
    for statements in ((FORMATS[0] / f"{database_kind}.sql").read_text(encoding="utf-8"), lent):
        await restore(database, statements)
    await serve.agents(scene.agents([]))
    assert (await serve.server._rt.db.read(lambda tx: threads.get(tx, "chat"))).actor == LOCAL


async def test_what_was_stored_counts_toward_the_quota_until_it_is_deleted(recorded, database):
    await restore(database, recorded.with_suffix(".sql").read_text(encoding="utf-8"))
    db = database_for(database)
    await db.open()

    def delete_all(tx):
        before = storage.used(tx, LOCAL.id)
        for thread_id in threads.stale(tx, 2**62, 100) + [
            ticket.thread_id for ticket in runs.live_tickets(tx)
        ]:
            files = attachments.of_thread(tx, thread_id)
            threads.remove(tx, thread_id)
            attachments.drop_unheld(tx, files)
        attachments.purge(tx, 2**62)
        return before, storage.used(tx, LOCAL.id)

    before, after = await db.write(delete_all)
    await db.close()
    assert (before > storage.BLOCK, after) == (True, 0)


async def test_a_document_that_the_first_version_indexed_is_found_by_todays_words(
    database, database_kind, serve
):
    # The first version indexed Japanese a character at a time, and an Arabic word only with its article.
    passage = """
        INSERT INTO passages (id, document_id, agent, start, text, heading, words)
        SELECT 900, id, agent, 0, 'おくります الطلب', 'ruckgabe', 'お く り ま す الطلب' FROM documents;
    """
    for statements in ((FORMATS[0] / f"{database_kind}.sql").read_text(encoding="utf-8"), passage):
        await restore(database, statements)
    api = await serve.agents(scene.agents([]))
    for query in ("おくり", "طلب", "refunds"):
        assert [
            each["title"] for each in (await api.get("/documents", params={"q": query})).json()["items"]
        ] == ["Rückgabe"]


async def test_each_threads_storage_is_counted_anew(database, recorded):
    await restore(database, recorded.with_suffix(".sql").read_text())
    await (db := database_for(database)).open()
    try:
        counted = await db.read(
            lambda tx: sum(row["stored"] + row["uncounted"] for row in rows_of(tx, "threads"))
        )
        assert counted == await db.read(recount)
    finally:
        await db.close()


@pytest.mark.parametrize(
    ("state", "effect", "expected"),
    [("succeeded", "done", {"carriedOut": ["pay"]}), ("declined", "none", {"undone": {"pay": "declined"}})],
)
@pytest.mark.databases("sqlite")
async def test_a_recorded_task_says_what_its_calls_did(database, serve, state, effect, expected):
    in_a_task = "open AND thread_id IN (SELECT id FROM tasks)"
    ended = f"UPDATE calls SET state = '{state}', effect = '{effect}' WHERE {in_a_task}"
    for statements in ((FORMATS[0] / "sqlite.sql").read_text(encoding="utf-8"), ended):
        await restore(database, statements)
    api = await serve.agents(scene.agents([]))
    tasks = (await api.get("/threads/graph/tasks")).json()["items"]
    assert [{name: task[name] for name in ("carriedOut", "undone") if name in task} for task in tasks] == [
        {},
        expected,
        {},
    ]


async def test_a_recorded_trail_keeps_arguments_once_and_its_users_can_be_erased(
    database, database_kind, serve
):
    def entry(number, action, user, args, detail):
        values = ", ".join("NULL" if each is None else f"'{each}'" for each in (action, user, args, detail))
        return f"""
            INSERT INTO audit (id, at, thread_id, agent, owner, call_id, action, "user", args, detail)
            VALUES ({number}, 1, 'gone', 'office', 'local', 'old', {values});
        """

    first, edited = '{"to":"Zoë"}', '{"to":"zqxjkv"}'
    answer = f'{{"approved":true,"reason":"zqxjkv says so","editedArgs":{edited}}}'
    entries = [
        ("proposed", "local", first, None),
        ("edited", "fay", edited, f'{{"interruptId":"i","before":{first}}}'),
        ("decision", "fay", edited, f'{{"decision":"approved","interruptId":"i","answer":{answer}}}'),
        ("succeeded", None, edited, None),
    ]
    steered = """
        INSERT INTO audit (id, at, thread_id, agent, owner, action, "user", detail)
        SELECT 999, created_at, 'chat', 'office', 'local', 'steered', 'fay', '{"by":"message"}'
        FROM messages WHERE thread_id = 'chat' AND role = 'user' ORDER BY key DESC LIMIT 1;
    """
    added = "".join(entry(number, *each) for number, each in enumerate(entries, 900))
    if database_kind == "postgres":
        added += "SELECT setval('audit_id_seq', 999);"
    for statements in ((FORMATS[0] / f"{database_kind}.sql").read_text(encoding="utf-8"), added, steered):
        await restore(database, statements)
    api = await serve.agents(scene.agents([]))
    trail = (await api.get("/audit?callId=old&decision=approved")).json()["items"]
    assert [each["id"] for each in trail] == [902]
    trail = (await api.get("/audit?callId=old")).json()["items"]
    assert [(each["args"], each.get("detail")) for each in trail] == [
        (json.loads(args), detail and json.loads(detail)) for *_, args, detail in entries
    ]
    assert [(await dump(database))["audit"].count(each) for each in ("zoë", "zqxjkv")] == [1, 2]

    assert "Pay the rent" in [each.get("content") for each in await api.messages("chat")]
    (await api.delete("/users/fay")).raise_for_status()
    assert "Pay the rent" not in [each.get("content") for each in await api.messages("chat")]
    assert await holding(database, "zqxjkv") == set()
    (await api.delete("/users/local")).raise_for_status()
    assert [await holding(database, word) for word in ("landlord", "waterworks", "northwind")] == [set()] * 3


@pytest.mark.parametrize("folder", FORMATS[:2], ids=lambda folder: folder.name)
async def test_runs_from_before_timelines_show_their_calls_and_no_model_call(
    folder, database, database_kind, serve
):
    await restore(database, (folder / f"{database_kind}.sql").read_text(encoding="utf-8"))
    api = await serve.agents(scene.agents([]))
    thread, old = await api.thread("chat"), await reading.runs(api, "chat")
    assert (thread["lastRun"]["id"], thread["lastRun"]["outcome"]) == ("asking", "interrupt")
    assert [(run["untimed"], run["turns"], "endedAt" in run) for run in old] == [
        (True, n, True) for n in (2, 1, 1)
    ]
    assert await reading.runs(api, "chat", messageId="greeting") == []
    await api.resume(thread["interrupts"][0], "chat", approved=True)
    waited, paid = ["wait person pay approved by local"], ["tool pay done", "model stop"]
    assert await reading.story(api, "chat") == [["tool read done"], [], waited, paid]


async def test_recorded_runs_count_toward_usage(recorded, database, serve):
    priced = "UPDATE runs SET cost = 0.25 WHERE thread_id = 'chat' AND id = 'asking';"
    for statements in (recorded.with_suffix(".sql").read_text(encoding="utf-8"), priced):
        await restore(database, statements)
    api = await serve.agents(scene.agents([]))
    total, listed = (await api.get("/usage")).json()["total"], (await api.get("/threads")).json()["items"]
    assert total["inputTokens"] == sum(entry["inputTokens"] for each in listed for entry in each["usage"]) > 0
    if recorded.parent.name < "0003":
        assert (total["cost"], (await api.thread("chat"))["cost"]) == (0.25, 0.25)
    assert total["unpricedCalls"] == sum(each.get("unpricedCalls", 0) for each in listed) > 0


@pytest.mark.parametrize("folder", FORMATS[2:], ids=lambda folder: folder.name)
async def test_a_tenants_note_background_approval_and_direct_call_go_on(
    folder, database, database_kind, serve
):
    await restore(database, (folder / f"{database_kind}.sql").read_text(encoding="utf-8"))
    await serve.agents(scene.agents(paid := []))
    async with serve.server.client(scene.GUS) as gus:
        assert [note.text for note in await gus.notes("office")] == ["Sits at desk 7."]
        assert [(each.question, each.comment) async for each in gus.feedback()] == [
            ("Order paper", "Too slow 🐌")
        ]
        first = [run async for run in gus.runs("chat")][-1]
        assert [step.type for step in first.steps] == ["model", "tool", "model"]
        assert "Remember my desk" in (await gus.prompt("chat", first.steps[0].prompt_id)).body
        for asked in [each async for each in gus.inbox.items()]:
            await gus.inbox.approve(asked.id)
        again = await gus.calls.propose("office", "pay", {"payee": "Printer", "cents": 1_200}, key="toner")
        assert (await gus.calls.wait(again.id)).status == "succeeded"
    await until(lambda: len(paid) == 2)
    assert set(paid) == {("paper", "globex"), ("Printer", 1_200)}
