"""Delivers the outbox to the outside world."""
