"""Erasing a user, and what the audit trail keeps."""

import asyncio
import base64
import signal
from datetime import timedelta

import httpx
import pytest

from agui_server import Agent, ApiKeys, Ask, Context, Server, User, Webhook, ask_user, save_note, tool
from agui_server.core.base import ids
from agui_server.core.base.call_records import Inquiry, Question
from agui_server.core.calls.inquiries import NeedsAnswers
from agui_server.core.ops.redaction import ERASED, Redaction
from agui_server.core.responders.model import ToolResult
from agui_server.runtime.ops import erasure, maintenance
from agui_server.store import audit, erasures, tables
from agui_server.testing import ScriptedModel, call
from tests.access.dumps import REFUSED, dump, holding, run
from tests.access.office import bearer, code, decide, inbox, key_of, keys
from tests.support.docs import Page, run_shell
from tests.support.needs import need
from tests.support.process import ServerProcess
from tests.support.server import Tab, until
from tests.support.tools import Gate

pytestmark = [pytest.mark.slow, pytest.mark.databases("sqlite", "postgres")]

WORD = "zqxjkv"
"""In all that the erased user types. No stemmer changes it, and no other word in a search index begins like it."""


class Scene:
    """An office whose agent does what a message's first word says, with the rest as the argument."""

    def __init__(self, office):
        self.office, self.gate, self.tool_gate, self.sent = office, Gate(), Gate(), []

    async def open(self, approval=None, **server):
        @tool(approval=approval or (lambda text: Ask(f"Send {text}?", role="finance")))
        async def send(text: str, copies: int = 1) -> str:
            """Send."""
            if text.startswith("slowly"):
                await self.tool_gate()
            self.sent.append(text)
            return f"Sent {text}"

        @tool(approval=True)
        async def book(ctx: Context) -> str:
            """Asks a question of its own, as an MCP tool may."""
            if ctx.inquiry is None:
                raise NeedsAnswers(Inquiry(questions=(Question(text="Passport?"),), state={}))
            return f"Booked for {ctx.inquiry.answers[0]}, enjoy"

        # Nothing listens at the port of a socket that was just closed, so every webhook stays undelivered.
        closed = await asyncio.start_server(print, "127.0.0.1", 0)
        url = f"http://127.0.0.1:{closed.sockets[0].getsockname()[1]}/"
        closed.close()
        hook = Webhook(url, secret=base64.b64encode(bytes(32)).decode(), tenant="*")
        helper = Agent("helper", model=ScriptedModel(then=self.answer), tools=[send])
        await self.office.open(
            model=ScriptedModel(then=self.answer),
            tools=[send, ask_user, save_note, book],
            subagents=[helper],
            direct_calls=True,
            server={"webhooks": [hook], **server},
        )
        return self.office

    def answer(self, request):
        last = request.messages[-1]
        verb, _, rest = ("", "", "") if isinstance(last, ToolResult) else last.text.partition(" ")
        return {
            "send": call("send", text=rest.partition("\n")[0]),
            "note": call("save_note", text=rest),
            "book": call("book"),
            "ask": call("ask_user", question="Which?"),
            "plan": call("delegate", tasks=[{"id": "a", "agent": "helper", "goal": rest}]),
            "wait": ["Wait.", self.gate],
        }.get(verb, "Done.")


@pytest.fixture
def scene(office):
    return Scene(office)


async def asked_by(api, text, thread):
    (asked,) = (await api.say(text, thread)).interrupts
    return asked


async def erase(office, name):
    assert (await office.olga.delete(f"/users/{name}")).status_code == 204


