"""A remote AG-UI agent as a responder. The server is its client, and owns the thread."""
