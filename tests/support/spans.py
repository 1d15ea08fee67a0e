"""Records a server's spans without setting the process's tracer provider, which can be set only once."""

from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from agui_server.runtime.base import tracing


def record_spans(monkeypatch, *, with_content=True):
    """An exporter that holds the spans from now until the end of the test."""
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer", provider.get_tracer)
    monkeypatch.setenv(tracing.CAPTURE, str(with_content))
    return exporter
