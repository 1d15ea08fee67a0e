"""One of everything that a user can own. Each is keyed by the name that it has in a route's path."""

from agui_server import Agent, save_note
from agui_server.testing import ScriptedModel, call
from tests.access.office import clerk

MARK = "only-for-ana"


async def furnish(office, **options):
    delegate = call("delegate", tasks=[{"id": "a", "agent": "helper", "goal": MARK}])
    helper = Agent("helper", model=ScriptedModel(then=MARK))
    await office.open(
        model=ScriptedModel([delegate, call("save_note", text=MARK)], then=clerk),
        tools=[save_note],
        subagents=[helper],
        direct_calls=True,
        server={"record_prompts": True, **options.pop("server", {})},
        **options,
    )
    await office.ana.say(MARK, "hers")
    (task,) = (await office.ana.get("/threads/hers/tasks")).json()["items"]
    (asked,) = (await office.ana.say(f"pay 5 {MARK}", "hers", state={"note": MARK})).interrupts
    attachment = await office.ana.post("/attachments", files={"file": ("note.txt", MARK.encode())})
    document = await office.ana.post("/documents", json={"title": MARK, "content": MARK, "threadId": "hers"})
    proposal = {"tool": "pay", "args": {"cents": 6}, "reason": MARK}
    direct = await office.ana.post("/agents/agent/calls", json=proposal, headers={"Idempotency-Key": "hers"})
    answer = [each for each in await office.ana.messages("hers") if each["role"] == "assistant"][-1]
    rated = f"/threads/hers/messages/{answer['id']}/feedback"
    (await office.ana.post(rated, json={"rating": "down", "comment": MARK})).raise_for_status()
    (run,) = (await office.olga.get("/threads/hers/runs?limit=1")).json()["items"]
    return {
        "message_id": answer["id"],
        "prompt_id": run["steps"][0]["promptId"],
        "call_id": direct.json()["id"],
        "thread_id": "hers",
        "note_id": (await office.ana.get("/me/notes")).json()["items"][0]["id"],
        "interrupt_id": asked["id"],
        "task_id": task["id"],
        "attachment_id": attachment.json()["id"],
        "document_id": document.json()["id"],
    }
