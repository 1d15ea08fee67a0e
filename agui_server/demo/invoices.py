"""What the rule-based model makes of an attached invoice. It takes only what is labelled, and guesses nothing."""

import json
import re
from dataclasses import dataclass

from agui_server.demo import phrases

_FILE = re.compile(r"^\[Attached file\..*\n(\{.*)$", re.MULTILINE)
# The first label that the invoice has wins.
_PAYEE = (
    "payee|pay to|(?:make checks )?payable to|remit to",
    "from|bill from|vendor|supplier|seller|issued by",
)
_TOTAL = ("(?:total )?(?:amount|balance) due|total due", "(?:grand |invoice )?total(?: amount)?", "amount")


@dataclass(frozen=True)
class Invoice:
    id: str | None
    filename: str
    problem: str | None
    payee: str | None
    amount: float | None
    in_dollars: bool


def split(message: str) -> tuple[str, list[Invoice]]:
    """The customer's own words, and the files that the server quoted after them."""
    found = []
    for quoted in _FILE.findall(message):
        try:
            found.append(_read(json.loads(quoted)))
        except ValueError:
            continue
    return _FILE.sub("", message), found


def total_of(text: str) -> float | None:
    return _read({"text": text}).amount


def _read(file: dict[str, str]) -> Invoice:
    name, text = file.get("filename", "The file"), file.get("text", "")
    problem = None if text else file.get("skipped", f"My rules read only text, and {name} has none.")
    payees = _labelled(text, _PAYEE, r"[ \t]*[:\n]\s*([^\W\d_].{0,79})$")
    totals = _labelled(
        text, _TOTAL, r"((?: \(\w+\))?[ \t:.]*\s*(?:[A-Z]{3}|US\$|[^\w\s]{1,2})? ?\d[\d.,]*.{0,4})$"
    )
    sums = {tuple(phrases.amounts(total.lower().replace("us$", "$"))) for total in totals}
    only = sums.pop() if len(sums) == 1 else ()
    return Invoice(
        id=file.get("id"),
        filename=name,
        problem=problem,
        payee=payees[0] if len(set(payees)) == 1 else None,
        amount=only[0] if len(only) == 1 and only[0] > 0 else None,
        in_dollars=not any(
            re.search(r"[^\d\s.,$:()-]", re.sub("USD?", "", total.upper())) for total in totals
        ),
    )


def _labelled(text: str, labels: tuple[str, ...], value: str) -> list[str]:
    lines = "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
    found = (re.findall(f"^(?i:{label}){value}", lines, re.MULTILINE) for label in labels)
    return next(filter(None, found), [])
