"""A customer who goes on after their first payment, in each of the ways that could make them pay twice."""

import asyncio

from tests.cluster.chaos.flow import Flow
from tests.support.payments import calls_in, results_in
from tests.support.server import Tab, new_id

MOST_QUESTIONS = 8
"""No move needs this many answers, so a thread that asks more is stuck."""


class Customer(Flow):
    """Each move checks that nothing was lost. Who approved what is judged afterwards, from the record."""

    def __init__(self, name, random, gateways, folder, moves=()):
        super().__init__(name, random, gateways, folder)
        self.moves = moves
        self._threads = {name}
        self._last_answer = None

    async def go_on(self):
        for move in self.moves:
            self.counts[f"moves: {move.__name__.replace('_', ' ')}"] += 1
            await move(self)
            self.note("shown", self.name, await self.history())
        await self._note_branches()

    async def regenerate(self):
        said = await self._last_said()
        await self._say(said["content"], replaces=said["id"])
        await self._answer_all()

    async def edit(self):
        await self._say(self._order(new=True), replaces=(await self._last_said())["id"])
        await self._answer_all()

    async def try_again(self):
        """The model fails after the result, and the customer asks for the rest."""
        (self.folder / f"outage-{self.name}").touch()
        await self._pay()
        before, said = await self.history(), await self._last_said()
        if self.random.random() < 0.5 and before[-1].get("content") != self.whole_answer:
            await self._send(Tab(None, thread=self.name, messages=before[: before.index(said) + 1]))
        else:
            await self.post("/retry?stream=false", {"runId": new_id()})
        await self._answer_all()
        after = await self.history()
        assert results_in(after) == results_in(before), "trying again lost a result, or made a call"
        assert after[-1].get("content") == self.whole_answer, f"trying again ended in {after[-1]}"

    async def old_tab(self):
        before = await self.history()
        first, old = (Tab(None, thread=self.name, messages=before) for _ in range(2))
        await self._send(first.type(self._order(new=True)))
        await self._answer_all()
        results = results_in(await self.history())
        paid = {call for call, result in results.items() if result["status"] == "succeeded"}
        await self._send(old.type(self._order()))
        await self._answer_all()
        assert paid <= calls_in(await self.history()).keys(), "an old tab hid a payment"

    async def time_out(self):
        (self.folder / f"timeout-{self.name}").touch()
        await self._pay(remember=True)

    async def allow_and_withdraw(self):
        await self._pay(remember=True)
        await self._pay()
        await self._withdraw()
        await self._pay()

    async def pay_in_two_threads(self):
        """The older request knows nothing of the newer one. It is approved at the same time, or afterwards."""
        self._threads.add(twin := f"{self.name}-twin")
        order = self._order(new=True)
        for thread in (self.name, twin):
            await self._say(order, thread)
            await self.at_rest(thread)
        if self.random.random() < 0.5:
            await self._answer_all(twin)
        await asyncio.gather(self._answer_all(twin), self._answer_all())

    async def before_backup(self, stage):
        """Leave a call `open` or `running`. With `allowed`, leave a permission."""
        await self._say(self._order())
        (asked,) = (await self.at_rest())["interrupts"]
        if stage == "running":
            (self.folder / f"hold-{self.name}").touch()
            await self._decide_on(self.name, asked, {"approved": True})
        elif stage == "allowed":
            await self._answer_all(remember=True)

    async def after_backup(self):
        """Do what the restore will make the server forget."""
        (self.folder / f"hold-{self.name}").unlink(missing_ok=True)
        await self._answer_all()
        await self._withdraw()
        await self._note_branches()

    async def after_restore(self):
        """The old answer comes again. Then the customer decides anew, and asks for the same payment once more."""
        self.note("restored", list(calls_in(await self.history())))
        await self.call("POST", "/resume?stream=false", json=self._last_answer)
        for asked in (await self.at_rest())["interrupts"]:
            await self._decide_on(self.name, asked, {"approved": self.random.random() < 0.7})
        await self._answer_all()
        await self._say(self._order())
        await self._answer_all()
        await self._note_branches()

    def _order(self, new=False):
        self.cents += 10 * new
        return f"pay {self.name} {self.cents}"

    async def _pay(self, remember=False):
        await self._say(self._order(new=True))
        await self._answer_all(remember=remember)

    async def _say(self, text, thread=None, **fields):
        await self.post(
            "/messages?stream=false", {"content": text, "runId": new_id(), "agent": "agent", **fields}, thread
        )

    async def _send(self, tab):
        (await self.request("POST", f"{tab.path}?on_disconnect=continue", json=tab.body())).raise_for_status()

    async def _answer_all(self, thread=None, remember=False):
        """Approve every request, repeat or not. Never run a call again whose outcome is unknown."""
        thread = thread or self.name
        for _ in range(MOST_QUESTIONS):
            if not (waiting := (await self.at_rest(thread))["interrupts"]):
                return
            answer = {"approved": waiting[0]["metadata"]["kind"] == "approval"}
            if answer["approved"] and (remember or self.random.random() < 0.3):
                answer["remember"] = "thread"
            await self._decide_on(thread, waiting[0], answer)
        raise AssertionError(f"it asks without end: {waiting}")

    async def _decide_on(self, thread, interrupt, answer):
        if answer["approved"]:
            self.note("approved", thread, interrupt, answer)
        self._last_answer = body = {"interruptId": interrupt["id"], **answer}
        await asyncio.gather(*(self.post("/resume?stream=false", body, thread) for _ in range(2)))

    async def _withdraw(self):
        (await self.call("DELETE", "/grants/pay")).raise_for_status()
        self.note("withdrawn", self.name)

    async def _last_said(self):
        return [message for message in await self.history() if message["role"] == "user"][-1]

    async def _note_branches(self):
        for thread in self._threads:
            for branch in (await self.call("GET", "/branches", thread)).raise_for_status().json()["items"]:
                self.note("branch", thread, await self.history(thread, leaf=branch["leaf"]))


MOVES = [
    Customer.regenerate,
    Customer.edit,
    Customer.try_again,
    Customer.old_tab,
    Customer.time_out,
    Customer.allow_and_withdraw,
    Customer.pay_in_two_threads,
]
