import asyncio
import random
from contextlib import aclosing

import pytest
from ag_ui import core as agui

from agui_client import Refused, Unreachable
from agui_server.runtime.runs import advance
from agui_server.testing import ScriptedModel

WORDS = " ".join(f"wörd{number}" for number in range(20))


async def read_to(stream, kind):
    async with aclosing(aiter(stream)) as events:
        async for event in events:
            if isinstance(event, kind):
                return event
    raise AssertionError(f"the stream ended before {kind}")


@pytest.mark.parametrize("seed", range(4))
async def test_a_stream_cut_anywhere_loses_and_repeats_nothing(serve, relay, connect, seed):
    model = ScriptedModel(WORDS)
    await serve(model)
    relay.cuts = [random.Random(seed).randrange(1, 400), 700, 500 + seed * 31]
    whole = connect(serve.url).send("t", "hi", run_id="r")
    run = connect(relay.url).send("t", "hi", run_id="r")
    assert [event async for event in run] == [event async for event in whole]
    assert relay.connections > 2
    assert (run.text, len(model.requests)) == (WORDS, 1)


async def test_a_silent_connection_is_given_up(serve, relay, connect):
    await serve(ScriptedModel(WORDS))
    relay.cuts, relay.stalls = [700], True
    assert (await connect(relay.url, timeout=0.5).send("t", "hi")).text == WORDS


async def test_a_run_is_followed_through_a_restart(serve, relay, connect):
    await serve(ScriptedModel(["A first try", lambda _: asyncio.Event().wait()]))
    run = connect(relay.url).send("t", "hi")
    async for event in run:
        if isinstance(event, agui.TextMessageContentEvent) and run.text == "A first try":
            await serve(ScriptedModel("The answer."))
    assert (run.outcome, run.text) == ("success", "The answer.")


async def test_it_gives_up_in_the_end_and_can_be_tried_again(serve, relay, connect):
    await serve(ScriptedModel(WORDS))
    relay.cuts = [700, *[0] * 50]
    run = connect(relay.url, patience=0.2).send("t", "hi")
    with pytest.raises(Unreachable, match="could not be rejoined"):
        await run
    assert run.outcome is None
    relay.cuts = []
    assert (await run).text == WORDS


async def test_rejoining_does_not_bring_back_a_deleted_thread(serve, connect):
    await serve(ScriptedModel(then=WORDS))
    client = connect(serve.url)
    run = client.send("t", "hi")
    await read_to(run, agui.TextMessageStartEvent)
    await client.delete_thread("t")
    with pytest.raises(Refused, match="no such thread"):
        await run


async def test_a_run_is_rejoined_after_its_events_were_trimmed(serve, connect, monkeypatch):
    monkeypatch.setattr(advance, "KEPT_EVENTS", 0)
    model = ScriptedModel(WORDS, "A later answer.")
    await serve(model)
    client = connect(serve.url)
    run = client.send("t", "hi")
    await read_to(run, agui.TextMessageStartEvent)
    await client.send("t", "hi", run_id=run.id)
    await client.send("t", "and then?")

    rest = [event async for event in run]

    assert rest[0].metadata == {"snapshot": True}
    assert (run.outcome, run.text, len(model.requests)) == ("success", WORDS, 2)


async def test_a_feed_opens_with_how_the_last_run_ended(serve, connect):
    await serve(ScriptedModel(["Well", lambda _: asyncio.Event().wait()], "Fine."))
    client = connect(serve.url)
    await read_to(client.send("t", "hi"), agui.TextMessageContentEvent)
    await client.cancel("t")
    await read_to(client.follow("t", after=0), agui.RunFinishedEvent)
    opened = await read_to(client.follow("t"), agui.RunFinishedEvent)
    assert (opened.outcome.type, opened.metadata) == ("success", {"ending": {"reason": "stopped"}})

    await client.send("t", "again")
    assert (await read_to(client.follow("t"), agui.RunFinishedEvent)).metadata is None


async def test_a_feed_goes_on_from_its_cursor(serve, connect):
    await serve(ScriptedModel("One.", "Two."))
    client = connect(serve.url)
    await client.send("t", "first")
    feed = client.follow("t")
    await read_to(feed, agui.RunFinishedEvent)
    second = await client.send("t", "second")
    assert (await read_to(client.follow("t", after=feed.cursor), agui.RunStartedEvent)).run_id == second.id
