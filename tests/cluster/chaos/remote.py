"""A remote agent with no safeguards of its own, and a customer who pays through it."""

import asyncio
import json
from random import Random

from starlette.applications import Starlette
from starlette.responses import StreamingResponse
from starlette.routing import Route

from tests.cluster import bank
from tests.cluster.chaos.flow import FLOW_SECONDS, Flow
from tests.remote.stand_in import FINISHED, STARTED, asking, calls, result, says
from tests.support import streams
from tests.support.server import new_id

STEP_SECONDS = 0.1
ATTEMPTS = 8
"""No storm cuts off this many turns of one customer."""


def remote_app(folder):
    """It records each request, and pays whenever one says yes, as a framework with no memory does."""

    async def run(request):
        body = await request.json()
        said = [each["content"] for each in body["messages"] if each.get("content", "").startswith("pay ")]
        _, order, cents, attempt = said[-1].split()
        answer = body["resume"][0]["payload"] if "resume" in body else None
        bank.note(folder, order, "heard", attempt, answer is not None)
        return StreamingResponse(turn(order, int(cents), attempt, answer), media_type="text/event-stream")

    async def turn(order, cents, attempt, answer):
        args, call = {"order": order, "cents": cents}, f"call-{attempt}"
        steps = [*calls("pay", call, **args), asking(call)]
        if answer:
            steps = [
                result("Paid" if answer["approved"] else "Declined", call),
                *says(*bank.WORDS[:4]),
                FINISHED,
            ]
        # It also hangs up by itself now and then.
        last = Random(f"{order} {attempt} {bool(answer)}").randrange(-len(steps) * 6, len(steps))
        for number, step in enumerate([STARTED, *steps]):
            if number == 1 and answer and answer["approved"]:
                bank.note(folder, order, "paid", attempt, answer.get("editedArgs", args)["cents"])
            if number == last:
                return
            yield f"data: {json.dumps(step)}\n\n"
            await asyncio.sleep(STEP_SECONDS)

    return Starlette(routes=[Route("/", run, methods=["POST"])])


class RemoteCustomer(Flow):
    """Asks until the remote agent wants an approval, answers three times at once, and then presses Try again."""

    async def run(self):
        async with asyncio.timeout(FLOW_SECONDS), asyncio.TaskGroup() as group:
            for attempt in range(ATTEMPTS):
                said = {"content": f"pay {self.name} {self.cents} {attempt}", "runId": f"ask-{attempt}"}
                await self.post("/messages?stream=false", said | {"agent": "remote"})
                self._watching = self._watching or group.create_task(self._watch())
                await self._try_again()
                if interrupts := (await self.at_rest())["interrupts"]:
                    break
            (self.asked,) = interrupts
            await self._decide(self.asked)
            await self._try_again()
            self.messages = await self._checkpoint()
            self._watching.cancel()

    async def _try_again(self):
        if not (await self.at_rest())["interrupts"]:
            await self.post("/retry?stream=false", {"runId": new_id()})
            await self.at_rest()

    def faults(self, record):
        heard = [tuple(entry) for entry in record if entry[0] == "heard"]
        paid = [entry[2] for entry in record if entry[0] == "paid"]
        cents = self.decision.get("editedArgs", self.asked["metadata"]["args"])["cents"]
        fates = [
            each["metadata"]["fate"]
            for each in self.messages
            if each.get("toolCallId") == self.asked["toolCallId"]
        ]
        codes = {event["code"] for event in self.events if event["type"] == "RUN_ERROR"}
        order = [entry[0] for entry in record if entry[0] in ("answering", "paid")]
        self.counts["remote flows settled"] += 1
        self.counts["remote flows with a cut turn"] += bool(codes)
        checks = {
            "a turn was sent twice": len(heard) == len(set(heard)),
            "the call ran twice, declined, or with other arguments": paid
            in ([], [cents] * self.decision["approved"]),
            "the call ran before it was answered": order[0] == "answering",
            "the call's fate is not what happened": fates
            in (
                [["done"], ["may_have_run"]]
                if paid
                else [["may_have_run"] if self.decision["approved"] else ["declined"]]
            ),
            "a run failed for another reason than a cut": codes <= {"remote_cut", "remote_turn_unknown"},
            "the stream does not add up to the thread": streams.Transcript()
            .apply(streams.check(self.events))
            .messages
            == self.messages,
        }
        return [fault for fault, holds in checks.items() if not holds]
