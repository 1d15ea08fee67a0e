"""Settings and rules for running the server: clusters, webhooks, Slack, e-mail and erasure."""
