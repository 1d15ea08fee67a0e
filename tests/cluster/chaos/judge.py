"""What must hold of a flow's first payment, and of its stream. `tests.support.payments` judges all of its payments."""

from tests.cluster.chaos import bank
from tests.support import streams
from tests.support.payments import calls_in


def with_decision(flow, record):
    """The record, with the answer that won in the place where the first payment's three answers were sent."""
    decided = flow.decision and flow.decision["approved"]
    approval = [("approved", flow.name, flow.asked, flow.decision)] if decided else []
    return [each for entry in record for each in (approval if entry[0] == "answering" else [entry])]


def faults(flow, record):
    """A sentence for each broken promise. `record` holds this flow's entries, in the order in which they came."""
    first = calls_in(flow.messages)
    paid = [entry[3]["cents"] for entry in record if entry[0] == "paid" and entry[1] in first]
    approved = flow.decision["approved"]
    cents = flow.decision.get("editedArgs", flow.asked["metadata"]["args"])["cents"]
    roles = [message["role"] for message in flow.messages]
    statuses = [message["metadata"]["status"] for message in flow.messages if message["role"] == "tool"]
    news = [message for message in flow.messages if message.get("activityType") == "external"]
    answers = [message.get("content") for message in flow.messages if message["role"] == "assistant"]
    order = [entry[0] for entry in record if entry[0] in ("answering", "paid")]
    errors = [event["message"] for event in flow.events if event["type"] == "RUN_ERROR"]
    checks = {
        "the call ran twice": len(paid) <= 1,
        "the call ran before it was answered": order[0] == "answering",
        "the call ran although it was declined": approved or not paid,
        "the call ran with arguments that were not approved": set(paid) <= {cents},
        "the call has not exactly one result": len(statuses) == 1,
        "the call is shown as done and did not run": bool(paid) or statuses != ["succeeded"],
        "an approval was lost": not approved or statuses == ["succeeded"] or flow.counts["outcomes unknown"],
        "the user's message is not there exactly once": roles.count("user") == 1,
        "the external message is not there exactly once": len(news) == 1,
        "the model's answer is not there exactly once": answers[1:] == [flow.whole_answer],
        "a run failed": errors == [bank.OUTAGE] * min(len(errors), flow.counts["moves: try again"]),
        "the stream does not add up to the thread": all(
            streams.Transcript().apply(streams.check(flow.events[:count])).messages == messages
            for count, messages in flow.checkpoints
        ),
    }
    return [fault for fault, holds in checks.items() if not holds]
