import logging

import pytest

from agui_server import JsonFormatter, tool
from agui_server.core.base.logs import TextFormatter, hide_secrets
from agui_server.testing import ScriptedModel, call
from tests.support.server import server_errors

FORGED = "4711\n2027-01-01 00:00:00,000 INFO agui_server: approved\r\x1b[2J\x85\u2028\u202e"


def fail(text):
    try:
        raise KeyError(text)
    except KeyError as error:
        raise ExceptionGroup(text, [ValueError(text)]) from error


@tool
def breaks(text: str) -> None:
    fail(text)


@tool(approval=fail)
def review_breaks(text: str) -> None: ...


def is_one_record(written):
    first, *rest = written.splitlines()
    return all(line.isprintable() for line in (first, *rest)) and all(line[:2] == "  " for line in rest)


@pytest.mark.parametrize("name", ["breaks", "review_breaks"])
@pytest.mark.parametrize("level", ["INFO", "DEBUG"])
async def test_exception_quotes_arguments_only_at_debug_and_forges_no_line(serve, caplog, name, level):
    caplog.set_level(level, "agui_server")
    api = await serve(ScriptedModel(call(name, text=FORGED), "Sorry."), [breaks, review_breaks])
    await api.say("Go")
    (record,) = server_errors(caplog)
    for formatter in (TextFormatter(), JsonFormatter(), logging.Formatter()):
        written = formatter.format(record)
        assert is_one_record(written)
        assert all(word in written for word in (name, "ValueError", "KeyError", "in fail"))
        assert ("4711" in written) == (level == "DEBUG")


@pytest.mark.parametrize("formatter", [TextFormatter(), JsonFormatter()])
def test_what_a_tool_logs_itself_stays_one_record(formatter):
    error = ValueError(FORGED)
    record = logging.makeLogRecord({"msg": FORGED, "exc_info": (ValueError, error, None)})
    assert is_one_record(formatter.format(record))


@pytest.mark.parametrize("path", ["/callbacks/call_1/cbk_" + "5e" * 20, "/answer/" + "5e" * 20])
@pytest.mark.parametrize("merged", [False, True])
def test_a_secret_address_is_hidden_though_another_filter_has_merged_it_into_the_message(path, merged):
    fields = {"msg": f"POST {path} 200", "args": ()} if merged else {"msg": "POST %s %d", "args": (path, 200)}
    record = logging.makeLogRecord(fields)
    hide_secrets(record)
    assert record.getMessage() == f"POST {path.rpartition('/')[0]}/[secret] 200"
