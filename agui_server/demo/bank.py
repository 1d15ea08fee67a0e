"""The supervisor, its specialists and their tools. `ctx.deps` is the Ledger."""

from functools import partial
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from agui_server import Agent, Ask, Context, Deny, Endpoint, Money, ToolError, Verdict, tool
from agui_server.demo.invoices import total_of
from agui_server.demo.ledger import Ledger, Row, dollars
from agui_server.demo.review import OBJECTIVE
from agui_server.demo.rules import RuleBasedModel
from agui_server.tools import ask_user

INSTRUCTIONS = """\
You are the assistant of a small bank, and serve one customer. Amounts are US dollars.
Take every figure from a tool. Look up the payees or bills before a payment.
If the payee or the amount is unclear, call ask_user. Otherwise call pay or transfer at once: the bank asks \
the customer to approve it. If they decline, do not try again.
To pay an attached invoice, read its payee and the total due, and call pay_invoice.
Do a single look-up or payment yourself. Delegate a longer job, such as a review of the bills: first the look-ups, \
side by side, and then one task for each payment.
Answer briefly."""

SPECIALIST = """\
You do one task for the assistant of a small bank. Amounts are US dollars. Take every figure from a tool.
The bank asks the customer to approve each payment; if they decline, do not try again.
End with a short report of what you found or did."""

SUGGESTIONS = [
    "What is my balance?",
    "Pay my electricity bill",
    "Show my recent transactions",
    "Pay a bill",
    OBJECTIVE,
]


def _whole_cents(amount: float) -> float:
    if round(amount, 2) != amount:
        raise ValueError("an amount has at most two decimals")
    return amount


Account = Literal["checking", "savings"]
Source = Annotated[Account, Field(title="From")]
Target = Annotated[Account, Field(title="To")]
Amount = Annotated[
    float, Field(gt=0, le=1_000_000, description="US dollars."), AfterValidator(_whole_cents), Money("USD")
]


@tool(read_only=True)
def get_balances(ctx: Context) -> dict[str, float]:
    """Get the balance of each account."""
    ledger: Ledger = ctx.deps
    ctx.state["balances"] = balances = ledger.balances()
    return balances


@tool(read_only=True)
def list_transactions(
    ctx: Context, account: Account = "checking", limit: Annotated[int, Field(ge=1, le=50)] = 5
) -> list[Row]:
    """List an account's latest transactions, newest first."""
    ledger: Ledger = ctx.deps
    return ledger.transactions(account, limit)


@tool(read_only=True)
def list_bills(ctx: Context) -> list[Row]:
    """List the unpaid bills."""
    ledger: Ledger = ctx.deps
    return ledger.bills()


@tool(read_only=True)
def list_payees(ctx: Context) -> list[Row]:
    """List who can be paid, and what each is owed."""
    ledger: Ledger = ctx.deps
    return ledger.payees()


def _review_payment(ctx: Context, payee: str, amount: float, account: str) -> Verdict:
    ledger: Ledger = ctx.deps
    if name := ledger.payee(payee):
        return Ask(f"Pay {dollars(amount)} to {name} from {account}?", remember=False)
    return Deny(f"There is no such payee. Choose from: {', '.join(row['name'] for row in ledger.payees())}.")


@tool(approval=_review_payment, idempotent=True)
def pay(ctx: Context, payee: str, amount: Amount, account: Source = "checking") -> Row:
    """Pay a payee or their bill.

    Args:
        payee: A name from list_payees.
        account: The account to pay from.
    """
    ledger: Ledger = ctx.deps
    name = ledger.payee(payee)
    if name is None:
        raise ToolError("There is no such payee.")
    return _send(ctx, name, amount, account)


