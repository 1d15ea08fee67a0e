"""A remote agent with approvals in the background, and with tools that finish later."""

import pytest

from agui_server import Approval, Ask
from tests.access.office import decide, inbox
from tests.remote.stand_in import ASKS_TO_PAY, FINISHED, PAYS, STARTED, answer, asking, calls, says
from tests.remote.test_gate import resumes
from tests.support.server import until
from tests.support.tools import Gate, paying
from tests.timers.scene import fates
from tests.timers.test_pending import HOME, Farm

FILES = [STARTED, *calls("pay", cents=5), FINISHED]


@pytest.fixture
def filed(paid):
    return [paying(paid, approval=Ask(background=True))]


def told(remote, words):
    """How many messages of the remote's last request hold these words."""
    return sum(words in (content or "") for _, content in remote.heard)


async def test_the_remote_goes_on_without_a_filed_call_and_hears_its_outcome_once(front, remote, filed, paid):
    api = await front(tools=filed)
    again = [STARTED, *calls("pay", "d", cents=5), FINISHED]
    remote.play(FILES, answer("Filed."), again, answer("Wait."), answer("It is paid."))
    assert (await api.say("Pay")).text == "Filed."
    assert "Not filed again" in (await api.say("Pay again")).results[0]
    (asked,) = await inbox(api)
    for _ in range(2):
        await decide(api, asked, approved=True)
    await fates(api, "done", "declined")
    assert ((await api.messages())[-1]["content"], paid) == ("It is paid.", [5])
    assert (told(remote, "Not run yet"), told(remote, "Paid 5")) == (1, 1)
    assert len({each["threadId"] for each in remote.requests}) == 1


async def test_an_outcome_neither_ends_nor_answers_the_remotes_own_request(front, remote, filed, paid):
    api = await front(tools=filed, middleware=[Approval("send", background=True)])
    both = [STARTED, *calls("pay", "p", cents=5), *calls("send", to="Ann"), asking("c")]
    remote.play(both, PAYS, answer("It is paid."))
    (own,) = (await api.say("Pay and send")).interrupts
    (ours,) = (each for each in await inbox(api) if each["id"] != own["id"])
    await decide(api, ours, approved=True)
    await fates(api, "done")
    assert (paid, len(remote.requests)) == ([5], 1)
    await api.resume(own, approved=True)
    await fates(api, "done", "done")
    assert (resumes(remote), told(remote, "Paid 5"), paid) == ([[{"approved": True}]], 1, [5])


async def test_an_approval_in_mid_turn_is_acted_on_and_its_outcome_sends_no_cut_turn_again(
    front, remote, filed, paid
):
    api = await front(tools=filed)
    remote.play(FILES, [STARTED, *says("Filed."), working := Gate()])
    await api.post("/threads/t/messages?stream=false", json={"content": "Pay"})
    await working.reached()
    await decide(api, (await inbox(api))[0], approved=True)
    working.open()
    await fates(api, "done")
    assert (await api.run("/threads/t/retry", {})).events[-1]["code"] == "remote_turn_unknown"
    assert (paid, len(remote.requests)) == ([5], 2)
    assert (await api.say("Well?")).text == "Fine."
    assert (told(remote, "Paid 5"), paid) == (1, [5])


@pytest.mark.parametrize("writes", [False, True], ids=["waited for", "left behind"])
async def test_the_remote_hears_of_a_tool_that_finishes_later_once(front, remote, serve, writes):
    farm = Farm(serve)
    farm.api = await front(tools=[farm.tool()], server=HOME)
    remote.play([STARTED, *calls("render"), FINISHED])
    await farm.start()
    await farm.handed_on()
    farm.api = await front(tools=[farm.tool()], server=HOME)
    if writes:
        assert (await farm.api.say("Hello")).text == "Fine."
    for _ in range(2):
        await farm.report(result="A film")
    await fates(farm.api, "done")
    await until(lambda: told(remote, "A film"))
    assert (told(remote, "A film"), told(remote, "No result yet"), len(farm.paths)) == (1, writes, 1)


@pytest.mark.parametrize("writes", [False, True], ids=["waited for", "left behind"])
async def test_an_approved_call_beside_one_that_finishes_later_is_passed_on_once(
    front, remote, serve, writes
):
    farm = Farm(serve)
    api = farm.api = await front(tools=[farm.tool()], server=HOME)
    remote.play([STARTED, *calls("render", "r"), *ASKS_TO_PAY[1:]], PAYS)
    (asked,) = (await api.say("Render and pay")).interrupts
    await decide(api, asked, approved=True)
    if writes:
        await api.say("Hello")
    await farm.report(result="A film")
    await fates(api, "done", "done")
    await until(lambda: told(remote, "A film"))
    assert (resumes(remote), len(farm.paths)) == ([[{"approved": True}]], 1)
