"""Log lines that name the thread and the run that they are about."""

import json
import logging
from collections.abc import Callable
from contextvars import ContextVar

from agui_server.core.base.ids import iso
from agui_server.core.base.text import Json

run_ids: ContextVar[Callable[[], Json]] = ContextVar("run_ids", default=dict)
"""A function that gives the ids of the run which the current asyncio task works for."""

RUNS = "agui_server.runs"
"""The logger that tells of each run's end."""

_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}


class TextFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        # A record that names its own run keeps that name. Runs share commits, so it may be logged from another run's
        # asyncio task.
        ids = {} if record.name == RUNS else run_ids.get()()
        about = f" (thread {ids['thread_id']!r}, run {ids.get('run_id')!r})" if ids else ""
        return f"{self.formatTime(record)} {record.levelname} {record.name}: {record.message}{about}"


class JsonFormatter(logging.Formatter):
    """One JSON object a line. What is logged in a run, by a tool too, gets `thread_id`, `run_id` and `agent`."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": iso(int(record.created * 1000)),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **run_ids.get()(),
            **{name: value for name, value in vars(record).items() if name not in _BUILT_IN},
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)
