"""Log lines that name their thread and run, and in which users' and models' text stays text."""

import json
import logging
import re
import traceback
from collections.abc import Callable
from contextvars import ContextVar

from agui_server.core.base import tenants
from agui_server.core.base.errors import ConfigError
from agui_server.core.base.ids import iso
from agui_server.core.base.text import Json

run_ids: ContextVar[Callable[[], Json]] = ContextVar("run_ids", default=dict)
"""A function that gives the ids of the run which the current asyncio task works for."""

RUNS = "agui_server.runs"
"""The logger that tells of each run's end."""

_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
"""Characters that end a line, move a terminal's cursor or reverse the text, other than a line feed."""


CALLBACK_PREFIX = "cbk_"
_CALLBACK_SECRET = re.compile(f"{CALLBACK_PREFIX}[0-9a-f]{{16,}}")
_LINK_SECRET = re.compile(r"(?<=/answer/)[\w-]+|(?<=/links/)[0-9a-f]{64}")


def without_secrets(text: str) -> str:
    """The text without the secret of any callback's address."""
    return _CALLBACK_SECRET.sub("[secret]", text)


def hide_secrets(record: logging.LogRecord) -> bool:
    """A filter for the loggers of libraries that log addresses. It keeps the arguments' number and order."""
    # An earlier filter, such as LiteLLM's, may have merged the arguments into the message.
    record.msg = _without_secret_paths(record.msg)
    if isinstance(record.args, tuple):
        record.args = tuple(map(_without_secret_paths, record.args))
    return True


def _without_secret_paths(value: object) -> object:
    hidden = _LINK_SECRET.sub("[secret]", without_secrets(text := str(value)))
    return value if hidden == text else hidden


def thread_ids(key: str) -> Json:
    """How a record names a thread: by its id and, outside the default tenant, by its tenant."""
    tenant = tenants.tenant_of(key)
    return {"thread_id": tenants.bare(key), **({"tenant": tenant} if tenant else {})}


def inert(text: str) -> str:
    """The text with control characters spelt out and later lines indented, so that none passes for a log record."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], without_secrets(text)).replace("\n", "\n  ")


def log_failure(log: logging.Logger, what: str, error: BaseException, *, private: bool = False) -> None:
    """Log an exception from a developer's code that was given a call's arguments.

    Its text may quote them, and a log outlives a deleted thread. So the text appears only at the level `debug`,
    and for a `private` tool never.
    """
    with_text = log.isEnabledFor(logging.DEBUG) and not private
    parts: list[str] = []
    for each in _with_causes(error):
        shown = with_text or (isinstance(each, ConfigError) and not private)
        frames = "".join(traceback.format_tb(each.__traceback__))
        title = "".join(traceback.format_exception_only(each)).strip() if shown else type(each).__name__
        parts.append(f"{title}\n{frames}")
    hint = "" if with_text or private else "The log level `debug` adds the exception's text."
    log.error("%s", inert(f"{what} with {'Caused by '.join(parts)}{hint}".rstrip()))


def _with_causes(error: BaseException) -> list[BaseException]:
    found = [error]
    for each in found:
        cause = each.__cause__ or (None if each.__suppress_context__ else each.__context__)
        inner = each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        found += [other for other in (*inner, cause) if other is not None and other not in found]
    return found


class TextFormatter(logging.Formatter):
    """Only the first line of a record begins at the margin."""

    def format(self, record: logging.LogRecord) -> str:
        return inert(super().format(record))

    def formatMessage(self, record: logging.LogRecord) -> str:
        # A record that names its own run keeps that name. Runs share commits, so it may be logged from another run's
        # asyncio task.
        ids = {} if record.name == RUNS else run_ids.get()()
        tenant = f"tenant {ids['tenant']!r}, " if "tenant" in ids else ""
        about = f" ({tenant}thread {ids['thread_id']!r}, run {ids.get('run_id')!r})" if ids else ""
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
        return without_secrets(json.dumps(line, default=str))
