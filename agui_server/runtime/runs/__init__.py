"""Runs and threads: admitting a request, moving its run on, stopping it, and reading what it did."""
