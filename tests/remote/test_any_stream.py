"""Whatever a remote sends, our own streams stay valid, add up to the thread, and leave it usable."""

import json
from collections import Counter
from random import Random

import pytest

from tests.remote.stand_in import FINISHED, STARTED, asking, calls, event, result, says
from tests.support.server import Tab, resolved
from tests.support.tools import PAINT

THREADS = 30
JUNK = [None, 7, True, "", "c", "\ud800\x00\u2028", [], {}, [{}], {"id": "a"}, "x" * 300]


class Babbler:
    """Makes turns that are sound, and then spoils some: events are dropped, doubled, swapped or given wrong values."""

    def __init__(self, random):
        self.random = random

    def turn(self, unanswered):
        random = self.random
        events = [STARTED, *(result("Paid", each) for each in unanswered if random.random() < 0.8)]
        self.open = []
        for _ in range(random.randrange(6)):
            events += self.step()
        events += self.ending()
        for _ in range(random.choice([0, 0, 0, 1, 1, 3])):
            self.spoil(events)
        return events

    def step(self):
        pick = self.random.choice
        name, call, message = pick(["pay", "paint", "wire", "confirm_changes"]), pick("cdefgh"), pick("abc")
        made = calls(name, call, cents=pick([5, 6, "many"]))
        function = {"name": name, "arguments": pick(['{"cents": 9}', "", "[", "7"])}
        known = [
            {
                "id": message,
                "role": "assistant",
                "content": pick(["Hi", None]),
                "toolCalls": [{"id": call, "function": function}],
            },
            {
                "id": "t",
                "role": "tool",
                "toolCallId": pick("cde"),
                "content": "Ran",
                "error": pick([None, "Bad"]),
            },
            {"id": pick("ab"), "role": pick(["user", "activity", "system"]), "content": "Text"},
        ]
        kind = pick(["text", "call", "call", "ran", "other"])
        self.open += [call] * (kind == "call")
        return {
            "text": says("Hi", "", " there", message=message),
            "call": made,
            "ran": [*made, result(pick(["Ran", "", [{"type": "text", "text": "Ran"}]]), call)],
        }.get(kind) or [
            pick(
                [
                    result("Late", call),
                    event("TEXT_MESSAGE_CHUNK", messageId=message, delta="Bit"),
                    event("REASONING_MESSAGE_CHUNK", messageId="r", delta="Hm"),
                    event("TOOL_CALL_CHUNK", toolCallId=call, toolCallName=name, delta="{}"),
                    event("MESSAGES_SNAPSHOT", messages=self.random.sample(known, pick([0, 1, 3]))),
                    event("STATE_SNAPSHOT", snapshot=pick([{"n": 1}, [], None])),
                    event(
                        "STATE_DELTA",
                        delta=[{"op": pick(["add", "move"]), "path": pick(["/n", "", "/a/b"]), "value": 2}],
                    ),
                    event("SUBAGENT_STARTED", subagentRunId="s"),
                ]
            )
        ]

    def ending(self):
        pick = self.random.choice
        value = pick(
            [
                "Sure?",
                {"tool": "wire", "args": {"cents": 5}},
                {"action_requests": [{"name": "wire", "args": {}}]},
            ]
        )
        pause = event("CUSTOM", name="on_interrupt", value=json.dumps(value), rawEvent={"id": "i"})
        asks = [asking(*dict.fromkeys(self.open))] if self.open else [FINISHED]
        cancelled = FINISHED | {"outcome": {"type": "cancelled"}, "usage": [{"inputTokens": 2**70}]}
        return pick(
            [[FINISHED]] * 3
            + [asks] * 4
            + [[pause, FINISHED], [event("RUN_ERROR", message="No")], [cancelled]]
        )

    def spoil(self, events):
        random = self.random
        at, other = random.randrange(len(events)), random.randrange(len(events))
        match random.randrange(4):
            case 0 if len(events) > 1:
                del events[at]
            case 1:
                events.insert(other, events[at])
            case 2:
                events[at], events[other] = events[other], events[at]
            case _:
                events[at] = self.with_junk(events[at])

    def with_junk(self, value):
        if not (isinstance(value, dict | list) and value) or self.random.random() < 0.1:
            return self.random.choice(JUNK)
        copy = value.copy()
        key = self.random.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
        copy[key] = self.with_junk(copy[key])
        return copy


@pytest.mark.parametrize("dialect", ["ag-ui", "langgraph", "agent-framework"])
async def test_any_sequence_of_events_leaves_a_valid_stream_and_a_usable_thread(
    front, remote, pay, paid, dialect
):
    api, seen = await front(connection={"dialect": dialect}, tools=[pay]), Counter()
    for seed in range(THREADS):
        babbler = Babbler(random := Random(f"{dialect}/{seed}"))
        tab, interrupts = Tab(api, thread=f"t{seed}", tools=[PAINT]), []
        for _ in range(3):
            remote.play(babbler.turn(babbler.open if interrupts else []))
            turns, sent, paid[:] = list(remote.turns), len(remote.requests), []
            answers = [(each, random.random() < 0.7) for each in interrupts]
            resume = [resolved(each, approved=yes) for each, yes in answers]
            # `Tab` checks each event against the protocol's models and its rules of order.
            run = await (tab.run(resume=resume) if resume else tab.say("Go"))
            context = (seed, turns, run.events[-1])
            assert run.events[-1].get("code") != "internal_error", context
            assert tab.messages == await api.messages(tab.thread), context
            approved = [each["metadata"]["args"] for each, yes in answers if yes]
            assert not Counter(paid) - Counter(args.get("cents") for args in approved), context
            resumes = [each for each in remote.requests[sent:] if "resume" in each]
            assert json.dumps([each["resume"] for each in resumes]).count("true") <= len(approved), context
            interrupts = run.interrupts
            seen.update([run.events[-1].get("code", run.outcome), *["resume"] * len(resumes)])
        remote.play()
        assert (await api.say("And now?", tab.thread)).text.endswith("Fine."), seed
    assert all(seen[each] >= 3 for each in ("success", "interrupt", "resume", "remote_protocol_error")), seen
