"""Two tabs, a script, a webhook, restarts and restores interleave at random. SEEDS=200 searches longer.

All of that happens on the thread `t`. The same user also pays in the thread `u`.
A seed fixes the choices, not the timing, so a failure prints the steps that led to it.
"""

import asyncio
import logging
import os
from contextlib import suppress
from copy import deepcopy
from random import Random

import httpx
import pytest

from agui_server import Limits, Window
from tests.durability.world import BankTimeout, World
from tests.support.payments import Judge, Witness, calls_in, results_in
from tests.support.server import Live, Tab, new_id, resolved, until
from tests.support.streams import Checker, Transcript
from tests.support.tools import PAINT

STEPS = 60
THREADS = ("t", "u")


def without_reasoning(messages):
    """A client may keep reasoning from a branch that was left: no snapshot can take its last one away."""
    return [message for message in messages if message["role"] != "reasoning"]


def is_unexpected(record):
    """Whether this log record is an error of the server's, other than its report of the bank's timeout."""
    timeout = "The tool pay failed" in record.getMessage() and BankTimeout.__name__ in record.getMessage()
    return record.name.startswith("agui_server") and record.levelno >= logging.ERROR and not timeout


class Machine:
    def __init__(self, serve, back_up, seed):
        self.serve, self.random, self.world = serve, Random(seed), World(Random(-seed))
        self.options = {
            "when_busy": ["queue", "interrupt", "queue", "reject"][seed % 4],
            "memory": ["summary", Window(4), "stateless"][seed % 3],
            "limits": Limits(turns=4, runs_per_minute=10_000),
            "middleware": [Witness(lambda call: self.world.record.append(("proposed", call.id)))],
        }
        self.tabs = [Tab(None, tools=[PAINT]) for _ in range(2)]
        self.reading = {}
        """The task that reads each open stream, and the tab that it is for."""
        self.sent, self.acknowledged, self.asked = [], [], []
        self.watched, self.checker, self.cursor = [], Checker(), 0
        self.histories = [[]]
        """What a tab would hold that was opened at some earlier moment."""
        self._back_up, self.backup = back_up, None
        self.refusals = {409}

    async def start(self):
        self.api = await self.serve(self.world, self.world.tools, **self.options)
        for thread in THREADS:
            await self.api.post("/threads", json={"id": thread})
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
            assert response.status_code in self.refusals, await response.aread()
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

    async def replace(self):
        """An edit or a regeneration, as the bundled chat sends it."""
        if said := [message for message in await self.api.messages() if message["role"] == "user"]:
            message = self.random.choice(said[-3:])
            text = self.random.choice([message["content"], new_id()])
            body = {"content": text, "replaces": message["id"], "runId": new_id()}
            await self._post("/threads/t/messages", body, text=text)

    async def retry(self):
        await self._post("/threads/t/retry", {"runId": new_id()})

    async def try_again(self):
        """However a client asks to try again after a failure, no result or decline leaves the history."""
        self.world.trouble = "outage"
        await self.pay()
        await self.settle()
        self.world.trouble = None
        before = await self.api.messages()
        said = [index for index, message in enumerate(before) if message["role"] == "user"]
        failed = bool(said) and self.watched[-1]["type"] == "RUN_ERROR"
        match self.random.choice(["route", "replaces", "stock client"]) if failed else "route":
            case "route":
                await self.retry()
            case "replaces":
                body = {"content": before[said[-1]]["content"], "replaces": before[said[-1]]["id"]}
                await self._post("/threads/t/messages", body | {"runId": new_id()})
            case "stock client":
                tab = await self._free_tab()
                tab.messages = deepcopy(before[: said[-1] + 1])
                await self._run(tab)
        await self.settle()
        outcomes = {
            call for call, result in results_in(before).items() if result.get("status") != "cancelled"
        }
        assert outcomes <= results_in(await self.api.messages()).keys(), "trying again lost a result"

    async def old_tab(self):
        """A new message from a tab that is behind takes no payment out of the history."""
        await self.settle()
        paid = {entry[1] for entry in self.world.record if entry[0] == "paid"}
        paid &= calls_in(await self.api.messages()).keys()
        tab, text = await self._free_tab(), new_id()
        tab.messages = deepcopy(self.random.choice(self.histories))
        await self._run(tab.type(text), text)
        await self.settle()
        assert paid <= calls_in(await self.api.messages()).keys(), "an old tab hid a payment"

    async def answer(self, thread="t"):
        waiting = (await self.api.thread(thread))["interrupts"]
        self.asked += [(thread, interrupt) for interrupt in waiting]
        earlier = [interrupt for where, interrupt in self.asked if where == thread][-3:]
        if not earlier:
            return
        interrupt = self.random.choice(waiting or earlier)
        payload = {"approved": self.random.random() < 0.85}
        if payload["approved"] and interrupt["metadata"]["kind"] == "approval":
            if self.random.random() < 0.25:
                amounts = [-self.random.randrange(1000), self.random.choice(self.world.bills)]
                payload["editedArgs"] = {"cents": self.random.choice(amounts)}
            if self.random.random() < 0.3:
                payload["remember"] = "thread"
        if payload["approved"] and waiting:
            self.world.record.append(("approved", thread, interrupt, payload))
        if thread != "t" or self.random.random() < 0.5:
            body = {"interruptId": interrupt["id"], "runId": new_id(), **payload}
            await self._post(f"/threads/{thread}/resume", body)
        else:
            await self._run(await self._free_tab(), resume=[resolved(interrupt, **payload)])

    async def ask(self, thread="t"):
        """Ask for something, unless a call waits already."""
        await self._rest()
        if not (await self.api.thread(thread))["interrupts"]:
            await self._post(f"/threads/{thread}/messages", {"content": new_id(), "runId": new_id()})
            await self._rest()

    async def pay(self, thread="t"):
        """Single steps, taken by chance, would make few payments."""
        await self.ask(thread)
        await self.answer(thread)

    async def crash_while_paying(self):
        async def hangs_or_ended():
            self.world.release()
            return self.world.trouble is None or (await self.api.thread())["status"] != "running"

        await self.ask()
        self.world.trouble = "hang"
        await self.answer()
        await until(hangs_or_ended)
        self.world.trouble = None
        await self.restart()
        await self.pay()

    async def pay_and_restore(self):
        """The backup has an open approval, and perhaps a permission. Both are gone by the time it is restored."""
        await self.ask()
        await self.back_up()
        await self.pay()
        await self.withdraw()
        await self.restore()
        await self.pay()

    async def pay_elsewhere(self):
        await self.pay("u")

    async def withdraw(self):
        for thread in THREADS:
            (await self.api.delete(f"/threads/{thread}/grants/pay")).raise_for_status()
            self.world.record.append(("withdrawn", thread))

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

    async def back_up(self):
        kept = list(self.acknowledged), list(self.histories)
        self.backup = await self._back_up(), kept

    async def restore(self):
        """The tabs, the script and the bank remember what the server forgets."""
        if self.backup is None:
            await self.back_up()
            return
        restore, kept = self.backup
        self.world.open.clear()
        self.world.record += (before := await self._branches())
        await self.restart(restore)
        self.acknowledged, self.histories = map(list, kept)
        # A request that is sent again may now name an interrupt or a message that never was.
        self.refusals.add(404)
        known, held = (
            {call for *_, each in found for call in calls_in(each)}
            for found in (before, await self._branches())
        )
        self.world.record.append(("restored", known & held))
        self.world.open.set()

    async def restart(self, restore=None):
        """With no grace period, the server drops its runs wherever they are."""
        await self._hang_up([self.watching])
        readers = list(self.reading)
        self.reading.clear()
        if restore:
            await restore()
            self.watched, self.checker = [], Checker()
        await self.start()
        for reader in readers:
            with suppress(httpx.TransportError):
                await reader

    async def proceed(self):
        self.world.release()

    async def _rest(self):
        async def at_rest():
            self.world.release()
            return all(task.done() for task in self.reading) and "running" not in [
                (await self.api.thread(thread))["status"] for thread in THREADS
            ]

        await until(at_rest)
        await asyncio.gather(*self.reading)
        self.reading.clear()

    async def _branches(self):
        found = []
        for thread in THREADS:
            listed = await self.api.get(f"/threads/{thread}/branches", params={"limit": 100})
            for branch in listed.raise_for_status().json()["items"]:
                found.append(("branch", thread, await self.api.messages(thread, leaf=branch["leaf"])))
        return found

    async def settle(self):
        """Everything that was sent ends, and the log then gives what is stored."""
        await self._rest()
        async with self.api.live("/threads/t/events") as joined:
            await joined.until("RUN_FINISHED")
        await until(lambda: self.watching.done() or self.cursor >= joined.last_id)
        assert not self.watching.done(), self.watching.result()
        stored, state = await self.api.messages(), (await self.api.thread())["state"]
        for events in (self.watched, joined.events):
            replayed = Transcript().apply(events)
            assert without_reasoning(replayed.messages) == without_reasoning(stored)
            assert replayed.state == state
        self.histories.append(stored)
        self.world.record += [("shown", "t", stored), ("shown", "u", await self.api.messages("u"))]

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
        everything += str(branches := await self._branches())
        self.world.record += branches
        assert [text for text in self.acknowledged if text not in everything] == []
        assert (await self.api.say("Still there?")).outcome == "success"
        await self.settle()
        await self._hang_up([self.watching])


WEIGHTS = {
    "send": 5, "script": 2, "edit": 2, "regenerate": 2, "paint": 2, "answer": 9, "duplicate": 3, "cancel": 2,
    "external": 2, "switch": 1, "restart": 2, "proceed": 5, "settle": 4, "catch_up": 3, "replace": 3, "retry": 1,
    "try_again": 4, "old_tab": 3, "pay": 12, "pay_elsewhere": 5, "withdraw": 2, "back_up": 1, "restore": 1,
    "crash_while_paying": 2, "pay_and_restore": 2,
}  # fmt: skip


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "6"))))
async def test_the_promise_holds_whatever_is_interleaved(serve, back_up, seed, caplog):
    machine = Machine(serve, back_up, seed)
    await machine.start()
    for step in machine.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
        print(step, "at event", machine.cursor)
        await getattr(machine, step)()
        assert machine.world.faults == []
    await machine.finish()
    judge = Judge(machine.world.record)
    print(dict(judge.counts))
    assert machine.world.faults + judge.faults == []
    assert [record for record in caplog.records if is_unexpected(record)] == []
