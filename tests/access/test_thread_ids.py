"""Work and messages must not land in the thread of whoever got to an id first."""

import pytest

from tests.access.office import code
from tests.support.server import Tab

NOTE = {"messageType": "note", "textContent": "The code is 4711"}


@pytest.mark.databases("sqlite", "postgres")
async def test_deleted_threads_id_is_open_only_to_its_owner_and_operators(office):
    await office.open()
    for heir in (office.ana, office.ana, office.olga):
        assert (await heir.post("/threads", json={"id": "t"})).status_code == 201
        await heir.delete("/threads/t")
        takes = [
            await office.eve.post("/threads", json={"id": "t"}),
            await office.eve.post("/threads/t/messages", json={"content": "Mine"}),
            await office.eve.post("/agents/agent", json=Tab(office.eve).type("Mine").body()),
            await office.eve.post("/tasks", json={"objective": "Mine", "threadId": "t"}),
            await office.olga.post("/threads/t/external", json=NOTE),
        ]
        assert [each.status_code for each in takes] == [409, 404, 404, 404, 404]


async def test_operator_who_means_to_start_a_thread_does_not_get_a_strangers(office):
    await office.open()
    await office.eve.say("Mine")
    before = await office.eve.messages()
    starts = [
        await office.olga.post("/tasks", json={"objective": "Secret", "threadId": "t"}),
        await office.olga.post("/agents/agent", json=Tab(office.olga).type("Secret").body()),
        await office.olga.post("/threads/t/messages", json={"content": "Secret", "agent": "agent"}),
        await office.olga.post("/threads/t/external", json=NOTE | {"owner": "ana"}),
    ]
    assert list(map(code, starts)) == [(409, "thread_exists")] * 3 + [(409, "wrong_owner")]
    assert await office.eve.messages() == before
    await office.eve.post("/threads", json={"id": "empty"})
    first = await office.olga.post("/threads/empty/messages", json={"content": "Secret", "agent": "agent"})
    assert code(first) == (409, "thread_exists")


async def test_operator_can_still_steer_a_thread_that_they_know(office):
    await office.open()
    await office.eve.say("Hello")
    assert (await Tab(office.olga, messages=await office.olga.messages()).say("Hi")).outcome == "success"
    assert (await office.olga.say("Hi again")).outcome == "success"
    assert (await office.olga.post("/threads/t/external", json=NOTE | {"owner": "eve"})).status_code == 202
