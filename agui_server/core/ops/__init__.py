"""Settings for running the server: webhooks and clusters."""