def _review_invoice(ctx: Context, attachment: str, payee: str, amount: float, account: str) -> Verdict:
    ledger: Ledger = ctx.deps
    try:
        invoice = ctx.attachment(attachment)
    except ToolError as error:
        return Deny(error.message)
    paid, total = ledger.paid_toward(invoice.id, but=ctx.idempotency_key), total_of(invoice.text)
    if paid and total and amount > (left := round(total - paid, 2)):
        if left <= 0:
            return Deny(f"{invoice.filename} has been paid already.")
        return Deny(f"Only {dollars(left)} of {invoice.filename} is left to pay.")
    name = ledger.payee(payee)
    note = "" if name else " This payee is not on your list."
    note += f" You have paid {dollars(paid)} of it before." if paid else ""
    question = f"Pay {dollars(amount)} to {name or payee} from {account}, for {invoice.filename}?"
    return Ask(question + note, remember=False)


@tool(approval=_review_invoice, idempotent=True)
def pay_invoice(
    ctx: Context,
    attachment: Annotated[str, Field(title="Invoice")],
    payee: Annotated[str, Field(min_length=1, max_length=80)],
    amount: Amount,
    account: Source = "checking",
) -> Row:
    """Pay an invoice that the customer attached, or a part of it. The payee may be a new one.

    Args:
        attachment: The file's id.
        account: The account to pay from.
    """
    ledger: Ledger = ctx.deps
    invoice = ctx.attachment(attachment)
    total = total_of(invoice.text)
    # The same file has the same id, so an invoice that is attached twice is still paid once.
    receipt = _send(
        ctx,
        ledger.payee(payee) or payee,
        amount,
        account,
        (invoice.id, round(total * 100) if total else None),
    )
    left = total and round(total - ledger.paid_toward(invoice.id, but=""), 2)
    return receipt | ({"left": left} if left and left > 0 else {})


def _send(
    ctx: Context, name: str, amount: float, account: str, invoice: tuple[str, int | None] | None = None
) -> Row:
    ledger: Ledger = ctx.deps
    ctx.progress(1, 2, f"Sending {dollars(amount)} to {name}")
    reference = ledger.pay(account, name, round(amount * 100), ctx.idempotency_key, invoice)
    ctx.progress(2, 2, "Sent")
    ctx.notify(f"Payment {reference} was sent to {name}.", "success")
    balance = get_balances(ctx)[account]
    return {"reference": reference, "to": name, "amount": amount, "from": account, "balance": balance}


def _review_transfer(amount: float, source: str, target: str) -> Verdict:
    if source == target:
        return Deny("The two accounts must differ.")
    return Ask(f"Move {dollars(amount)} from {source} to {target}?", remember=False)


@tool(approval=_review_transfer, idempotent=True)
def transfer(ctx: Context, amount: Amount, source: Source, target: Target) -> Row:
    """Move money between the customer's own accounts."""
    ledger: Ledger = ctx.deps
    reference = ledger.transfer(source, target, round(amount * 100), key=ctx.idempotency_key)
    ctx.notify(f"Transfer {reference} is complete.", "success")
    balance = get_balances(ctx)[source]
    return {"reference": reference, "to": target, "amount": amount, "from": source, "balance": balance}


def bank_agent(model: Endpoint | None = None) -> Agent:
    """The assistant, driven by a language model if one is named, and by rules if not."""
    brain = model or RuleBasedModel()
    specialist = partial(Agent, model=brain, instructions=SPECIALIST)
    specialists = [
        specialist("accounts", description="Gets balances and moves money", tools=[get_balances, transfer]),
        specialist("transactions", description="Reviews past transactions", tools=[list_transactions]),
        specialist(
            "payments", description="Lists and pays bills", tools=[list_bills, list_payees, pay, ask_user]
        ),
    ]
    return Agent(
        "bank",
        description="A bank assistant that shows balances, and pays bills once you approve",
        model=brain,
        instructions=INSTRUCTIONS,
        suggestions=SUGGESTIONS,
        objectives=[OBJECTIVE],
        subagents=specialists,
        tools=[
            get_balances,
            list_transactions,
            list_bills,
            list_payees,
            pay,
            pay_invoice,
            transfer,
            ask_user,
        ],
    )
