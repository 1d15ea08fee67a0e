"""The context entry with the user's time zone, which chat clients add by themselves."""

import pytest

from agui_server.core.runs.time_zone import DESCRIPTION
from agui_server.store import threads
from agui_server.testing import ScriptedModel, call
from tests.content.files import KEYS, signed_in
from tests.support.tools import paying

CART = {"description": "Cart", "value": "a lamp"}
BLANK = {"description": "", "value": ""}


def zone(name):
    return {"description": DESCRIPTION, "value": name}


async def stored_context(serve):
    return (await serve.server._rt.db.read(lambda tx: threads.get(tx, "t"))).setup["context"]


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ([zone("Asia/Tokyo")], [CART, zone("Asia/Tokyo")]),
        ([BLANK, zone("Asia/Tokyo")], [zone("Asia/Tokyo")]),
        ([], [zone("Europe/Oslo")]),
    ],
)
async def test_the_zone_and_the_applications_context_do_not_displace_each_other(serve, given, kept):
    api = await serve(ScriptedModel(then="Noted."))
    await api.say("Hello", context=[CART, zone("Europe/Oslo")])
    await api.say("Book it for tomorrow", context=given)
    assert await stored_context(serve) == kept


@pytest.mark.parametrize(
    ("given", "steered"),
    [
        ([CART], False),
        ([CART, zone("Asia/Tokyo")], False),
        ([zone("Pay twice")], False),
        ([CART | {"value": "x"}], True),
    ],
)
async def test_an_approver_neither_changes_the_zone_nor_steers_by_it(serve, given, steered):
    await serve(
        ScriptedModel(call("pay", cents=5), "Paid."), [paying([], approval=True)], server={"auth": KEYS}
    )
    ana, ops = signed_in(serve, "ana", "ops")
    (asked,) = (await ana.say("Pay", context=[CART, zone("Europe/Oslo")])).interrupts
    await ops.resume(asked, approved=True, context=given)
    assert (await stored_context(serve))[1:] == [zone("Europe/Oslo")]
    actions = [entry["action"] for entry in (await ops.get("/audit")).json()["items"]]
    assert ("steered" in actions) == steered
