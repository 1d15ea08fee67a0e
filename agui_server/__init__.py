"""An AG-UI agent server whose approvals hold."""
