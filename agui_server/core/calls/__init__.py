"""Rules of the gate: what a tool is, when a call needs approval, and how a call can end."""