async def test_nothing_that_a_user_owned_is_left_in_any_table_or_file(scene, database):
    home = await scene.open()
    office = home.at("acme")
    ana = office.ana
    upload = await ana.post("/attachments", files={"file": (f"{WORD}.txt", WORD.encode())})
    await ana.post("/attachments", files={"file": ("unsent.txt", f"{WORD} 2".encode())})
    context = [{"description": "Page", "value": f"{WORD} " * 2000}]
    parts = [{"type": "text", "text": WORD}, upload.json()["part"]]
    await ana.say(parts, "chat", state={"name": WORD}, context=context)
    for number in range(3):
        document = {"title": WORD, "content": f"{WORD} {number} " * 500, "threadId": "chat"}
        (await ana.post("/documents", json=document)).raise_for_status()
    await office.olga.post("/documents", json={"title": "Policy", "content": "Refunds", "agent": "agent"})
    await decide(office.fay, await asked_by(ana, f"send {WORD}", "chat"), approved=True)
    await ana.settled("chat")
    await ana.resume(await asked_by(ana, "ask", "chat"), "chat", answer=WORD)
    await ana.say(f"note {WORD}", "chat")
    await asked_by(ana, f"plan send {WORD}", "tasks")
    await ana.post("/threads/tasks/external", json={"messageType": "mail", "textContent": WORD})
    await asked_by(ana, f"send {WORD} gone", "deleted")
    await ana.delete("/threads/deleted")
    proposal = {"tool": "send", "args": {"text": WORD}, "reason": WORD}
    (
        await ana.post("/agents/agent/calls", json=proposal, headers={"Idempotency-Key": "k"})
    ).raise_for_status()
    for text in (f"wait {WORD}", f"queued {WORD}"):
        (await ana.post("/threads/live/messages?stream=false", json={"content": text})).raise_for_status()
    await scene.gate.reached()
    await home.ana.say("Another Ana", "chat")
    await asked_by(office.eve, "send hers", "eves")
    trail, others = await office.audit(), (await home.ana.messages("chat"), await office.eve.thread("eves"))
    assert await holding(database, WORD) >= {
        *("threads", "messages", "inbox", "briefings", "events", "runs", "calls", "interrupts", "tasks"),
        *("states", "setup_parts", "attachments", "documents", "passages", "audit", "outbox", "notes"),
    }

    for who in (office.ana, office.aud, office.lim):
        assert code(await who.delete("/users/ana")) == (403, "forbidden")
    await erase(office, "ana")

    assert await holding(database, WORD) == set()
    assert (await ana.get("/threads?archived=any")).json()["items"] == []
    assert [each["owner"] for each in await inbox(office.fay)] == ["eve"]
    assert (await home.ana.messages("chat"), await office.eve.thread("eves")) == others
    assert len((await office.olga.get("/documents?q=refund")).json()["items"]) == 1
    after = await office.audit()
    facts = ("id", "at", "action", "user", "tool", "callId", "threadId", "owner")
    assert [list(map(each.get, facts)) for each in after[: len(trail)]] == [
        list(map(each.get, facts)) for each in trail
    ]
    (decision,) = await office.audit(user="fay")
    assert (decision["detail"]["answer"], decision["erased"]) == ({"approved": True}, True)
    assert [after[-1][key] for key in ("action", "owner", "user")] == ["user_erased", "ana", "olga"]
    assert [each for each in after if each["owner"] == "eve"] == [e for e in trail if e["owner"] == "eve"]
    assert code(await office.eve.post("/threads", json={"id": "chat"})) == (409, "thread_exists")
    # The payment that ran is still named to whoever approves an equal one.
    again = await asked_by(ana, f"send {WORD}", "new")
    assert [each["status"] for each in again["metadata"]["repeats"]] == ["succeeded"]
    assert scene.sent == [WORD]


