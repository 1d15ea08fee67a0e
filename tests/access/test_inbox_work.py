"""What someone who approves all day needs of the inbox: search, the exchange and its files, and their decisions."""

import pytest

from agui_client import Client
from agui_server import Ask, Media, ask_user, tool
from agui_server.runtime.runs import exchange
from agui_server.testing import ScriptedModel, call
from tests.access.office import code, decide, inbox, key_of
from tests.support.pdfs import png
from tests.support.server import Tab
from tests.tasks.crew import Crew, plan, task

pytestmark = pytest.mark.databases("sqlite", "postgres")
FINANCE = Ask("Überweisung", role="finance")


async def attach(api, name, text):
    return (await api.post("/attachments", files={"file": (name, text.encode())})).json()


def saying(text, file):
    return [{"type": "text", "text": text}, file["part"]]


async def test_approver_reads_the_exchange_and_its_files_but_no_result(office):
    @tool(read_only=True)
    def look_up() -> list:
        return ["the-balance", Media("image/png", png(8), "statement.png")]

    turns = (
        "Hello.",
        call("look_up"),
        call("ask_user", question="All of it?"),
        ["Paying.", call("pay", cents=5)],
    )
    await office.open(FINANCE, model=ScriptedModel(*turns, then="Done."), tools=[look_up, ask_user])
    invoice, later, unsent = [
        await attach(office.ana, f"{name}.txt", name) for name in ("invoice", "later", "unsent")
    ]
    await office.ana.say("Hi")
    (question,) = (await office.ana.say(saying("This is due", invoice))).interrupts
    (asked,) = (await office.ana.resume(question, answer="yes")).interrupts
    await Tab(office.ana).say("Hurry")
    path = f"/interrupts/{asked['id']}"

    reply = await office.fay.get(f"{path}/exchange")
    lines = reply.json()["items"]
    assert [(line["speaker"], line["text"], line.get("held")) for line in lines] == [
        ("user", "Hi", None),
        ("agent", "Hello.", None),
        ("user", "This is due", None),
        ("tool", "look_up", None),
        ("agent", "All of it?", None),
        ("user", "yes", None),
        ("agent", "Paying.", None),
        ("user", "Hurry", True),
    ]
    assert (lines[2]["files"], "the-balance" in reply.text) == ([invoice["part"]], False)
    assert (await office.fay.get(f"{path}/attachments/{invoice['id']}")).text == "invoice"
    assert (await office.fay.get(f"/attachments/{invoice['id']}")).status_code == 404
    assert (await office.eve.get(f"{path}/attachments/{invoice['id']}")).status_code == 404

    await decide(office.fay, asked, approved=True)
    await office.ana.settled()
    await office.ana.say(saying("Something else", later))
    result = next(each for each in await office.ana.messages() if each["role"] == "tool")
    for file_id in (later["id"], unsent["id"], result["content"][1]["metadata"]["attachmentId"]):
        assert code(await office.fay.get(f"{path}/attachments/{file_id}")) == (404, "unknown_attachment")
    assert (await office.fay.get(f"{path}/exchange")).json()["items"] == lines[:-1]


async def test_old_file_is_in_the_exchange_only_if_the_call_names_it(office, monkeypatch):
    @tool(approval=FINANCE)
    def book(file: str) -> None: ...

    monkeypatch.setattr(exchange, "LINES_SHOWN", 2)
    await office.open(model=ScriptedModel("1", "2", call("book", file="named.txt")), tools=[book])
    files = [await attach(office.ana, name, name) for name in ("named.txt", "other.txt")]
    for file in files:
        await office.ana.say(saying(file["filename"], file))
    path = f"/interrupts/{(await office.ana.say('Book it')).interrupts[0]['id']}"

    found = (await office.fay.get(f"{path}/exchange")).json()
    assert ([line["text"] for line in found["items"]], found["partial"]) == (
        ["named.txt", "2", "Book it"],
        True,
    )
    assert [(await office.fay.get(f"{path}/attachments/{each['id']}")).status_code for each in files] == [
        200,
        404,
    ]


async def test_exchange_of_a_specialists_call_is_the_users_conversation(serve):
    api = await Crew(plan(task("a", "pay rent"))).serve(serve)
    (asked,) = (await api.say("See to the bills")).interrupts
    lines = (await api.get(f"/interrupts/{asked['id']}/exchange")).json()["items"]
    assert [line["text"] for line in lines] == ["See to the bills"]


async def test_inbox_is_searched_outlined_and_read_by_id(office):
    await office.open(lambda cents: FINANCE if cents < 900 else True)
    first, second, hidden = [
        (await office.ask(cents, f"t{cents}", by))["id"]
        for cents, by in ((111, "ana"), (222, "eve"), (999, "ana"))
    ]
    await office.eve.patch("/threads/t222", json={"title": "Garden party"})

    for query, expected in (
        ("", [first, second]),
        ("üBERW", [first, second]),
        ("EVE garden", [second]),
        ("ana garden", []),
        (first, [first]),
        ("cents", []),
        ("%", []),
    ):
        assert [item["id"] for item in await inbox(office.fay, q=query)] == expected, query
        assert (await office.fay.get("/inbox", params={"q": query})).json()["ids"] == expected, query
    brief = (await office.fay.get("/inbox?limit=1")).json()
    assert brief == {"ids": [first], "more": True, "agents": ["agent"], "tools": ["pay"]}
    found = await inbox(office.fay, ids=f"{second},{hidden},none,{first}")
    assert [item["id"] for item in found] == [second, first]
    assert (await office.fay.get("/interrupts", params={"ids": ",".join("x" * 51)})).status_code == 400


async def test_decided_lists_ones_own_answers_newest_first_with_what_came_of_them(office):
    await office.open(lambda cents: Ask(role="finance", quorum=2 if cents == 3 else 1))
    asked = [await office.ask(cents, f"t{cents}") for cents in range(1, 6)]
    await decide(office.fay, asked[1], approved=False, reason="Not ours")
    await decide(office.fay, asked[0], approved=True, editedArgs={"cents": 9})
    await decide(office.fay, asked[2], approved=True)
    await decide(office.fred, asked[3], approved=True)
    await office.ana.settled("t1")
    await office.ana.settled("t2")

    async with Client(office.serve.url, token=key_of("fay")) as client:
        voted, edited, declined = [item async for item in client.inbox.decided()]
        assert [line.text for line in await client.inbox.exchange(voted.id)] == ["pay 3", "I will pay."]
        assert [item.id async for item in client.inbox.items(search=asked[4]["id"])] == [asked[4]["id"]]
    assert [(item.status, item.fate, item.decisions[0].decision) for item in (voted, edited, declined)] == [
        ("open", "waiting", "voted"),
        ("approved", "done", "approved"),
        ("declined", "declined", "declined"),
    ]
    assert (edited.decisions[0].edited_args, declined.decisions[0].text) == ({"cents": 9}, "Not ours")
    page = (await office.fay.get("/interrupts?decided=true&limit=2")).json()
    assert [item["id"] for item in await inbox(office.fay, decided=True, cursor=page["nextCursor"])] == [
        declined.id
    ]
    assert [item["id"] for item in await inbox(office.fay, decided=True, q=edited.id)] == [edited.id]
    assert await inbox(office.fay, decided=True, tool="other") == await inbox(office.ana, decided=True) == []
    await office.ana.delete("/threads/t1")
    assert (await office.fay.get("/inbox?decided=true")).json()["ids"] == [voted.id, declined.id]
