"""Rules for task graphs."""
