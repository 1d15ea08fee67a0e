"""Approvers see what will run, and guests approve only what they are allowed to."""

import pytest

from agui_server import ApiKeys, Ask, Context, Guests, User, tool
from agui_server.testing import ScriptedModel, call

pytestmark = pytest.mark.databases("sqlite", "postgres")
USERS = [
    User("customer"),
    User("first", ["finance"]),
    User("second", ["finance"]),
    User("staff", ["operator"]),
]
KEYS = ApiKeys({user.id * 8: user for user in USERS})


@pytest.fixture
def office(serve, paid):
    """Serves a payment that is previewed in euros, and gives a client for each user."""

    async def start(*auth, **terms):
        def previewed(cents):
            return Ask("Pay", details={"amount": f"EUR {cents / 100:.2f}", "_cents": cents}, **terms)

        @tool(approval=previewed)
        def pay(ctx: Context, account: str, cents: int) -> str:
            paid.append((account, cents, ctx.shown["amount"]))
            return "Paid."

        model = ScriptedModel(*[call("pay", account="DE01", cents=7500), "Done."] * 2)
        await serve(model, [pay], server={"auth": [KEYS, *auth]})
        return [serve.client(headers={"Authorization": f"Bearer {user.id * 8}"}) for user in USERS]

    return start


async def test_an_edit_is_previewed_and_what_was_shown_matches_what_ran(office, paid):
    customer, stranger, _, _ = await office()
    (asked,) = (await customer.say("Pay")).interrupts
    edit, path = {"account": "DE01", "cents": 750_000}, f"/interrupts/{asked['id']}/preview"
    shown = {"message": "Pay", "details": {"amount": "EUR 7500.00"}}
    previewed = (await customer.post(path, json={"args": edit})).json()
    assert [each["text"] for each in previewed.pop("fields")] == ["DE01", "750000"]
    changes = [{"label": "Cents", "before": "7500", "after": "750000"}]
    assert previewed == shown | {"reason": "Pay", "changes": changes}
    assert asked["metadata"]["reason"] == "Pay"
    assert (await customer.post(path, json={"args": {"cents": "x"}})).json()["error"][
        "code"
    ] == "invalid_edit"
    assert (await stranger.post(path, json={"args": edit})).status_code == 404
    assert (await customer.thread())["interrupts"] == [asked]

    await customer.resume(asked, approved=True, editedArgs=edit)
    assert paid == [("DE01", 750_000, "EUR 7500.00")]
    trail = (await customer.get("/audit", params={"order": "oldest"})).json()["items"]
    assert [
        (entry["action"], entry["detail"]["shown"]) for entry in trail if "shown" in entry.get("detail", {})
    ] == [
        ("awaiting", {"message": "Pay", "details": {"amount": "EUR 75.00"}}),
        ("ready", shown),
    ]
    assert (await customer.post(path, json={"args": edit})).status_code == 409


async def test_the_second_approver_sees_who_changed_what(office, paid):
    customer, first, second, _ = await office(role="finance", quorum=2)
    (asked,) = (await customer.say("Pay")).interrupts
    edit = {"approved": True, "editedArgs": {"account": "XX99", "cents": 7500}}
    reply, again = [(await first.post(f"/interrupts/{asked['id']}", json=edit)).json() for _ in range(2)]
    assert (reply["status"], again) == ("superseded", reply)
    assert (await second.post(f"/interrupts/{asked['id']}", json={"approved": True})).status_code == 409

    (item,) = (await second.get("/interrupts")).json()["items"]
    seen = {name: item["metadata"][name] for name in ("editedBy", "before", "args", "approvedBy")}
    assert (item["id"], item["message"]) == (reply["supersededBy"], "Pay. first has changed the arguments.")
    assert seen == {
        "editedBy": "first",
        "before": {"account": "DE01", "cents": 7500},
        "args": edit["editedArgs"],
        "approvedBy": ["first"],
    }
    await second.post(f"/interrupts/{item['id']}", json={"approved": True})
    await customer.settled()
    assert paid == [("XX99", 7500, "EUR 75.00")]


async def a_guest(serve):
    token = (await serve.client().post("/guests")).json()["token"]
    return serve.client(headers={"Authorization": f"Bearer {token}"})


@pytest.mark.databases("sqlite")
async def test_a_guests_payment_waits_for_an_operator(serve, office, paid):
    *_, staff = await office(Guests(secret="s" * 32, agents=["agent"], may_approve=[]))
    guest = await a_guest(serve)
    (asked,) = (await guest.say("Pay")).interrupts
    assert (await guest.post(f"/interrupts/{asked['id']}", json={"approved": True})).status_code == 403
    assert (asked["metadata"]["roles"], paid) == (["operator"], [])
    assert [item["id"] for item in (await staff.get("/interrupts")).json()["items"]] == [asked["id"]]
    await staff.resume(asked, approved=True)
    assert len(paid) == 1


@pytest.mark.databases("sqlite")
async def test_a_guest_cannot_approve_what_an_operator_asked_for_in_their_thread(serve, office):
    *_, staff = await office(Guests(secret="s" * 32, agents=["agent"]))
    guest = await a_guest(serve)
    await guest.post("/threads", json={"id": "t"})
    (asked,) = (await staff.say("Pay")).interrupts
    assert (await guest.post(f"/interrupts/{asked['id']}", json={"approved": True})).status_code == 403


@pytest.mark.databases("sqlite")
async def test_a_guest_approves_what_is_expressly_allowed(serve, office, paid):
    await office(Guests(secret="s" * 32, agents=["agent"], may_approve=["p*"]))
    guest = await a_guest(serve)
    await guest.resume((await guest.say("Pay")).interrupts[0], approved=True)
    assert len(paid) == 1


async def test_the_audit_trail_keeps_the_repeat_that_the_preview_of_an_edit_named(office, paid):
    customer, *_ = await office()
    (first,) = (await customer.say("Pay")).interrupts
    await customer.resume(first, approved=True)
    question = (await customer.messages())[0]
    (again,) = (await customer.say("Pay", replaces=question["id"])).interrupts
    edit = {"account": "DE01", "cents": 1}
    shown = (await customer.post(f"/interrupts/{again['id']}/preview", json={"args": edit})).json()
    assert [each["callId"] for each in shown["repeats"]] == [first["toolCallId"]]

    await customer.resume(again, approved=True, editedArgs=edit)

    query = {"callId": again["toolCallId"], "action": "ready"}
    (entry,) = (await customer.get("/audit", params=query)).json()["items"]
    assert entry["detail"]["shown"]["message"] == shown["message"]
