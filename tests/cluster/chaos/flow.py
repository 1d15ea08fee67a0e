"""One customer's approval flow, through whichever gateway answers."""

import asyncio
from collections import Counter
from contextlib import suppress

import httpx

from tests.cluster import bank
from tests.support import streams

FLOW_SECONDS = 300


class Flow:
    whole_answer = "".join(bank.WORDS)

    def __init__(self, name, random, gateways, folder):
        self.name, self.random, self.gateways, self.folder = name, random, gateways, folder
        self.path = f"/threads/{name}"
        self.cents = random.randrange(1, 10_000)
        self.counts = Counter()
        self.asked = None
        self.decision = None
        """The answer that the server acknowledged."""
        self.messages = []
        """The history after the first payment."""
        self.checkpoints = []
        """At some moments of rest, how many events had come and what the history was."""
        self._watching = None
        self.events = []
        self._last_id = 0
        self._grew = asyncio.Event()

    async def run(self):
        async with asyncio.timeout(FLOW_SECONDS), asyncio.TaskGroup() as group:
            said = {
                "content": f"pay {self.name} {self.cents}",
                "runId": "ask",
                "messageId": "said",
                "agent": "agent",
            }
            (await self.call("POST", "/messages?stream=false", json=said)).raise_for_status()
            self._watching = group.create_task(self._watch())
            (self.asked,) = (await self.at_rest())["interrupts"]
            await asyncio.gather(self._decide(self.asked), self._send_news())
            while interrupts := (await self.at_rest())["interrupts"]:
                # Approving would be a person's order to run it again, and then twice would prove nothing.
                assert [each["metadata"]["kind"] for each in interrupts] == ["unknown_outcome"]
                self.counts["outcomes unknown"] += 1
                (await self._answer(interrupts[0], {"approved": False})).raise_for_status()
            self.messages = await self._checkpoint()
            await self.go_on()
            await self._checkpoint()
            self._watching.cancel()

    async def go_on(self):
        """What the customer does after the first payment."""

    async def _checkpoint(self):
        messages = await self.history()
        await self.catch_up()
        self.checkpoints.append((len(self.events), messages))
        return messages

    async def _decide(self, asked):
        """Three answers at once. Some flows contradict themselves, and then only one side may be acknowledged."""
        yes, no = {"approved": True}, {"approved": False}
        edit = {**yes, "editedArgs": {"order": self.name, "cents": self.cents + 1}}
        answers = self.random.choice(
            [[yes] * 3] * 4 + [[no] * 3, [edit] * 3, [yes, no, yes], [edit, no, yes]]
        )
        self.note("answering")
        responses = await asyncio.gather(*(self._answer(asked, answer) for answer in answers))
        assert {response.status_code for response in responses} <= {200, 202, 409}, [
            r.text for r in responses
        ]
        taken = [answer for answer, response in zip(answers, responses, strict=True) if response.is_success]
        assert taken, "no answer was acknowledged"
        assert taken == [answer for answer in answers if answer == taken[0]], f"acknowledged: {taken}"
        self.decision = taken[0]

    async def _answer(self, interrupt, answer):
        await asyncio.sleep(self.random.random() / 50)
        return await self.call(
            "POST", "/resume?stream=false", json={"interruptId": interrupt["id"], **answer}
        )

    async def _send_news(self):
        await asyncio.sleep(self.random.random())
        news = {"messageType": "news", "textContent": "News", "wake": False}
        (await self.call("POST", "/external", json=news, headers={"Idempotency-Key": "k"})).raise_for_status()

    def note(self, *entry):
        bank.note(self.folder, self.name, *entry)

    async def request(self, method, path, **options):
        while True:
            with suppress(httpx.TransportError):
                response = await self.random.choice(self.gateways).request(method, path, **options)
                if response.status_code not in (429, 503):
                    return response
            self.counts["requests sent again"] += 1
            await asyncio.sleep(0.3)

    async def call(self, method, path, thread=None, **options):
        return await self.request(method, f"/threads/{thread or self.name}{path}", **options)

    async def post(self, path, body, thread=None):
        response = await self.call("POST", path, thread, json=body)
        assert response.is_success, f"{path}: {response.text}"

    async def history(self, thread=None, **params):
        return (await self.call("GET", "/messages", thread, params=params)).raise_for_status().json()["items"]

    async def at_rest(self, thread=None):
        """The thread, once no run is live. Only the flow's own thread has a feed that says when to look."""
        while True:
            self._grew.clear()
            found = (await self.call("GET", "", thread)).raise_for_status().json()
            if found["status"] != "running":
                return found
            await (self._grew.wait() if self._watching and found["id"] == self.name else asyncio.sleep(0.3))

    async def _watch(self):
        """Follow the whole log, as one stream over any number of connections."""
        while True:
            async for event_id, event in self._connection(after=self._last_id):
                if event_id is not None:
                    assert event_id == self._last_id + 1, f"event {event_id} came after {self._last_id}"
                    self._last_id = event_id
                # An event without an id comes again after a cut, and is a snapshot, which may.
                self.events.append(event)
                if event["type"] in ("RUN_FINISHED", "RUN_ERROR"):
                    self._grew.set()
            self.counts["streams rejoined"] += 1
            await asyncio.sleep(0.3)

    async def catch_up(self):
        """A new feed opens with the number of the thread's last event."""
        head = None
        while head is None:
            opening = self._connection()
            async for event_id, event in opening:
                if event["type"] == "RUN_FINISHED":
                    head = event_id
                    break
            else:
                await asyncio.sleep(0.3)
            await opening.aclose()
        while self._last_id < head:
            self._grew.clear()
            await self._grew.wait()

    async def _connection(self, **params):
        with suppress(httpx.TransportError):
            gateway = self.random.choice(self.gateways)
            async with gateway.stream("GET", f"{self.path}/events", params=params) as response:
                if response.status_code in (429, 503):
                    return
                response.raise_for_status()
                buffer = ""
                async for text in response.aiter_text():
                    *blocks, buffer = (buffer + text).split("\n\n")
                    for found in filter(None, map(streams.parse_block, blocks)):
                        yield found
