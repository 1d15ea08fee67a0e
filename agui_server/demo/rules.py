"""A stand-in for a language model, so that the demo needs no key. It keeps nothing between calls."""

import asyncio
import json
import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from agui_server.demo import invoices, notes, phrases, review
from agui_server.demo.ledger import Row, dollars
from agui_server.models import (
    AssistantMessage,
    CallArgs,
    CallStart,
    Delta,
    Finish,
    Model,
    ModelMessage,
    ModelRequest,
    Text,
    ToolResult,
    UserMessage,
)

LABEL = "*I am a rule-based stand-in, not a language model. Start the demo with `--model` for a real one.*"
HELP = (
    "I can show your balances, transactions, bills and payees, pay a bill or an attached invoice, "
    'and move money between your accounts. Try "Pay my electricity bill" or "Move $200 to savings".'
)
_LONGEST_REQUEST = 500
_REDIRECT = re.compile(r"^A person has redirected this task. From now on: (.*)", re.MULTILINE)
_THAT_FILE = re.compile(
    r"\b(pay (it|this|that)\b(?! \w*bill)|invoice|attach|pdf|the (rest|remainder)\b(?! of (my|the) bills))"
)
_LEFT = re.compile(r"Only (\$[\d.,]+) of .* is left to pay")

Reply = str | review.Calls


class RuleBasedModel(Model):
    def __init__(self, pause: float = 0.015) -> None:
        self._pause = pause

    async def stream(self, request: ModelRequest) -> AsyncGenerator[Delta, None]:
        supervises = any(tool.name == "delegate" for tool in request.tools)
        if supervises:
            reply = _supervisor(request.messages)
        else:
            # The one request without tools is the server's, for a summary of a long thread.
            reply = _specialist(request) if request.tools else "The customer did some banking."
        text, calls = (reply, []) if isinstance(reply, str) else ("", reply)
        if supervises and not any(isinstance(message, AssistantMessage) for message in request.messages):
            text = f"{LABEL}\n\n{text}".strip()
        for word in re.findall(r"\S+\s*", text):
            yield Text(word)
            await asyncio.sleep(self._pause)
        for index, (name, args) in enumerate(calls):
            yield CallStart(index, name)
            yield CallArgs(index, json.dumps(args))
        yield Finish()


def _supervisor(messages: Sequence[ModelMessage]) -> Reply:
    # News that arrives in the middle of a job does not end it. After a finished answer it is only acknowledged.
    last = next((each for each in reversed(messages) if not notes.is_note(each)), None)
    if isinstance(last, UserMessage | ToolResult):
        return review.supervise(messages) or _reply(_read(messages))
    reopened = review.is_report(messages[-1]) and review.supervise(messages)
    return reopened or "I have noted that. My rules act only on your own requests."


@dataclass
class _Errand:
    """The customer's latest request, and what has come of it so far."""

    request: str = ""
    answers: list[str] = field(default_factory=list)
    earlier: list[str] = field(default_factory=list)
    results: dict[str, list[Any]] = field(default_factory=dict)
    files: list[invoices.Invoice] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)
    """The answers as they were spelt."""
    left: float | None = None
    """What the bank last said is left to pay of the invoice."""
    refused: bool = False
    """The bank has refused more than that, so the rest is offered once."""

    @property
    def said(self) -> list[str]:
        """What the customer has said, newest first, since an answer overrules the request."""
        return [*reversed(self.answers), *self.earlier, self.request]

    @property
    def account(self) -> str:
        return phrases.account(next((text for text in self.said if re.search("saving|checking", text)), ""))


def _read(messages: Sequence[ModelMessage]) -> _Errand:
    errand, asked = _Errand(), False
    for message in messages:
        if notes.is_note(message):
            continue
        if isinstance(message, UserMessage):
            words, files = invoices.split(message.text)
            text = _plain(words)
            if asked and not files and phrases.intent(text) is None:
                errand.typed[-1] = words
                errand.answers[-1] = text  # Typed into the chat, instead of into the question.
            else:
                same = not files and _THAT_FILE.search(text)
                errand = (
                    _Errand(text, files=errand.files, left=errand.left)
                    if same
                    else _Errand(text, files=files)
                )
        asked = isinstance(message, ToolResult) and message.name == "ask_user"
        if isinstance(message, ToolResult):
            if asked:
                errand.answers.append(_plain(message.text))
                errand.typed.append(message.text)
            elif (
                message.name == "pay_invoice" and not errand.refused and (rest := _LEFT.search(message.text))
            ):
                errand.left, errand.refused = phrases.amounts(rest[1])[0], True
            else:
                errand.results.setdefault(message.name, []).append(result := _data(message.text))
                if message.name == "pay_invoice" and isinstance(result, dict):
                    errand.left = result.get("left")
    return errand


