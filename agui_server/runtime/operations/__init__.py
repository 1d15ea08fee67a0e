"""What the server does and tells outside any chat: sweeps, webhooks, health, metrics and traces."""