async def test_what_a_user_typed_in_other_threads_goes_and_the_rest_stays(scene, database):
    otto = User("otto", ["operator", "finance"], claims={"email": f"{WORD}@example.com"})
    office = await scene.open(auth=[ApiKeys({"the-key-of-the-manager": otto}), keys()])
    ana, otto = office.ana, office.serve.client(headers=bearer("the-key-of-the-manager"))
    long = f'{WORD} is "wrong",\nso ' * 200

    await ana.post("/threads", json={"id": "t"})
    upload = await otto.post("/attachments", files={"file": (f"{WORD}.txt", WORD.encode())})
    await otto.say([{"type": "text", "text": f"{WORD} first"}, upload.json()["part"]])
    await otto.post("/threads/t/external", json={"messageType": WORD, "textContent": WORD, "body": [WORD]})
    await ana.settled()
    await ana.say("no")
    for payload in (
        {"approved": False, "reason": WORD},
        {"approved": False, "reason": "no"},
        {"approved": True, "reason": long, "editedArgs": {"text": f"Dear {WORD}, hello", "copies": 2}},
    ):
        (await decide(otto, await asked_by(ana, "send no", "t"), **payload)).raise_for_status()
        await ana.settled()
    await decide(otto, await asked_by(ana, "ask", "t"), answer=WORD)
    await ana.settled()
    await decide(otto, await asked_by(ana, "send it", "deleted"), approved=False, reason=WORD)
    await ana.settled("deleted")
    await ana.delete("/threads/deleted")
    await decide(otto, await asked_by(ana, "plan send it", "tasks"), approved=False, reason=long)
    await ana.settled("tasks")
    for command in ("complete", "cancel", "redirect"):
        if command != "redirect":
            await asked_by(ana, "plan send it", "tasks")
        task = (await ana.get("/threads/tasks/tasks")).json()["items"][-1]
        given = await otto.post(f"/tasks/{task['id']}/directives", json={"command": command, "text": long})
        assert given.is_success, given.text
        await ana.settled("tasks")
    await ana.post("/threads/live/messages?stream=false", json={"content": "wait"})
    await scene.gate.reached()
    (await otto.post("/threads/live/messages?stream=false", json={"content": WORD})).raise_for_status()
    before = await ana.messages()
    assert await holding(database, WORD) >= {"threads", "messages", "events", "runs", "interrupts", "tasks"}

    await erase(office, "otto")
    assert await holding(database, WORD) == set()

    after = await ana.messages()
    assert [each["id"] for each in after] == [each["id"] for each in before]
    said = [each.get("content") for each in after if each["role"] == "user"]
    assert said == [ERASED, "no", "send no", "send no", "send no", "ask"]
    declined = f"Not run: a person declined this call. Their reason: {ERASED}"
    results = [each for each in after if each["role"] == "tool"]
    assert [each["content"] for each in results] == [declined, declined, f"Sent {ERASED}", ERASED]
    assert results[2]["metadata"]["editedArgs"] == {"text": ERASED, "copies": 2}
    decisions = await office.audit(user="otto", action="decision", threadId="t")
    assert [each["detail"]["decision"] for each in decisions] == [
        "declined",
        "declined",
        "approved",
        "answered",
    ]
    assert [each.get("args") for each in decisions[:3]] == [{"text": "no", "copies": 1}] * 2 + [None]

    # His reason "no" was also her argument, which stays.
    assert await run(database, "SELECT count(*) FROM calls WHERE args LIKE '%\"no\"%'") == [(2,)]

    # The threads go on, and a tab that still shows the words does not bring them back.
    scene.gate.open()
    await ana.settled("live")
    assert (await Tab(ana, messages=before).say("Thanks")).text == "Done."
    assert len((await ana.get("/threads/t/branches")).json()["items"]) == 1
    assert await holding(database, WORD) == set()


async def test_their_documents_and_titles_in_other_threads_go_unless_someone_has_replaced_them(
    scene, database
):
    office = await scene.open()
    ana, otto = office.ana, office.otto

    async def add(api, title, content):
        added = await api.post("/documents", json={"threadId": "t", "title": title, "content": content})
        return f"/documents/{added.raise_for_status().json()['id']}"

    for thread in ("t", "u"):
        await ana.say("Hello", thread)
        (await otto.patch(f"/threads/{thread}", json={"title": WORD})).raise_for_status()
    await ana.patch("/threads/u", json={"title": "Mine"})
    await add(otto, WORD, WORD)
    for editor, document, change in (
        (ana, await add(otto, "His", WORD), {"title": "Only renamed"}),
        (ana, await add(otto, "Rewritten", WORD), {"content": "Her own words"}),
        (otto, await add(ana, "Hers", "A typo"), {"content": "No typo"}),
    ):
        (await editor.patch(document, json=change)).raise_for_status()

    await erase(office, "otto")
    assert await holding(database, WORD) == set()
    assert {each["title"] for each in (await ana.get("/documents")).json()["items"]} == {"Rewritten", "Hers"}
    assert [(await ana.thread(each))["title"] for each in ("t", "u")] == ["", "Mine"]


async def test_their_title_goes_even_after_the_audit_trail_has_lost_its_words(scene, database):
    office = await scene.open()
    await office.ana.say("Hello")
    (await office.otto.patch("/threads/t", json={"title": WORD})).raise_for_status()
    await office.serve.server._rt.db.write(lambda tx: audit.erase_old(tx, 2**62, 100))
    await erase(office, "otto")
    assert await holding(database, WORD) == set()


