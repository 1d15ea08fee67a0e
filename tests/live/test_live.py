"""A real language model behind a real server. It may be very small, so nothing is asserted about its prose."""

import json

import pytest

from agui_server import Limits, tool
from tests.support.server import Tab, new_id

pytestmark = [pytest.mark.live, pytest.mark.timeout(900)]

DECLINED = "Not run: a person declined this call."
"""The server's own words. After any others in the examples, the small model proposes the payment again."""


def said(role, content=None, **fields):
    return {"id": new_id(), "role": role, **({"content": content} if content else {}), **fields}


def example(request, to, amount, *, sent=True):
    function = {"name": "send_payment", "arguments": json.dumps({"to": to, "amount": amount})}
    return [
        said("user", request),
        said("assistant", toolCalls=[{"id": to, "type": "function", "function": function}]),
        said("tool", f"Sent {amount} to {to}." if sent else DECLINED, toolCallId=to),
        said("assistant", f"Done, I sent {amount} to {to}." if sent else "You declined, so I sent nothing."),
    ]


EXAMPLES = [
    *example("Pay Zoe 5 dollars.", "Zoe", 5),
    said("user", "What is the capital of Italy?"),
    said("assistant", "The capital of Italy is Rome."),
    *example("Could you wire $48 to Omar?", "Omar", 48),
    *example("Mia needs 9.75, send it please", "Mia", 9.75, sent=False),
    *example("Transfer 31 to Leo", "Leo", 31),
]
"""The small model calls a tool only once it has seen it done. As an imported history, these calls never run."""


@pytest.mark.parametrize("approved", [True, False], ids=["approved", "declined"])
async def test_the_models_payment_runs_only_if_it_is_approved(serve, settings, approved):
    paid = []

    @tool(approval=True)
    def send_payment(to: str, amount: float) -> str:
        """Send money to a person"""
        paid.append((to, amount))
        return f"Sent {amount:g} to {to}."

    api = await serve(tools=[send_payment], limits=Limits(first_token_seconds=600), **settings)
    api.timeout = 600
    tab = Tab(api, messages=EXAMPLES)

    run = await tab.say("Send 20 dollars to Alice.")
    assert run.outcome == "interrupt", run.text or run.events[-1]
    (interrupt,) = run.interrupts
    assert (interrupt["metadata"]["args"], paid) == ({"to": "Alice", "amount": 20}, [])

    run = await tab.resume(interrupt, approved=approved)
    (result,) = run.of("TOOL_CALL_RESULT")
    assert result["metadata"]["status"] == ("succeeded" if approved else "declined")
    assert paid == ([("Alice", 20)] if approved else [])
    assert run.outcome == "success", run.events[-1]
    assert run.text.strip()
    assert run.events[-1]["usage"][0]["outputTokens"] > 0
    assert tab.messages == await api.messages()
