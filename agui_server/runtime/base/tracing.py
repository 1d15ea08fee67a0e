"""OpenTelemetry spans, by the GenAI conventions. Nothing is imported or recorded unless tracing is set up."""

import asyncio
import logging
import os
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING

from agui_server.core.base import logs, tenants
from agui_server.core.base.call_records import Call
from agui_server.core.base.errors import AguiError
from agui_server.core.base.extras import extra_needed
from agui_server.core.base.text import Json, dump_json
from agui_server.core.calls.results import Result
from agui_server.runtime.base.lease import Lease

if TYPE_CHECKING:
    from opentelemetry.trace import Span

log = logging.getLogger(__name__)

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"


@asynccontextmanager
async def exporting() -> AsyncIterator[None]:
    _export_from_environment()
    try:
        yield
    finally:
        # A process that a signal ends runs no exit hooks, and would lose its last spans.
        trace = sys.modules.get("opentelemetry.trace")
        if trace and (flush := getattr(trace.get_tracer_provider(), "force_flush", None)):
            await asyncio.to_thread(flush, 2_000)


def _export_from_environment() -> None:
    """Send spans to the collector that the standard variables name, unless the host has set tracing up itself."""
    if not (
        os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT") or os.environ.get("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
    ):
        return
    from opentelemetry import trace

    if not isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
        return
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        log.warning(extra_needed("Exporting traces", "otel"))
        return
    name = os.environ.get("OTEL_SERVICE_NAME", "agui-server")
    provider = TracerProvider(resource=Resource.create({"service.name": name}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)


@contextmanager
def run_span(lease: Lease) -> Iterator[None]:
    """The span of one run on a worker. It is named at the end, since the lease loads the run at its first commit."""

    def ids() -> Json:
        known = {"run_id": lease.run.id, "agent": lease.thread.agent} if lease.loaded else {}
        if lease.loaded and lease.thread.tenant:
            known["tenant"] = lease.thread.tenant
        return logs.thread_ids(lease.ticket.thread_id) | known

    token = logs.run_ids.set(ids)
    with span_for("invoke_agent") as span:
        try:
            yield
        finally:
            logs.run_ids.reset(token)
            if span and lease.loaded:
                span.update_name(f"invoke_agent {lease.thread.agent}")
                span.set_attributes(run_attributes(lease))


def run_failed(error: BaseException) -> None:
    if trace := sys.modules.get("opentelemetry.trace"):
        _fail(trace.get_current_span(), _kind(error))


@contextmanager
def tool_span(lease: Lease, call: Call) -> Iterator["Span | None"]:
    with span_for("execute_tool") as span:
        if span:
            span.update_name(f"execute_tool {call.name}")
            tool = {
                "gen_ai.tool.name": call.name,
                "gen_ai.tool.call.id": call.id,
                "gen_ai.tool.type": "function",
            }
            span.set_attributes({**run_attributes(lease), **tool})
            if captures_content():
                span.set_attribute("gen_ai.tool.call.arguments", dump_json(call.args))
        yield span


def tool_ended(span: "Span", result: Result, *, private: bool) -> None:
    if result.state == "failed":
        _fail(span, "tool_error")
    if captures_content() and not private:
        span.set_attribute("gen_ai.tool.call.result", result.text)


@contextmanager
def span_for(operation: str, *, client: bool = False) -> Iterator["Span | None"]:
    # If nobody has imported OpenTelemetry, tracing is not set up.
    if (trace := sys.modules.get("opentelemetry.trace")) is None:
        yield None
        return
    with trace.get_tracer("agui_server").start_as_current_span(
        operation,
        kind=trace.SpanKind.CLIENT if client else trace.SpanKind.INTERNAL,
        attributes={"gen_ai.operation.name": operation},
        # An error's text may quote a user's message, so only its kind is recorded.
        record_exception=False,
        set_status_on_exception=False,
    ) as span:
        try:
            yield span if span.is_recording() else None
        except Exception as error:
            _fail(span, _kind(error))
            raise


def _kind(error: BaseException) -> str:
    return error.code if isinstance(error, AguiError) else type(error).__name__


def _fail(span: "Span", kind: str) -> None:
    from opentelemetry.trace import StatusCode

    span.set_status(StatusCode.ERROR)
    span.set_attribute("error.type", kind)


def run_attributes(lease: Lease) -> dict[str, str]:
    thread = lease.thread
    return {
        "gen_ai.agent.name": thread.agent,
        "gen_ai.conversation.id": tenants.bare(thread.id),
        "agui.run.id": lease.run.id,
        **({"agui.tenant": thread.tenant} if thread.tenant else {}),
    }


def captures_content() -> bool:
    return os.environ.get(CAPTURE, "").lower() in ("true", "span_only", "span_and_event")
