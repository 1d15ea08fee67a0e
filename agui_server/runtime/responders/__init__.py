"""Whatever writes an agent's next answer."""
