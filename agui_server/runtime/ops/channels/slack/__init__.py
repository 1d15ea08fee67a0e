"""Approvals in Slack. Imported only where Slack is configured."""
