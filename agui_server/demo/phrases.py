"""What the rule-based model makes of the customer's words."""

import re
from typing import Literal

from agui_server.demo.ledger import Row

Intent = Literal["stop", "pay", "transfer", "transactions", "bills", "payees", "balances", "thanks", "help"]

_MOVE = r"\b(pay|send|transfer|move|wire|put|settle|give)\b"
_NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+"
_OWN_ACCOUNT = r"\b(?:to|into|in) (?:my |the )?(saving|checking)"

# The first that matches wins.
_INTENTS: list[tuple[Intent, str]] = [
    ("stop", r"^(no|nope|none|stop|cancel|never ?mind|forget it)\W*(thanks?( you)?\W*)?$"),
    ("stop", rf"(don.?t|do not|never) {_MOVE}"),
    (
        "payees",
        r"\b(list|show|which|what|my)( \w+)? (payees|recipients)|^payees|\bwhom? (can|do) i (pay|send)",
    ),
    ("transactions", r"\b(did|have) i (\w+ )?(pay|paid|send|sent|spend|spent|buy)\b"),
    ("bills", r"\b(what|which|how much|any)\b.*\b(need|have|left|got) to pay\b"),
    ("transfer", rf"{_MOVE}.*{_OWN_ACCOUNT}|\b(move|transfer)\b(?! to\b)(?!.*\bto (?!move|transfer))"),
    ("pay", rf"{_MOVE}(?! me\b)|\b(make|new) (a )?payment"),
    ("transactions", r"transaction|history|statement|activity|\bspen[dt]|purchase|\bpayments\b|\brecent"),
    ("bills", r"\bbills?\b|\bowe\b|\bdue\b|invoice|unpaid"),
    (
        "balances",
        r"balance|how much|\baccounts\b|\bmoney\b|\bfunds\b|\bafford|what.*\b(saving|checking|account)",
    ),
    ("thanks", r"\bthank|\bcheers\b|\bbye\b|goodbye"),
    ("help", r"^(hi|hello|hey|good \w+)\b|\bhelp\b|what can you|(who|what) are you"),
]

_ALSO_CALLED = {
    "electricity": "electric|energy|utilit",
    "water": "utilit",
    "internet": "broadband|wi-?fi",
    "rent": "landlord",
    "groceries": "grocer",
}


def intent(text: str) -> Intent | None:
    return next((name for name, pattern in _INTENTS if re.search(pattern, text)), None)


def amounts(text: str) -> list[float]:
    """Sums of money as they are written in the US: 20, $84.20, 1,200 or 2k."""
    found = re.findall(rf"(?<![\w.,])(-?)\$?({_NUMBER})(k| cents?)?(?!\w|[.,]\d| bills| ?%)", text)
    scale = {"": 1, "k": 1000}
    return [
        round(float(sign + digits.replace(",", "")) * scale.get(unit, 0.01), 6)
        for sign, digits, unit in found
    ]


def hints_at_amount(text: str) -> bool:
    """Whether the text may name a sum in some way that `amounts` does not read."""
    return bool(re.search(r"\d(?! bills)|dollar|buck|\bcents?\b|\bhalf\b|\bpart\b|hundred|thousand", text))


def account(text: str) -> str:
    return "savings" if "saving" in text else "checking"


def transfer_target(text: str) -> str:
    if target := re.search(_OWN_ACCOUNT, text):
        return account(target[1])
    return "checking" if re.search(r"(from|out of) (my )?saving", text) else "savings"


def named(text: str, payees: list[Row]) -> list[Row]:
    """The payees that the text names, by a word of their name or by what they sell."""

    def words(payee: Row) -> str:
        category: str = payee["category"]
        return "|".join([*payee["name"].lower().split(), category, _ALSO_CALLED.get(category, category)])

    return [payee for payee in payees if re.search(rf"\b({words(payee)})", text)]


def wants_several(text: str) -> bool:
    return bool(re.search(r"\b(all|both|every|everything|each|and|bills|utilities)\b", text))