def _specialist(request: ModelRequest) -> Reply:
    """A specialist's reply. Its goal is its first line, unless a person or its inputs have said otherwise since."""
    brief = request.messages[0].text
    goal = brief.split("\n")[0]
    spoken = [index for index, message in enumerate(request.messages) if isinstance(message, UserMessage)]
    errand = _read([UserMessage(goal), *request.messages[spoken[-1] + 1 :]])
    if goal == review.ACCOUNT_GOAL:
        return _account(errand)
    chosen = review.results_in(brief).get("account", {}).get("result", "")
    redirects = [text for index in spoken for text in _REDIRECT.findall(request.messages[index].text)]
    errand.earlier = [_plain(text) for text in (*redirects[::-1], chosen) if text]
    reply = _reply(errand)
    if isinstance(reply, str) or {name for name, _ in reply} <= {tool.name for tool in request.tools}:
        return reply
    return "That is another specialist's work."


def _account(errand: _Errand) -> Reply:
    if not errand.answers:
        return _ask(errand, "Which account should I pay the bills from?", ["checking", "savings"])
    if phrases.intent(errand.answers[-1]) == "stop":
        return "Do not pay."
    return f"Use {phrases.account(errand.answers[-1])}."


def _plain(text: str) -> str:
    return " ".join(text[:_LONGEST_REQUEST].lower().split())


def _data(text: str) -> Any:
    """A result's JSON. A call that failed or was declined has a sentence instead."""
    text = re.sub(r"\A\[A person edited .*\n", "", text)
    with suppress(ValueError):
        return json.loads(text)
    return text


def _reply(errand: _Errand) -> Reply:
    if (
        outcomes := errand.results.get("pay")
        or errand.results.get("pay_invoice")
        or errand.results.get("transfer")
    ):
        return "\n\n".join(map(_receipt, outcomes))
    if any(phrases.intent(text) == "stop" for text in errand.said):
        return "All right, I will leave it."
    for [result, *_] in errand.results.values():
        if isinstance(result, str):
            return f"I could not look that up. {result}"
    if errand.files:
        return _invoice(errand)
    match phrases.intent(errand.request):
        case "pay":
            return _payment(errand)
        case "transfer":
            return _transfer(errand)
        case "thanks":
            return "You are welcome."
        case "help":
            return f"Hello! {HELP}"
        case None:
            return f"My rules do not cover that. {HELP}"
        case topic:
            return _report(topic, errand)


def _report(topic: str, errand: _Errand) -> Reply:
    account = errand.account
    tool = "get_balances" if topic == "balances" else f"list_{topic}"
    if tool not in errand.results:
        return [(tool, {"account": account} if topic == "transactions" else {})]
    rows = errand.results[tool][-1]
    if topic == "balances":
        return (
            f"You have {' and '.join(f'**{dollars(amount)}** in {name}' for name, amount in rows.items())}."
        )
    if topic == "transactions":
        title = f"The latest on {account}:"
        lines = [f"{row['day']}: {row['description']}, {dollars(row['amount'])}" for row in rows]
    elif topic == "bills":
        title = "These bills are unpaid:" if rows else "All your bills are paid."
        lines = [
            f"{row['payee']} ({row['category']}): {dollars(row['amount'])}, due {row['due']}" for row in rows
        ]
    else:
        title = "You can pay:"
        lines = [f"{row['name']} ({row['category']})" for row in rows]
    return "\n".join([f"{title}\n", *(f"- {line}" for line in lines)]).strip()


