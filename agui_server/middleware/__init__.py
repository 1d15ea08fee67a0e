"""Middleware that comes with the server."""

from agui_server.middleware.approval import Approval

__all__ = ["Approval"]
