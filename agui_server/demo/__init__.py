"""An example bank assistant. It uses only what the package offers to everyone."""

from agui_server.demo.bank import SUGGESTIONS, bank_agent
from agui_server.demo.ledger import Ledger

__all__ = ["SUGGESTIONS", "Ledger", "bank_agent"]
