"""What the server does with nobody connected: maintenance, health checks and sending webhooks."""
