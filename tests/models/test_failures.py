import asyncio
import logging
import socket
import traceback
from email.utils import formatdate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agui_server.core.base.errors import ContextOverflow
from agui_server.core.base.limits import Limits
from agui_server.core.responders.model import ModelRequest, Text
from agui_server.models import provider
from agui_server.models.failures import redact, retry_after
from tests.models.wire import HELLO, collect, only, openai_format
from tests.support.providers import Call, Cut, Error, Hold, OpenAIMock, Raw, Refuse, Reset, Stop

KEY = "sk-proj-Zq8vT3mW9xLk2Pd7Rb5Nc4Hf6Jy1"


@pytest.fixture
def waits(monkeypatch):
    """The pauses between attempts, recorded and skipped."""
    waits = []

    async def record(seconds):
        waits.append(seconds)

    monkeypatch.setattr(provider, "sleep", record)
    return waits


@pytest.mark.parametrize(
    ("ending", "code"), [(Cut, "model_stream_cut"), (Reset, "model_stream_cut"), (Error, "model_error")]
)
async def test_an_answer_that_breaks_off_is_an_error_and_is_not_repeated(wire, ending, code):
    answer = await wire.ask(["Paying", Call("pay", {"cents": 1}), ending()], "Again")
    assert (answer.text, answer.error.code, len(wire.provider.requests)) == ("Paying", code, 1)


@openai_format
async def test_done_without_a_finish_reason_is_a_cut(wire):
    assert (await wire.ask(["Hi", Raw(b"data: [DONE]\n\n"), Cut()])).error.code == "model_stream_cut"


@openai_format
@pytest.mark.parametrize("reason", ["error", "abort", "insufficient_system_resource"])
async def test_a_finish_reason_that_reports_a_failure_is_an_error(wire, reason):
    assert (await wire.ask(["Hi", Stop(reason)])).error.code == "model_error"


@only("gemini")
async def test_a_call_that_gemini_could_not_write_is_asked_for_again(wire):
    assert (await wire.ask(Stop("MALFORMED_FUNCTION_CALL"), "Hi")).text == "Hi"


@only("gemini")
async def test_a_prompt_that_gemini_blocks_is_filtered(wire):
    answer = await wire.ask([Raw({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}), Cut()])
    assert answer.finish.reason == "filtered"


@openai_format
@pytest.mark.parametrize("ending", [Cut, Reset, Hold])
async def test_an_answer_is_whole_once_it_has_a_finish_reason(wire, ending, monkeypatch):
    monkeypatch.setattr(provider, "USAGE_WAIT_SECONDS", 0.05)
    answer = await wire.ask(["Hi", Raw(OpenAIMock.chunk("stop")), ending()])
    assert (answer.text, answer.error) == ("Hi", None)


@openai_format
@pytest.mark.parametrize("junk", [b"data: {broken\n\n", b'data: {"choices": [7]}\n\n'])
async def test_a_chunk_that_cannot_be_read_is_an_error(wire, junk):
    assert (await wire.ask(["Hi", Raw(junk), "!"])).error


async def test_a_stall_ends_the_answer_though_keep_alives_come(wire):
    hold = Hold(keep_alive=True)
    answer = await wire.ask(["Hi", hold], limits=Limits(stall_seconds=0.1))
    assert (answer.text, answer.error.code) == ("Hi", "model_stalled")
    await hold.hung_up


async def test_the_first_token_has_a_timeout_of_its_own(wire):
    answer = await wire.ask(Hold(keep_alive=True), limits=Limits(first_token_seconds=0.1))
    assert answer.error.code == "model_timeout"
    assert "limits.first_token_seconds" in answer.error.message


async def test_a_slow_reader_is_not_a_stall(wire):
    wire.provider.play([["a", hold := Hold(), "b"]])
    model = await wire.model(limits=Limits(stall_seconds=0.5))
    deltas = model.stream(ModelRequest("", [HELLO]))
    assert await anext(deltas) == Text("a")
    hold.release()
    await asyncio.sleep(0.6)
    assert next(iter([delta async for delta in deltas])) == Text("b")


async def test_closing_the_stream_closes_the_connection(wire):
    wire.provider.play([["Hi", hold := Hold()]])
    deltas = (await wire.model()).stream(ModelRequest("", [HELLO]))
    assert await anext(deltas) == Text("Hi")
    await deltas.aclose()
    await hold.hung_up


async def test_cancelling_the_reader_closes_the_connection(wire):
    wire.provider.play([["Hi", hold := Hold()]])
    reader = asyncio.create_task(collect(await wire.model(), ModelRequest("", [HELLO])))
    await hold.reached
    reader.cancel()
    with pytest.raises(asyncio.CancelledError):
        await reader
    await hold.hung_up


@pytest.mark.parametrize("first", [Refuse(429), Refuse(500), Refuse(529), Error(), Cut(), Reset()])
async def test_a_passing_failure_before_the_first_token_is_retried(wire, first):
    assert (await wire.ask(first, "Hi")).text == "Hi"


@pytest.mark.parametrize(("status", "code"), [(429, "model_rate_limited"), (503, "model_unavailable")])
async def test_retries_are_bounded_and_honour_retry_after(wire, waits, status, code):
    answer = await wire.ask(*[Refuse(status, headers={"Retry-After": "7"})] * 9)
    assert (answer.error.code, answer.error.retry_after) == (code, 7)
    assert (waits, len(wire.provider.requests)) == ([7, 7], 3)


@only("gemini")
async def test_geminis_retry_delay_is_honoured(wire, waits):
    body = wire.provider.error_body(429, "Quota exceeded.")
    body["error"]["details"] = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "12s"}]
    assert ((await wire.ask(Refuse(429, body=body), "Hi")).text, waits) == ("Hi", [12])


