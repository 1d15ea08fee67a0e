"""What must hold of a finished flow, given the record of effects."""

from tests.cluster import bank
from tests.support import streams


def faults(flow, record):
    """A sentence for each broken promise. `record` holds this flow's entries, in the order in which they came."""
    paid = [entry[2] for entry in record if entry[0] == "paid"]
    approved = flow.decision["approved"]
    cents = flow.decision.get("editedArgs", {"cents": flow.cents})["cents"]
    roles = [message["role"] for message in flow.messages]
    statuses = [message["metadata"]["status"] for message in flow.messages if message["role"] == "tool"]
    news = [message for message in flow.messages if message.get("activityType") == "external"]
    answers = [message.get("content") for message in flow.messages if message["role"] == "assistant"]
    checks = {
        "the call ran twice": len(paid) <= 1,
        "the call ran before it was answered": record[0][0] == "answering",
        "the call ran although it was declined": approved or not paid,
        "the call ran with arguments that were not approved": set(paid) <= {cents},
        "the call has not exactly one result": len(statuses) == 1,
        "the call is shown as done and did not run": bool(paid) or statuses != ["succeeded"],
        "an approval was lost": not approved or statuses == ["succeeded"] or flow.counts["outcomes unknown"],
        "the user's message is not there exactly once": roles.count("user") == 1,
        "the external message is not there exactly once": len(news) == 1,
        "the model's answer is not there exactly once": answers[1:] == ["".join(bank.WORDS)],
        "a run failed": all(event["type"] != "RUN_ERROR" for event in flow.events),
        "the stream does not add up to the thread": (
            streams.Transcript().apply(streams.check(flow.events)).messages == flow.messages
        ),
    }
    return [fault for fault, holds in checks.items() if not holds]