async def test_no_four_eyes_rule_loosens(scene, database):
    office = await scene.open(Ask(quorum=2, role="operator", allow_requester=False))
    await office.ana.say("Hello")
    await office.otto.say("Be quick")
    await decide(office.otto, voted := await asked_by(office.ana, "send one", "other"), approved=True)
    edited = await asked_by(office.ana, "send two", "edited")
    await decide(office.otto, edited, approved=True, editedArgs={"text": WORD})
    await office.ana.settled("edited")
    await erase(office, "otto")

    # Who wrote in a thread still may not approve there, and a vote still counts once.
    asked = await asked_by(office.ana, "send three", "t")
    assert code(await decide(office.otto, asked, approved=True)) == (403, "may_not_answer")
    assert (await decide(office.otto, voted, approved=True)).json()["status"] == "open"
    # The call with his edit was withdrawn, so it cannot run with other arguments than he approved.
    assert (await office.ana.settled("edited"))["interrupts"] == []
    await decide(office.olga, voted, approved=True)
    await office.ana.settled("other")
    assert (scene.sent, await holding(database, WORD)) == (["one"], set())


async def test_a_reason_that_repeats_the_arguments_is_erased_without_changing_what_runs(scene, database):
    office = await scene.open(Ask(role="finance"))
    await decide(
        office.fay,
        await asked_by(office.ana, "send slowly but surely", "t"),
        approved=True,
        reason="slowly but surely",
    )
    await scene.tool_gate.reached()
    await erase(office, "fay")
    assert await run(database, "SELECT args FROM calls") == [('{"text":"slowly but surely","copies":1}',)]
    assert await run(database, "SELECT answer FROM interrupts") == [
        ('{"approved":true,"reason":"[erased]"}',)
    ]
    scene.tool_gate.open()
    assert (await office.ana.settled())["status"] == "idle"
    assert scene.sent == ["slowly but surely"]


async def test_an_erasure_waits_for_a_running_tool_and_survives_a_restart(scene, database, monkeypatch):
    office = await scene.open()
    await decide(office.fay, await asked_by(office.ana, f"send slowly {WORD}", "t"), approved=True)
    await scene.tool_gate.reached()
    monkeypatch.setattr(erasure, "WAIT_SECONDS", 0.2)
    assert code(await office.olga.delete("/users/ana")) == (409, "erasure_unfinished")
    assert await office.audit(action="user_erased") == []

    monkeypatch.setattr(erasure, "_RETRY_MS", 10)
    office = await scene.open()
    (entry,) = await until(lambda: office.audit(action="user_erased"))
    assert (entry["user"], await holding(database, WORD), scene.sent) == ("olga", set(), [])
    assert "unknown" in [each["action"] for each in await office.audit()]


@pytest.mark.databases("sqlite")
async def test_an_erasure_that_is_killed_halfway_is_finished_at_the_next_start(scene, database):
    office = await scene.open()
    for thread in ("t", "u", "v"):
        await asked_by(office.ana, f"send {WORD}", thread)
    await office.eve.say("Hello", "hers")
    await office.serve.stack.aclose()
    async with ServerProcess("tests.access.dying_erasure:app", database=database) as dying:
        with pytest.raises(httpx.TransportError):
            await dying.api.delete("/users/ana", headers=bearer(key_of("olga")))
        assert await dying.ended() == -signal.SIGKILL
    assert await run(database, "SELECT count(*) FROM threads WHERE owner = 'ana'") == [(2,)]

    office = await scene.open()
    (entry,) = await until(lambda: office.audit(action="user_erased"))
    assert (entry["user"], await holding(database, WORD), scene.sent) == ("olga", set(), [])
    assert len(await office.eve.messages("hers")) == 2


async def test_a_large_user_is_erased_in_short_steps_between_which_others_work(scene, database, monkeypatch):
    office = await scene.open()
    for number in range(4):
        await asked_by(office.ana, f"send {WORD}", f"t{number}")
    monkeypatch.setattr(erasure, "ROWS_AT_ONCE", 3)
    db, left = office.serve.server._rt.db, []

    async def write(transaction, write=db.write):
        done = await write(transaction)
        counts = "SELECT (SELECT count(*) FROM threads), count(args) + count(words) FROM audit"
        left.append((await run(database, counts))[0])
        return done

    monkeypatch.setattr(db, "write", lambda transaction: asyncio.ensure_future(write(transaction)))
    await erase(office, "ana")
    assert {threads for threads, _ in left} == set(range(5))
    assert len({entries for threads, entries in left if not threads}) > 4
    assert await holding(database, WORD) == set()