async def test_a_long_retry_after_is_reported_and_not_waited_for(wire, waits):
    answer = await wire.ask(Refuse(429, headers={"Retry-After": "3600"}), "Hi")
    assert (answer.error.retry_after, waits) == (3600, [])


def test_retry_after_may_be_a_date_or_nonsense():
    assert retry_after({"retry-after": formatdate(2**32, usegmt=True)}) > 10**6
    assert retry_after({"retry-after-ms": "1500", "retry-after": "2"}) == 1.5
    assert [retry_after({"retry-after": value}) for value in ("soon", "inf", "nan")] == [None] * 3


@pytest.mark.parametrize(
    ("refusal", "code"),
    [
        (Refuse(400, "Bad schema."), "model_rejected"),
        (Refuse(401), "model_auth"),
        (Refuse(403), "model_auth"),
        (Refuse(400, "API key not valid. Please pass a valid API key."), "model_auth"),
        (Refuse(404), "model_not_found"),
        (Refuse(429, "You exceeded your current quota: insufficient_quota"), "model_quota"),
        (Refuse(429, body={"error": {"message": "No.", "code": "credit_balance_exhausted"}}), "model_quota"),
        (
            Refuse(429, body={"error": {"message": "No.", "code": "project_spend_limit_exceeded"}}),
            "model_quota",
        ),
        (Refuse(400, "You have reached your specified API usage limits."), "model_quota"),
        (Refuse(403, "Key limit exceeded."), "model_quota"),
        (Refuse(403, "This model requires moderation. Your input was flagged."), "model_rejected"),
        (Refuse(403, "Country, region, or territory not supported"), "model_rejected"),
    ],
)
async def test_a_lasting_failure_is_not_retried(wire, refusal, code):
    answer = await wire.ask(refusal, "Hi")
    assert (answer.error.code, len(wire.provider.requests)) == (code, 1)


async def test_an_account_without_credit_is_not_asked_again(wire):
    answer = await wire.ask(wire.provider.out_of_credit, "Hi")
    assert (answer.error.code, len(wire.provider.requests)) == ("model_quota", 1)


async def test_a_refusal_passes_on_the_providers_words_and_no_more(wire):
    answer = await wire.ask(Refuse(400, "The tool pay has a bad schema."))
    assert "The provider said: The tool pay has a bad schema." in answer.error.message


async def test_a_server_that_is_down_is_named_as_such(wire):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        answer = await wire.ask(api_base=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
    assert answer.error.code == "model_unreachable"


@only("direct")
@pytest.mark.parametrize("status", [200, 307])
async def test_a_web_page_or_a_redirect_means_a_wrong_address(wire, status):
    answer = await wire.ask(Refuse(status, body="<html>", headers={"Location": wire.provider.url}), "Hi")
    assert (answer.error.code, len(wire.provider.requests)) == ("model_not_found", 1)


OVERFLOWS = [
    (400, "This model's maximum context length is 128000 tokens. However, your messages resulted in 130000."),
    (400, "Your input exceeds the context window of this model. Please adjust your input and try again."),
    (400, "request (5000 tokens) exceeds the available context size (4096 tokens), try increasing it"),
    (500, "Context size has been exceeded."),
    (400, "The decoder prompt (length 9000) is longer than the maximum model length of 8192."),
    (400, "prompt is too long: 210000 tokens > 200000 maximum"),
    (400, "input length and `max_tokens` exceed context limit: 190000 + 20000 > 200000"),
    (400, "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."),
    (413, "Request exceeds the maximum allowed number of bytes."),
]


async def test_each_providers_overflow_is_recognised(wire):
    for status, message in OVERFLOWS:
        answer = await wire.ask(Refuse(status, message), "Hi")
        assert isinstance(answer.error, ContextOverflow), message


@openai_format
async def test_an_overflow_inside_the_stream_counts_only_before_the_first_token(wire):
    assert isinstance((await wire.ask(Error(OVERFLOWS[0][1]))).error, ContextOverflow)
    assert (await wire.ask(["Hi", Error(OVERFLOWS[0][1])])).error.code == "model_error"


@pytest.mark.parametrize("failure", [401, 403, 400, 429, 500, "in the stream"])
async def test_no_part_of_a_key_reaches_an_error_or_a_log(wire, failure, monkeypatch, caplog, capfd):
    monkeypatch.setenv("MINE", KEY)
    caplog.set_level(logging.INFO)
    echo = f"Bad: {KEY}, {KEY[:11]}*****{KEY[-4:]}, {KEY[:12]}..., the key ending in {KEY[-4:]}; hunter2pass."
    turn = ["Hi", Error(echo)] if failure == "in the stream" else Refuse(failure, echo)
    address = wire.provider.url.replace("//", "//ana:hunter2pass@")
    answer = await wire.ask(turn, turn, turn, api_key_env="MINE", api_base=address)
    assert KEY in str(wire.provider.headers[0])
    shown = "".join([*traceback.format_exception(answer.error), caplog.text, *capfd.readouterr()])
    assert [part for part in (KEY[8:11], KEY[-4:], "hunter2") if part in shown] == []
    assert answer.error.__context__ is None


@settings(derandomize=True, deadline=None, max_examples=40)
@given(key=st.from_regex(r"[A-Za-z0-9_-]{20,60}", fullmatch=True), start=st.integers(0, 12), around=st.text())
def test_no_run_of_a_keys_characters_survives_redaction(key, start, around):
    shown = redact(f"{around}{key[start : start + 8]}{around} {key}", [key])
    assert not any(key[at : at + 8] in shown for at in range(len(key) - 7))
