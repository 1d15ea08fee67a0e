"""Everything that happens to a thread.

`runs.admit` takes a request in, `worker.driver` does its steps, and `runs.follow` gives its events to clients.
"""
