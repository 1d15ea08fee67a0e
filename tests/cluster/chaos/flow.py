"""One customer's approval flow, through whichever gateway answers."""

import asyncio
from collections import Counter
from contextlib import suppress

import httpx

from tests.cluster import bank
from tests.support import streams

FLOW_SECONDS = 300


class Flow:
    def __init__(self, name, random, gateways, folder):
        self.name, self.random, self.gateways, self.folder = name, random, gateways, folder
        self.path = f"/threads/{name}"
        self.cents = random.randrange(1, 10_000)
        self.counts = Counter()
        self.decision = None
        """The answer that the server acknowledged."""
        self.messages = []
        self.events = []
        self._last_id = 0
        self._grew = asyncio.Event()

    async def run(self):
        async with asyncio.timeout(FLOW_SECONDS), asyncio.TaskGroup() as group:
            said = {"content": f"pay {self.name} {self.cents}", "runId": "ask", "messageId": "said"}
            (await self._call("POST", "/messages?stream=false", json=said)).raise_for_status()
            watching = group.create_task(self._watch())
            (asked,) = (await self._at_rest())["interrupts"]
            await asyncio.gather(self._decide(asked), self._send_news())
            while interrupts := (await self._at_rest())["interrupts"]:
                # Approving would be a person's order to run it again, and then twice would prove nothing.
                assert [each["metadata"]["kind"] for each in interrupts] == ["unknown_outcome"]
                self.counts["outcomes unknown"] += 1
                (await self._answer(interrupts[0], {"approved": False})).raise_for_status()
            self.messages = (await self._call("GET", "/messages")).raise_for_status().json()["items"]
            await self._catch_up()
            watching.cancel()

    async def _decide(self, asked):
        """Three answers at once. Some flows contradict themselves, and then only one side may be acknowledged."""
        yes, no = {"approved": True}, {"approved": False}
        edit = {**yes, "editedArgs": {"order": self.name, "cents": self.cents + 1}}
        answers = self.random.choice(
            [[yes] * 3] * 4 + [[no] * 3, [edit] * 3, [yes, no, yes], [edit, no, yes]]
        )
        bank.note(self.folder, "answering", self.name)
        responses = await asyncio.gather(*(self._answer(asked, answer) for answer in answers))
        assert {response.status_code for response in responses} <= {202, 409}, [r.text for r in responses]
        taken = [answer for answer, response in zip(answers, responses, strict=True) if response.is_success]
        assert taken, "no answer was acknowledged"
        assert taken == [answer for answer in answers if answer == taken[0]], f"acknowledged: {taken}"
        self.decision = taken[0]

    async def _answer(self, interrupt, answer):
        await asyncio.sleep(self.random.random() / 50)
        return await self._call(
            "POST", "/resume?stream=false", json={"interruptId": interrupt["id"], **answer}
        )

    async def _send_news(self):
        await asyncio.sleep(self.random.random())
        news = {"messageType": "news", "textContent": "News", "wake": False}
        (
            await self._call("POST", "/external", json=news, headers={"Idempotency-Key": "k"})
        ).raise_for_status()

    async def _call(self, method, path, **options):
        while True:
            with suppress(httpx.TransportError):
                response = await self.random.choice(self.gateways).request(
                    method, self.path + path, **options
                )
                if response.status_code not in (429, 503):
                    return response
            self.counts["requests sent again"] += 1
            await asyncio.sleep(0.3)

    async def _at_rest(self):
        while True:
            self._grew.clear()
            thread = (await self._call("GET", "")).raise_for_status().json()
            if thread["status"] != "running":
                return thread
            await self._grew.wait()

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

    async def _catch_up(self):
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
