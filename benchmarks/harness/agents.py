"""The server that most benchmarks measure. It lives where it can be served without importing the harness."""

from benchmarks.comparison.apps.ours import UNLIMITED, app, pay

__all__ = ["UNLIMITED", "app", "pay"]
