"""Two tabs, a script, a webhook and restarts interleave at random on one thread. SEEDS=200 searches longer.

A seed fixes the choices, not the timing, so a failure prints the steps that led to it.
"""

import asyncio
import logging
import os
from contextlib import suppress
from random import Random

import httpx
import pytest

from agui_server import Limits, Window
from tests.durability.world import World
from tests.support.server import Live, Tab, new_id, resolved, until
from tests.support.streams import Checker, Transcript
from tests.support.tools import PAINT

STEPS = 50


def without_reasoning(messages):
    """A client may keep reasoning from a branch that was left: no snapshot can take its last one away."""
    return [message for message in messages if message["role"] != "reasoning"]


class Machine:
    def __init__(self, serve, seed):
        self.serve, self.random, self.world = serve, Random(seed), World(Random(-seed))
        self.options = {
            "when_busy": ["queue", "interrupt", "queue", "reject"][seed % 4],
            "memory": ["summary", Window(4), "stateless"][seed % 3],
            "limits": Limits(turns=4, runs_per_minute=10_000),
        }
        self.tabs = [Tab(None, tools=[PAINT]) for _ in range(2)]
        self.reading = {}
        """The task that reads each open stream, and the tab that it is for."""
        self.sent, self.acknowledged, self.asked = [], [], []
        self.watched, self.checker, self.cursor = [], Checker(), 0

    async def start(self):
        self.api = await self.serve(self.world, self.world.tools, **self.options)
        await self.api.post("/threads", json={"id": "t"})
        self.watching = asyncio.create_task(self._watch())

    async def _watch(self):
        options = {"headers": {"Last-Event-ID": str(self.cursor)}, "checker": self.checker}
        async with self.api.live("/threads/t/events", **options) as live:
            async for event in live:
                self.watched.append(event)
                self.cursor = live.last_id or self.cursor

    async def _post(self, path, body, tab=None, text=None):
        """Returns once the request is admitted. Its stream is read meanwhile."""
        self.sent.append((path, body))
        response = await self.api.send(self.api.build_request("POST", path, json=body), stream=True)
        if not response.is_success:
            assert response.status_code == 409, await response.aread()
            await response.aclose()
            return False
        self.acknowledged += [text] if text else []
        self.reading[asyncio.create_task(self._read(response, tab))] = tab
        return True

    async def _read(self, response, tab):
        try:
            live = Live(response)
            async for event in live:
                if tab:
                    tab.apply([event])
            assert not live.checker.running
        finally:
            await response.aclose()

    async def _free_tab(self):
        """A stock client has one request at a time, and stops it by hanging up."""
        tab = self.random.choice(self.tabs)
        await self._hang_up([task for task, reader in self.reading.items() if reader is tab])
        return tab

    async def _hang_up(self, tasks):
        for task in tasks:
            self.reading.pop(task, None)
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    async def _run(self, tab, text=None, **fields):
        path = tab.path + self.random.choice(["", "?on_disconnect=continue"])
        return await self._post(path, tab.body(**fields), tab, text)

    def _said(self, tab):
        return [index for index, message in enumerate(tab.messages) if message["role"] == "user"]

    async def send(self):
        tab, text = await self._free_tab(), new_id()
        if not await self._run(tab.type(text), text):
            tab.messages.pop()

    async def script(self):
        body = {"content": new_id(), "runId": new_id()}
        await self._post("/threads/t/messages", body, text=body["content"])

    async def edit(self):
        tab, text = await self._free_tab(), new_id()
        if said := self._said(tab):
            before, index = tab.messages, self.random.choice(said[-3:])
            same_id = self.random.random() < 0.5
            edited = {"id": before[index]["id"] if same_id else new_id(), "role": "user", "content": text}
            tab.messages = [*before[:index], edited]
            if not await self._run(tab, text):
                tab.messages = before

    async def regenerate(self):
        tab = await self._free_tab()
        if (said := self._said(tab)) and self.random.random() < 0.7:
            del tab.messages[said[-1] + 1 :]
        await self._run(tab)

    async def paint(self):
        tab = await self._free_tab()
        answered = {message.get("toolCallId") for message in tab.messages}
        for call in [call for message in tab.messages for call in message.get("toolCalls", ())]:
            if call["id"] not in answered and call["function"]["name"] == "paint":
                tab.messages.append(
                    {"id": new_id(), "role": "tool", "toolCallId": call["id"], "content": "Red"}
                )
        await self._run(tab)

    async def answer(self):
        waiting = (await self.api.thread())["interrupts"]
        self.asked += waiting
        if not self.asked:
            return
        interrupt = self.random.choice(waiting or self.asked[-3:])
        payload = {"approved": self.random.random() < 0.8}
        if payload["approved"] and interrupt["metadata"]["kind"] == "approval" and self.random.random() < 0.3:
            payload["editedArgs"] = {"cents": -self.random.randrange(1000)}
        if payload["approved"] and waiting:
            approvals = self.world.approvals.setdefault(interrupt["toolCallId"], {})
            approvals.setdefault(
                interrupt["id"], [payload.get("editedArgs", interrupt["metadata"]["args"])["cents"]]
            )
        if self.random.random() < 0.5:
            await self._post(
                "/threads/t/resume", {"interruptId": interrupt["id"], "runId": new_id(), **payload}
            )
        else:
            await self._run(await self._free_tab(), resume=[resolved(interrupt, **payload)])

    async def duplicate(self):
        if self.sent:
            path, body = self.random.choice(self.sent[-4:])
            await self._post(path, body | self.random.choice([{}, {"runId": new_id()}]))

    async def cancel(self):
        (await self.api.post("/threads/t/cancel")).raise_for_status()

    async def external(self):
        body = {"messageType": "news", "textContent": new_id(), "wake": self.random.random() < 0.5}
        for duplicate in (False, True):
            receipt = await self.api.post(
                "/threads/t/external", json=body, headers={"Idempotency-Key": body["textContent"]}
            )
            assert (receipt.status_code, receipt.json()["duplicate"]) == (202, duplicate)
        self.acknowledged.append(body["textContent"])

    async def switch(self):
        if branches := (await self.api.get("/threads/t/branches")).json()["items"]:
            response = await self.api.patch("/threads/t", json={"leaf": self.random.choice(branches)["leaf"]})
            assert response.status_code in (200, 409)

    async def restart(self):
        """With no grace period, the server drops its runs wherever they are."""
        await self._hang_up([self.watching])
        readers = list(self.reading)
        self.reading.clear()
        await self.start()
        for reader in readers:
            with suppress(httpx.TransportError):
                await reader

    async def proceed(self):
        self.world.release()

    async def settle(self):
        """Everything that was sent ends, and the log then gives what is stored."""

        async def at_rest():
            self.world.release()
            return (
                all(task.done() for task in self.reading) and (await self.api.thread())["status"] != "running"
            )

        await until(at_rest)
        await asyncio.gather(*self.reading)
        self.reading.clear()
        async with self.api.live("/threads/t/events") as joined:
            await joined.until("RUN_FINISHED")
        await until(lambda: self.watching.done() or self.cursor >= joined.last_id)
        assert not self.watching.done(), self.watching.result()
        stored, state = await self.api.messages(), (await self.api.thread())["state"]
        for events in (self.watched, joined.events):
            replayed = Transcript().apply(events)
            assert without_reasoning(replayed.messages) == without_reasoning(stored)
            assert replayed.state == state

    async def catch_up(self):
        """However stale a tab is, one run of its own leaves it with the stored history."""
        await self.settle()
        tab, text = await self._free_tab(), new_id()
        await self._run(tab.type(text), text)
        await self.settle()
        assert without_reasoning(tab.messages) == without_reasoning(await self.api.messages())

    async def finish(self):
        self.world.calm = True
        await self.settle()
        everything = str(await self.api.messages())
        for branch in (await self.api.get("/threads/t/branches")).json()["items"]:
            everything += str(await self.api.messages(leaf=branch["leaf"]))
        assert [text for text in self.acknowledged if text not in everything] == []
        assert (await self.api.say("Still there?")).outcome == "success"
        await self.settle()
        await self._hang_up([self.watching])


WEIGHTS = {
    "send": 5, "script": 2, "edit": 2, "regenerate": 2, "paint": 2, "answer": 9, "duplicate": 3, "cancel": 2,
    "external": 2, "switch": 1, "restart": 2, "proceed": 5, "settle": 4, "catch_up": 3,
}  # fmt: skip


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "6"))))
async def test_the_promise_holds_whatever_is_interleaved(serve, seed, caplog):
    machine = Machine(serve, seed)
    await machine.start()
    for step in machine.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
        print(step, "at event", machine.cursor)
        await getattr(machine, step)()
        assert machine.world.faults == []
    await machine.finish()
    assert machine.world.faults == []
    assert [
        record
        for record in caplog.records
        if record.name.startswith("agui_server") and record.levelno >= logging.ERROR
    ] == []
