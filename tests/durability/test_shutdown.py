import signal
from pathlib import Path

from tests.support.server import Tab, resolved


async def slow_payment(bank, thread):
    """The request that approves it, from a client whose hanging up would cancel the run."""
    tab = Tab(bank.api, thread=thread)
    (asked,) = (await tab.say("pay_slowly")).interrupts
    return tab.path, tab.body(resume=[resolved(asked, approved=True)])


async def test_sigterm_closes_idle_feeds_at_once_and_lets_live_runs_finish(bank):
    api = bank.api
    await bank.start(GRACE="600")
    await api.say("hello", "idle")
    watched, unwatched = await slow_payment(bank, "watched"), await slow_payment(bank, "unwatched")
    async with api.live(f"{unwatched[0]}?on_disconnect=continue", unwatched[1]):
        await bank.reached("unwatched")
    async with api.live("/threads/idle/events") as feed, api.live(*watched) as run:
        await bank.reached("watched")
        bank.signal(signal.SIGTERM)
        await feed.rest()
        Path(f"{bank.journal}.watched").touch()
        assert (await run.rest()).text == "Result: Paid"
    Path(f"{bank.journal}.unwatched").touch()
    await bank.ended()
    assert (bank.payments(), bank.output) == ({"watched": 1, "unwatched": 1}, "")

    await bank.start()
    assert (await api.messages("unwatched"))[-1]["content"] == "Result: Paid"


async def test_what_outlasts_the_grace_period_goes_on_after_the_restart(bank):
    api = bank.api
    await bank.start(GRACE="0.2", STALL="1")
    tab = Tab(api, thread="mid-text").type("pay")
    async with (
        api.live(tab.path, tab.body()) as speaking,
        api.live(*await slow_payment(bank, "stuck")) as paying,
    ):
        await bank.reached("stuck")
        await speaking.until("TEXT_MESSAGE_CONTENT")
        bank.signal(signal.SIGTERM)
        for live in (speaking, paying):
            assert (await live.rest()).events[-1]["code"] == "server_restarting"
    await bank.ended()

    await bank.start()
    for thread, kind in (("mid-text", "approval"), ("stuck", "unknown_outcome")):
        assert [each["metadata"]["kind"] for each in (await api.settled(thread))["interrupts"]] == [kind]
    assert not bank.payments()
