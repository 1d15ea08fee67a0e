"""Erasing an approver or an operator, whose words have spread from a call or a file to other places."""

import pytest

from agui_server import Agent, Approval, Ask, Context, ask_user, tool
from agui_server.core.ops.redaction import ERASED
from agui_server.runtime.ops import erasure
from agui_server.testing import ScriptedModel, call
from tests.access.dumps import holding
from tests.access.office import code, decide, inbox
from tests.access.test_erasure import WORD, Scene, asked_by, erase
from tests.support.server import until

pytestmark = [pytest.mark.slow, pytest.mark.databases("sqlite", "postgres")]

SENTENCE = f"Dear {WORD}, hello"


async def test_an_edit_leaves_results_notices_and_the_warnings_of_later_calls(office, database):
    await Scene(office).open()
    ana = office.ana
    await ana.say("Not high")
    for thread, text in (("t", "high"), ("short", WORD), ("left", SENTENCE)):
        edit = {"text": text}
        await decide(office.fay, await asked_by(ana, "send it", thread), approved=True, editedArgs=edit)
        await ana.settled(thread)
    await ana.say("Start again", "left", replaces=(await ana.messages("left"))[0]["id"])
    assert WORD in (await asked_by(ana, "send more", "left"))["message"]

    await erase(office, "fay")
    assert await holding(database, WORD) == set()
    said = [each.get("content") for each in await ana.messages()]
    assert (said[0], said[-2]) == ("Not high", f"Sent {ERASED}")
    (later,) = await inbox(office.fred)
    assert later["metadata"]["args"] == {"text": "more", "copies": 1}
    assert (await office.audit(callId=later["toolCallId"]))[0]["args"] == {"text": "more"}


async def test_notices_lose_an_edited_name_and_the_name_of_a_file(office, database):
    @tool(approval=Ask(role="finance"))
    async def greet(ctx: Context, name: str) -> None:
        await ctx.notify(f"We wrote to {name} today.", "success")

    await office.open(model=ScriptedModel(call("greet", name="Ana"), then="Done."), tools=[greet])
    asked = await asked_by(office.ana, "Go", "t")
    await decide(office.fay, asked, approved=True, editedArgs={"name": WORD})
    await office.ana.settled()
    upload = await office.otto.post("/attachments", files={"file": (f"my{WORD}.pdf", b"%PDF-1.4 broken")})
    await office.otto.say([upload.json()["part"]])

    for name in ("fay", "otto"):
        await erase(office, name)
    assert await holding(database, WORD) == set()
    edit, *notices = [each["content"] for each in await office.ana.messages() if each["role"] == "activity"]
    assert (edit["editedArgs"], edit["fields"][0]["text"]) == ({"name": ERASED}, ERASED)
    assert notices == [
        {"message": f"We wrote to {ERASED} today.", "level": "success"},
        {"message": ERASED, "level": "warning"},
    ]


async def test_an_edited_plan_loses_its_goals_and_is_stopped_if_it_waits(office, database):
    helper = Agent("helper", model=ScriptedModel(call("ask_user", question="Which?")), tools=[ask_user])
    await office.open(
        model=ScriptedModel(then=Scene(office).answer),
        subagents=[helper],
        middleware=[Approval("delegate", role="finance")],
    )
    plan = {"tasks": [{"id": "a", "agent": "helper", "goal": f"{SENTENCE}\n{'and more ' * 200}".strip()}]}
    await decide(office.fay, await asked_by(office.ana, "plan it", "t"), approved=True, editedArgs=plan)
    await until(lambda: inbox(office.ana))

    await erase(office, "fay")
    assert await holding(database, WORD) == set()
    (task,) = (await office.ana.get("/threads/t/tasks")).json()["items"]
    assert (task["goal"], task["status"]) == (ERASED, "cancelled")
    assert (await office.ana.say("Thanks")).text == "Done."


async def test_only_a_claimed_call_is_waited_for_and_it_holds_up_nothing_else(office, database, monkeypatch):
    await office.open(
        Ask(role="finance"),
        direct_calls=True,
        caller_tools=["mail"],
        middleware=[Approval("mail", role="finance")],
    )
    ana, paths, redacted = office.ana, [], []
    for key in "ab":
        proposal = {"tool": "mail", "args": {"text": key}}
        made = (await ana.post("/agents/agent/calls", json=proposal, headers={"Idempotency-Key": key})).json()
        await decide(
            office.fay, {"id": made["interruptId"]}, approved=True, editedArgs={"text": key + SENTENCE}
        )
        paths.append(f"/calls/{made['id']}")
        assert (await ana.get(paths[-1], params={"wait": 30})).json()["status"] == "ready"
    unclaimed, claimed = paths
    (await ana.post(f"{claimed}/claim", json={})).raise_for_status()
    await decide(office.fay, await office.ask(), approved=False, reason=WORD)
    await ana.settled()
    upload = await office.fay.post("/attachments", files={"file": ("hers.txt", b"Hers")})

    def redact(rt, who, thread_id, tx, redact=erasure.redact):
        redacted.append(thread_id)
        return redact(rt, who, thread_id, tx)

    monkeypatch.setattr(erasure, "redact", redact)
    monkeypatch.setattr(erasure, "WAIT_SECONDS", 0.6)
    assert code(await office.olga.delete("/users/fay")) == (409, "erasure_unfinished")
    assert redacted.count("t") == 1
    assert (await office.fay.get(f"/attachments/{upload.json()['id']}")).status_code == 404
    assert code(await ana.post(f"{unclaimed}/claim", json={})) == (409, "not_ready")

    assert (await ana.post(f"{claimed}/result", json={"result": "Sent"})).json()["status"] == "succeeded"
    monkeypatch.undo()
    await erase(office, "fay")
    assert await holding(database, WORD) == set()


async def test_reasons_and_edits_leave_the_outcomes_of_background_requests(office, database):
    await Scene(office).open(lambda text: Ask(f"Send {text}?", role="finance", background=True))
    for payload in (
        {"approved": False, "reason": WORD},
        {"approved": False, "reason": f"{SENTENCE} again"},
        {"approved": True, "editedArgs": {"text": f"{WORD}2"}},
        {"approved": True, "editedArgs": {"text": f'Say "{WORD}"\nagain'}},
    ):
        await office.ana.say("send it")
        (asked,) = await inbox(office.fay)
        (await decide(office.fay, asked, **payload)).raise_for_status()
        await office.ana.settled()
    assert await holding(database, WORD) >= {"messages", "interrupts"}
    await erase(office, "fay")
    assert await holding(database, WORD) == set()
