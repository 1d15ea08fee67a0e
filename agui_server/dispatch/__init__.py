"""Delivery of tickets to workers, and of wake-ups to readers. The database holds the truth, never this."""