@pytest.mark.databases("sqlite")
async def test_any_id_can_be_erased_and_staff_only_by_staff(scene, database):
    odd = User("https://id.example/7|x")
    office = await scene.open()
    async with (
        office.serve.server.client(odd) as hers,
        office.serve.server.client(User("o", ["*"])) as operator,
    ):
        await hers.create_thread(title=WORD)
        await operator.erase_user(odd.id)
    staff = office.serve.client(headers=bearer(key_of("otto", "*")) | {"Agui-Tenant": "acme"})
    await staff.say(WORD)
    assert code(await office.at("acme").olga.delete("/users/otto?staff=true")) == (403, "forbidden")
    await erase(office.at("acme"), "otto")
    assert await holding(database, WORD)
    assert (await staff.delete("/users/otto?staff=true")).status_code == 204
    assert await holding(database, WORD) == set()
    assert (await office.olga.delete("/users/ana%1Facme")).status_code == 400


async def test_arguments_are_kept_once_and_an_answer_goes_with_its_thread(scene, database):
    office = await scene.open(Ask(role="finance"))
    asked = await asked_by(office.ana, "send first-text", "t")
    await decide(office.fay, asked, approved=True, editedArgs={"text": "second-text", "copies": 1})
    await office.ana.settled()
    await office.ana.resume(await asked_by(office.ana, "ask", "t"), answer=f"Passport {WORD}")
    assert (await office.audit(q=WORD))[0]["detail"]["answer"] == {"answer": f"Passport {WORD}"}
    trail = await office.audit(tool="send")
    assert [each["args"] for each in trail] == [
        {"text": "first-text"},
        {"text": "first-text", "copies": 1},
        *[{"text": "second-text", "copies": 1}] * 5,
    ]
    assert (trail[2]["detail"]["before"], trail[3]["detail"]["answer"]["editedArgs"]) == (
        trail[1]["args"],
        trail[2]["args"],
    )
    assert await office.audit(q="second-text") == trail[2:]

    await office.ana.delete("/threads/t")
    stored = await dump(database)
    # Validation added a default, so there are three versions of the arguments.
    assert [stored["audit"].count(text) for text in ("first-text", "second-text")] == [2, 1]
    assert [name for name in stored if WORD in stored[name]] == []
    assert await office.audit(tool="send") == trail


@pytest.mark.parametrize("removed", ["/threads/t", "/users/otto"])
async def test_an_answer_to_a_tools_own_question_goes_from_what_approvers_were_shown(
    scene, database, removed
):
    office = await scene.open()
    (question,) = (await office.ana.resume(await asked_by(office.ana, "book", "t"), approved=True)).interrupts
    (again,) = (await office.otto.resume(question, answer=f"Passport {WORD}")).interrupts
    assert WORD in again["message"]
    assert WORD in (await office.ana.resume(again, approved=True)).results[0]
    (await office.olga.delete(removed)).raise_for_status()
    # Deleting a thread does not withdraw the webhooks about it.
    left = [name for name, rows in (await dump(database)).items() if WORD in rows]
    assert left == (["outbox"] if removed == "/threads/t" else [])


async def test_audit_retention_takes_the_content_of_ended_calls_and_keeps_the_facts(
    scene, database, monkeypatch
):
    office = await scene.open(audit_retention=timedelta(days=30))
    await decide(office.fay, await asked_by(office.ana, f"send {WORD}", "t"), approved=False, reason=WORD)
    await office.ana.settled()
    await asked_by(office.ana, "send open", "open")
    cutoff = ids.now() + 1
    await until(lambda: ids.now() > cutoff)
    await decide(office.fay, await asked_by(office.ana, "send recent", "t"), approved=True)
    await office.ana.settled()
    before = await office.audit()
    monkeypatch.setattr(maintenance, "now", lambda: cutoff + 30 * 86_400_000)
    monkeypatch.setattr(erasure, "ROWS_AT_ONCE", 1)
    await maintenance.tidy(office.serve.server._rt)
    after = await office.audit()
    assert [(each["action"], each["erased"], "args" in each) for each in after[:4]] == [
        (action, True, False) for action in ("proposed", "awaiting", "decision", "declined")
    ]
    assert (after[2]["user"], after[2]["detail"]["answer"]) == ("fay", {"approved": False})
    assert after[4:] == before[4:]
    assert WORD not in (await dump(database))["audit"]


