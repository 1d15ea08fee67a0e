import asyncio
import sys

import pytest

from tests.access.confined import FILLS_BEFORE_THE_START, FILLS_WHILE_IT_RUNS, NEVER_ENDS
from tests.access.office import code, decide
from tests.support.process import ServerProcess
from tests.support.server import until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.databases("sqlite"),
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits"),
]
MB = 2**20


@pytest.fixture
async def process(database):
    async with ServerProcess("tests.access.confined:app", database=database) as process:
        yield process


async def test_full_disk_fails_clearly_runs_nothing_unrecorded_and_passes(process):
    api = process.api

    async def disk(state=""):
        """Gives what has been paid."""
        return (await api.get("/control", params={"disk": state})).json()

    async def actions(thread):
        return [entry["action"] for entry in (await api.get(f"/audit?threadId={thread}")).json()["items"]]

    (asked,) = (await api.say("pay 5")).interrupts
    await disk("full")
    for refused in (
        await decide(api, asked, approved=True),
        await api.post("/threads/u/messages", json={"content": "hi"}),
    ):
        assert (code(refused), "disk" in refused.text) == ((503, "storage_full"), True)
    assert code(await api.get("/readyz")) == (503, "storage_full")
    assert ((await api.thread())["interrupts"], await disk("free")) == ([asked], [])
    assert (await api.get("/readyz")).is_success
    assert (await api.resume(asked, approved=True)).results == ["Paid 5"]

    for cents, runs_before_space_returns in ((FILLS_BEFORE_THE_START, 0), (FILLS_WHILE_IT_RUNS, 1)):
        thread = f"t{cents}"
        (asked,) = (await api.say(f"pay {cents}", thread)).interrupts
        assert (await api.resume(asked, thread, approved=True)).events[-1]["code"] == "storage_full"
        assert (
            (await disk()).count(cents)
            == (await actions(thread)).count("started")
            == runs_before_space_returns
        )
        await disk("free")
        await api.settled(thread)
        assert [each["content"] for each in (await api.messages(thread))[-2:]] == [f"Paid {cents}", "Done."]
        assert ((await disk()).count(cents), (await actions(thread))[-2:]) == (1, ["started", "succeeded"])


async def test_oversized_and_deeply_nested_input_is_refused_under_a_memory_cap(process):
    api = process.api
    await api.say("hi")
    await api.get("/control?cap")

    reader, writer = await asyncio.open_connection("127.0.0.1", process.port)
    writer.write(b"POST /threads HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n")
    assert b" 413 " in await reader.readline()
    writer.close()

    async def undeclared():
        for _ in range(70):
            yield b" " * MB

    run = b'{"threadId": "t", "runId": "r", "messages": %s}'
    for body, expected in (
        (undeclared(), (413, "too_large")),
        (b"[" * 65 + b"]" * 65, (400, "invalid_json")),
        (b'{"a":' * 100_000, (400, "invalid_json")),
        (b"[" * 60 * MB, (413, "too_large")),
        (run % (b"[" + b"[]," * 20 * MB + b"[]]"), (413, "too_large")),
        (run % (b"[" + b"{}," * 490_000 + b"{}]"), (400, "invalid_request")),
        (run % (b'[], "tools": [' + b"{}," * 490_000 + b"{}]"), (400, "invalid_request")),
        (
            run % (b'[{"id": "m", "role": "user", "content": [' + b"1," * 900_000 + b"1]}]"),
            (400, "invalid_request"),
        ),
        (b'"' + b'\\"' * 2 * MB, (400, "invalid_json")),
        (b"1" * 2 * MB, (400, "invalid_json")),
        (run % (b'[{"id": "m", "role": "user", "content": "' + b"x," * 30 * MB + b'"}]'), (413, "too_large")),
    ):
        assert code(await api.post("/agents/agent", content=body)) == expected
    assert (await api.say("many, " * 300_000, "long")).outcome == "success"


async def test_runs_go_on_when_a_disk_that_was_full_at_the_restart_is_freed(database):
    async with ServerProcess("tests.access.confined:app", database=database) as first:
        for thread in ("t", "u"):
            (asked,) = (await first.api.say(f"pay {NEVER_ENDS}", thread)).interrupts
            answer = {"interruptId": asked["id"], "approved": True}
            await first.api.post(f"/threads/{thread}/resume?stream=false", json=answer)

        async def both_started():
            return len((await first.api.get("/control")).json()) == 2

        await until(both_started)
    async with ServerProcess("tests.access.confined:full_app", database=database) as second:
        api = second.api
        assert (await api.thread())["status"] == "running"
        assert code(await api.post("/threads/t/cancel")) == (503, "storage_full")
        assert code(await api.get("/readyz")) == (503, "storage_full")
        assert (await api.get("/control?disk=free")).json() == []
        for thread in ("t", "u"):
            (asked,) = (await api.settled(thread))["interrupts"]
            assert asked["metadata"]["kind"] == "unknown_outcome"
