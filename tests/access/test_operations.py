import asyncio
import json
import logging
import re
import signal
from pathlib import Path

import pytest
from ag_ui.core import TokenUsage
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families
from starlette.responses import Response
from starlette.routing import Route, Router

from agui_server import JsonFormatter, tool
from agui_server.core.base.logs import TextFormatter
from agui_server.models import Finish
from agui_server.testing import Reasoning, ScriptedModel, call
from tests.access.office import code
from tests.support.command import serving
from tests.support.server import running
from tests.support.spans import record_spans
from tests.tasks.crew import Crew, plan, task


@pytest.mark.databases("sqlite", "postgres")
async def test_metrics_count_what_happened_and_name_no_user_or_thread(office):
    await office.open()
    await office.ana.resume(await office.ask(thread="private-one"), "private-one", approved=True)
    await office.ask(thread="private-two")
    await office.ana.get("/private-three")
    assert (await office.ana.get("/metrics")).status_code == 403
    text = (await office.mon.get("/metrics")).text
    families = list(text_string_to_metric_families(text))
    found = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    expected = {
        ("agui_runs_total", "agent", "interrupt"): 2,
        ("agui_runs_total", "agent", "success"): 1,
        ("agui_run_seconds_count", "agent"): 3,
        ("agui_tool_calls_total", "agent", "succeeded", "pay"): 1,
        ("agui_decisions_total", "agent", "approved"): 1,
        ("agui_http_requests_total", "POST /threads/{thread_id}/messages", "200"): 2,
        ("agui_http_requests_total", "other", "404"): 1,
        ("agui_interrupts_open",): 1,
        ("agui_runs_live",): 0,
    }
    assert {key: found.get(key) for key in expected} == expected
    assert (found["agui_tokens_total", "agent", "output"] > 0, "private" in text) == (True, False)
    guide = (Path(__file__).parents[2] / "docs/guides/deploy.md").read_text(encoding="utf-8")
    assert all(re.search(rf"# TYPE {name} ", text) for name in re.findall(r"`(agui_\w+)`", guide))


async def test_probe_by_address_passes_allowed_hosts_and_a_foreign_name_does_not(office):
    await office.open(server={"allowed_hosts": ["agent.shop.example"]})
    for host, status in (("192.0.2.7:8000", 200), ("[2001:db8::1]", 200), ("other.example", 403)):
        assert (await office.stranger.get("/readyz", headers={"Host": host})).status_code == status


async def test_server_is_ready_only_while_its_database_answers(office):
    await office.open()
    assert (await office.stranger.get("/readyz")).json() == {"status": "ok"}
    await office.serve.server._rt.db.close()
    assert code(await office.stranger.get("/readyz"))[0] == 503
    assert (await office.stranger.get("/healthz")).is_success
    assert "agui_database_up 0.0" in (await office.mon.get("/metrics")).text


@tool
def look(word: str) -> str:
    """Look."""
    logging.getLogger("shop").warning("Looking\nhard")
    if word == "SECRET-bad":
        raise ValueError(word)
    return "SECRET-result"


async def test_what_a_tool_logs_names_its_thread_and_run(serve, caplog):
    caplog.handler.setFormatter(JsonFormatter())
    api = await serve(ScriptedModel(call("look", word="SECRET"), "SECRET"), [look])
    with caplog.at_level(logging.INFO, "agui_server"):
        await api.say("SECRET", runId="r1")
    lines = [json.loads(line) for line in caplog.text.splitlines()]
    about = [(line["logger"], line["thread_id"], line["run_id"]) for line in lines if "thread_id" in line]
    assert (about, "SECRET" in caplog.text) == ([("shop", "t", "r1"), ("agui_server.runs", "t", "r1")], False)


@pytest.mark.databases("sqlite", "postgres")
async def test_line_for_a_supervisors_end_names_no_other_run(serve, caplog):
    caplog.handler.setFormatter(TextFormatter())
    api = await Crew(plan(task("a", "pay rent"))).serve(serve)
    with caplog.at_level(logging.INFO, "agui_server.runs"):
        await api.say("Go", runId="r1")
    assert caplog.text.endswith("Run 'r1' of thread 't' ended: interrupt\n")


