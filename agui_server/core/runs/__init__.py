"""Rules for runs: the next step of a run, and where a request's messages go in the history."""
