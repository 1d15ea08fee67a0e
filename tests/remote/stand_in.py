"""A remote agent that sends whatever a test tells it to, also what no framework would."""

import asyncio
import json
from uuid import uuid4

from starlette.applications import Starlette
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route


def event(kind, **fields):
    return {"type": kind, **fields}


STARTED = event("RUN_STARTED", threadId="t", runId="r")
FINISHED = event("RUN_FINISHED", threadId="t", runId="r")


def says(*pieces, message=None):
    named = {"messageId": message or uuid4().hex}
    content = [event("TEXT_MESSAGE_CONTENT", delta=piece, **named) for piece in pieces]
    return [event("TEXT_MESSAGE_START", **named), *content, event("TEXT_MESSAGE_END", **named)]


def calls(name, call="c", **args):
    return [
        event("TOOL_CALL_START", toolCallId=call, toolCallName=name, parentMessageId=uuid4().hex),
        event("TOOL_CALL_ARGS", toolCallId=call, delta=json.dumps(args)),
        event("TOOL_CALL_END", toolCallId=call),
    ]


def result(content, call="c"):
    return event("TOOL_CALL_RESULT", messageId=uuid4().hex, toolCallId=call, content=content)


def asking(*call_ids, fields=("approved", "editedArgs", "reason")):
    schema = {"type": "object", "properties": {name: {} for name in fields}}
    interrupts = [
        {"id": f"about-{each}", "reason": "tool_call", "toolCallId": each, "responseSchema": schema}
        for each in call_ids
    ]
    return FINISHED | {"outcome": {"type": "interrupt", "interrupts": interrupts}}


def answer(text):
    return [STARTED, *says(text), FINISHED]


ASKS_TO_PAY = [STARTED, *calls("pay", cents=500), asking("c")]
PAYS = [STARTED, result("Paid"), *says("Done."), FINISHED]


class StandIn:
    """Each request takes the next of `turns`: an HTTP status, or a list of events, bytes and things to await."""

    def __init__(self):
        self.turns, self.requests, self.headers = [], [], []
        self.app = Starlette(routes=[Route("/", self._run, methods=["POST"])])

    def play(self, *turns):
        self.turns = list(turns)

    async def _run(self, request):
        self.requests.append(await request.json())
        self.headers.append(request.headers)
        turn = self.turns.pop(0) if self.turns else answer("Fine.")
        if isinstance(turn, int):
            return Response(str(request.headers), turn, {"location": "/"})
        return StreamingResponse(self._stream(turn), media_type="text/event-stream")

    async def _stream(self, turn):
        for step in turn:
            if callable(step):
                await step()
            else:
                yield step if isinstance(step, bytes) else f"data: {json.dumps(step)}\n\n"
                await asyncio.sleep(0)

    @property
    def heard(self):
        """The last request's messages, as (role, content)."""
        return [(each["role"], each.get("content")) for each in self.requests[-1]["messages"]]