async def test_the_database_refuses_every_change_to_the_trail_but_erasing(scene, database):
    office = await scene.open()
    await asked_by(office.ana, "send it", "t")
    erasing = "args = NULL, words = NULL, erased = true"
    facts = set(tables.audit.c.keys()) - {"args", "words", "erased"}
    for change in (
        *(f'{erasing}, "{name}" = "{name}"' for name in facts),
        *("args = '{}', words = NULL, erased = true", "args = NULL, words = '{}', erased = true"),
        "args = NULL, words = NULL",
    ):
        with pytest.raises(REFUSED, match="append-only"):
            await run(database, f"UPDATE audit SET {change}")


async def test_an_approver_reads_the_entries_of_the_calls_that_they_decided(scene):
    office = await scene.open()
    for approver, thread in ((office.fay, "t"), (office.fred, "t"), (office.fay, "u")):
        await decide(approver, await asked_by(office.ana, "send it", thread), approved=False)
        await office.ana.settled(thread)
        await asked_by(office.fay, "send mine", ids.new_id("t"))
    trail = await office.audit()
    decided = {each["callId"] for each in trail if each["action"] == "decision" and each["user"] == "fay"}
    hers = [each for each in trail if each["owner"] == "fay" or each["callId"] in decided]
    assert len(hers) == 14

    async def read(api, **params):
        page = (await api.get("/audit", params={"limit": 3, **params})).raise_for_status().json()
        rest = await read(api, **params | {"cursor": page["nextCursor"]}) if "nextCursor" in page else []
        return page["items"] + rest

    assert (await read(office.fay), await read(office.fay, order="newest")) == (hers, hers[::-1])
    assert await read(office.fay, threadId="t") == hers[:4]
    assert (await read(office.eve), await read(office.at("acme").fay)) == ([], [])


def test_every_table_goes_with_a_thread_or_an_owner_or_holds_no_words():
    def is_erased(table):
        above = [key.column.table for key in table.foreign_keys if key.ondelete == "CASCADE"]
        return table in (tables.threads, tables.attachments, *erasures.OWNED) or any(map(is_erased, above))

    wordless = {"jobs", "recent_calls", "restores", "agui_location", "storage", "probes", "rates"}
    left = {table.name for table in tables.metadata.sorted_tables if not is_erased(table)}
    assert left - erasures.KEPT == wordless, (
        "Give a new table a thread or an `owner`, unless it holds no words."
    )


@pytest.mark.parametrize(
    ("phrase", "text", "left"),
    [
        ("no", "Not now, no. Their reason: no", f"Not now, no. Their reason: {ERASED}"),
        ("no", '{"note":"no","now":"no way"}', f'{{"note":"{ERASED}","now":"no way"}}'),
        ('a "long" phrase', 'Sent {"text":"x a \\"long\\" phrase"}', f'Sent {{"text":"x {ERASED}"}}'),
        ("word " * 20, "Result: " + "word " * 9 + "[… left out …] word", f"Result: {ERASED}"),
    ],
)
def test_a_phrase_is_erased_where_it_is_quoted_and_only_in_what_it_is_about(phrase, text, left):
    redaction = Redaction()
    redaction.add_phrases(["call"], [phrase])
    messages = [{"toolCallId": each, "role": phrase, "content": text} for each in ("call", "other")]
    assert redaction.of(messages) == [messages[0] | {"content": left}, messages[1]]


@pytest.mark.databases("sqlite")
async def test_the_guides_command_and_file(scene, database, tmp_path, monkeypatch):
    need("curl")
    guide, office = Page("docs/guides/erasure.md"), await scene.open()
    await office.ana.say(WORD)
    await run_shell(guide.example("sh", url=office.serve.url), AGUI_API_KEY=key_of("olga"))
    assert await holding(database, WORD) == set()
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    (file := tmp_path / "agents.toml").write_text(guide.example("toml"))
    assert Server.from_file(file).audit_retention == timedelta(days=365)
