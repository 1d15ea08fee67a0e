"""The rule-based model's part as a supervisor: a review of the month's bills, as a graph of tasks."""

import json
import re
from collections.abc import Sequence

from agui_server.demo.ledger import Row
from agui_server.demo.notes import is_note
from agui_server.models import ModelMessage, ToolResult, UserMessage

OBJECTIVE = "Review this month's bills and pay those that are due"
ACCOUNT_GOAL = "Ask the customer which account the bills should be paid from."

_REQUEST = re.compile(r"\b(review|go through|sort out|take care of|handle)\b.*\bbills\b", re.IGNORECASE)
_BILL = re.compile(r"^- (.+) \((\w+)\): (\$[\d,.]+), due", re.MULTILINE)

Calls = list[tuple[str, Row]]


def supervise(messages: Sequence[ModelMessage]) -> str | Calls | None:
    """The next step of a review. None if the customer's latest request is something else."""
    tasks: dict[str, Row] | None = None
    for message in messages:
        if tasks is not None and is_report(message):
            if not (reported := results_in(message.text)):
                return f"I could not plan that. {message.text}" if message is messages[-1] else None
            tasks |= reported
        elif isinstance(message, UserMessage) and not is_note(message):
            tasks = {} if _REQUEST.search(message.text[:500]) else None
    if tasks is None:
        return None
    if not tasks:
        return _plan(
            _task("balances", "accounts", "Get the balances."),
            _task("spending", "transactions", "Show the recent transactions."),
            _task("bills", "payments", "List the unpaid bills."),
        )
    bills = _BILL.findall(tasks.get("bills", {}).get("result", ""))
    return _payments(bills) if bills and "account" not in tasks else _summary(tasks)


def results_in(text: str) -> dict[str, Row]:
    """The tasks, by id, whose outcomes make up a line of this text."""
    lines = [line for line in text.split("\n") if line.startswith('[{"id":')]
    try:
        return {task["id"]: task for task in json.loads(lines[-1])} if lines else {}
    except (ValueError, KeyError, TypeError):
        return {}


def is_report(message: ModelMessage) -> bool:
    """Whether this message says how delegated tasks ended."""
    if isinstance(message, ToolResult):
        return message.name == "delegate"
    return message.text.startswith("[From the server: a person reopened")


def _task(name: str, agent: str, goal: str, *after: str) -> Row:
    return {"id": name, "agent": agent, "goal": goal, "after": after}


def _plan(*tasks: Row) -> Calls:
    return [("delegate", {"tasks": tasks})]


def _payments(bills: list[tuple[str, str, str]]) -> Calls:
    paying = [
        _task(f"pay-{category}", "payments", f"Pay {amount} to {payee}.", "account")
        for payee, category, amount in bills
    ]
    closing = _task("closing-balances", "accounts", "Get the balances.", *(task["id"] for task in paying))
    return _plan(_task("account", "payments", ACCOUNT_GOAL, "bills"), *paying, closing)


def _summary(tasks: dict[str, Row]) -> str:
    shown = [name for name in tasks if name.startswith("pay-")] or ["bills"]
    lines = [
        f"- **{name.removeprefix('pay-').capitalize()}:** {tasks[name].get('result') or tasks[name].get('error')}"
        for name in shown
        if name in tasks
    ]
    balances = tasks.get("closing-balances") or tasks.get("balances") or {}
    return "\n".join(["I have reviewed your bills.", "", *lines, "", balances.get("result", "")]).strip()