def _payment(errand: _Errand) -> Reply:
    if "list_payees" not in errand.results:
        return [("list_payees", {})]
    payees: list[Row] = errand.results["list_payees"][-1]
    owed = [payee for payee in payees if payee["owed"]]
    chosen = next(filter(None, (phrases.named(text, payees) for text in errand.said)), [])
    several, amount = any(map(phrases.wants_several, errand.said)), _amount(errand)
    if not chosen and amount is None and (several or "bill" in errand.request):
        if not owed:
            return "All your bills are paid."
        if not several and len(owed) > 1:
            return _ask(errand, "Which bill should I pay?", [payee["name"] for payee in owed])
        chosen = owed
    if not chosen or (len(chosen) > 1 and (amount is not None or not several)):
        question = "Which of your payees should I pay?" + (" I take one sum at a time." if several else "")
        return _ask(errand, question, [payee["name"] for payee in chosen or payees])
    unclear = phrases.hints_at_amount(errand.request)
    if amount is None and (unclear or not any(payee["owed"] for payee in chosen)):
        if len(chosen) > 1:
            return _ask(errand, "Which one should I pay?", [payee["name"] for payee in chosen])
        lead = "" if chosen[0]["owed"] else "No bill is open. "
        return _ask(errand, f"{lead}How many dollars should I send to {chosen[0]['name']}?")
    account = errand.account
    return [
        (
            "pay",
            {
                "payee": payee["name"],
                "amount": payee["owed"] if amount is None else amount,
                "account": account,
            },
        )
        for payee in chosen
        if amount is not None or payee["owed"]
    ]


def _invoice(errand: _Errand) -> Reply:
    invoice, *others = errand.files
    if others:
        return "My rules take one invoice at a time. Please attach them one by one."
    if invoice.problem or not invoice.in_dollars:
        return f"I cannot pay that. {invoice.problem or 'This bank pays only US dollars.'}"
    if errand.request and phrases.intent(errand.request) != "pay":
        total = dollars(invoice.amount) if invoice.amount else "unclear"
        return f'The payee is {invoice.payee or "unclear"}, and the total is {total}. Say "Pay it" to pay it.'
    if invoice.payee is None and not errand.answers:
        return _ask(errand, f"I found no payee in {invoice.filename}. Whom should I pay?")
    payee = invoice.payee or errand.typed[0].strip()
    sums = errand.answers if invoice.payee else errand.answers[1:]
    # In "Pay invoice 2041" the number is no sum.
    said = [*sums[-1:], *re.findall(r"\$[\d.,]+k?|[\d.,]+ dollars", errand.request)]
    amount = next(
        (found[0] for found in map(phrases.amounts, said) if len(found) == 1), errand.left or invoice.amount
    )
    if errand.refused:
        amount = errand.left
    if amount is None:
        return _ask(errand, f"I found no clear total in {invoice.filename}. How many dollars should I send?")
    return [
        (
            "pay_invoice",
            {"attachment": invoice.id, "payee": payee, "amount": amount, "account": errand.account},
        )
    ]


def _transfer(errand: _Errand) -> Reply:
    target = phrases.transfer_target(errand.request)
    source = "checking" if target == "savings" else "savings"
    if (amount := _amount(errand)) is None:
        return _ask(errand, f"How many dollars should I move from {source} to {target}?")
    return [("transfer", {"amount": amount, "source": source, "target": target})]


def _amount(errand: _Errand) -> float | None:
    found = next(filter(None, map(phrases.amounts, errand.said)), [])
    return found[0] if len(found) == 1 else None


def _ask(errand: _Errand, question: str, options: list[str] | None = None) -> Reply:
    if len(errand.answers) >= 3:
        return 'I could not work that out, so I have sent nothing. Try "Pay $20 to City Power".'
    return [("ask_user", {"question": question} | ({"options": options} if options else {}))]


def _receipt(outcome: Row | str) -> str:
    if isinstance(outcome, str):
        if outcome.startswith("Not run: a person declined"):
            return "You declined, so I sent nothing." + outcome.partition("call.")[2].replace(
                "Their", "Your", 1
            )
        if outcome.startswith("Not run: the approval request was abandoned"):
            return "You did not approve, so I sent nothing."
        if "may or may not have taken effect" in outcome:
            return "That may or may not have gone through. Please check your recent transactions before you try again."
        cause = outcome.removeprefix("Not run: denied by policy. ").removeprefix("Error: ")
        return f"I could not complete that. {cause}"
    return (
        f"I sent **{dollars(outcome['amount'])}** to {outcome['to']} (reference {outcome['reference']}). "
        f"Your {outcome['from']} balance is now {dollars(outcome['balance'])}."
    ) + (f" {dollars(outcome['left'])} of the invoice is left." if "left" in outcome else "")