@pytest.mark.parametrize("capture", [False, True])
async def test_spans_follow_the_genai_conventions_and_hold_content_only_on_request(
    serve, monkeypatch, capture
):
    exporter = record_spans(monkeypatch, with_content=capture)
    model = ScriptedModel(
        call("look", word="SECRET"), call("look", word="SECRET-bad"), RuntimeError("SECRET")
    )
    await (await serve(model, [look])).say("SECRET", runId="r1")
    await serve.stack.aclose()
    *inner, run = spans = exporter.get_finished_spans()
    assert [(span.name, span.attributes.get("error.type")) for span in spans] == [
        ("chat ScriptedModel", None),
        ("execute_tool look", None),
        ("chat ScriptedModel", None),
        ("execute_tool look", "tool_error"),
        ("chat ScriptedModel", "RuntimeError"),
        ("invoke_agent agent", "RuntimeError"),
    ]
    assert {span.parent.span_id for span in inner} == {run.context.span_id}
    assert {span.attributes["gen_ai.conversation.id"] for span in spans} == {"t"}
    assert inner[0].attributes["gen_ai.usage.output_tokens"] == 2
    assert ["SECRET" in span.to_json() for span in spans] == [capture] * 5 + [False]


async def test_a_model_span_has_the_whole_exchange_and_every_count(serve, monkeypatch):
    exporter = record_spans(monkeypatch)
    counts = {"cached_input_tokens": 70, "cache_write_input_tokens": 20, "reasoning_tokens": 5}
    usage = TokenUsage(provider="gemini", model="flash", input_tokens=100, output_tokens=9, **counts)
    model = ScriptedModel([Reasoning("Hm."), call("look", word="tea"), Finish(usage=usage)], "Found.")
    run = await (await serve(model, [look], instructions="Be brief.")).say("Find tea")
    await serve.stack.aclose()

    first, second = (span.attributes for span in exporter.get_finished_spans() if span.name[:4] == "chat")
    assert (first["gen_ai.provider.name"], first["gen_ai.response.finish_reasons"]) == (
        "gcp.gemini",
        ("tool_call",),
    )
    names = ("cache_read.input_tokens", "cache_write.input_tokens", "reasoning.output_tokens")
    assert [first[f"gen_ai.usage.{name}"] for name in names] == [70, 20, 5]
    assert json.loads(first["gen_ai.system_instructions"])[0]["content"].startswith("Be brief.")
    assert [each["name"] for each in json.loads(first["gen_ai.tool.definitions"])] == ["look"]
    call_id = run.of("TOOL_CALL_START")[0]["toolCallId"]
    called = {"type": "tool_call", "id": call_id, "name": "look", "arguments": {"word": "tea"}}
    assert json.loads(first["gen_ai.output.messages"]) == [
        {
            "role": "assistant",
            "parts": [{"type": "reasoning", "content": "Hm."}, called],
            "finish_reason": "tool_call",
        }
    ]
    assert json.loads(second["gen_ai.input.messages"]) == [
        {"role": "user", "parts": [{"type": "text", "content": "Find tea"}]},
        {"role": "assistant", "parts": [called]},
        {
            "role": "tool",
            "parts": [{"type": "tool_call_response", "id": call_id, "response": run.results[0]}],
        },
    ]


async def test_command_logs_json_and_exports_its_last_spans_as_it_stops(tmp_path):
    names = []

    async def collect(request):
        found = ExportTraceServiceRequest.FromString(await request.body())
        names.extend(
            span.name for each in found.resource_spans for scope in each.scope_spans for span in scope.spans
        )
        return Response()

    def use(collector):
        with serving(
            "demo", cwd=tmp_path, OTEL_EXPORTER_OTLP_ENDPOINT=collector, AGUI_LOG_FORMAT="json"
        ) as served:
            served.say("t", "hello")
            served.process.signal(signal.SIGTERM)
            served.ended()
            return [json.loads(line) for line in served.process.stderr.splitlines()]

    async with running(Router([Route("/v1/traces", collect, methods=["POST"])])) as url:
        lines = await asyncio.to_thread(use, url)
    assert [name.split()[0] for name in names] == ["chat", "invoke_agent"]
    assert [(line["thread_id"], line["outcome"]) for line in lines if "outcome" in line] == [("t", "success")]
